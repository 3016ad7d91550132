package dev.edk.tests.spark;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Edk;
import dev.edk.dsl.*;
import dev.edk.internal.facade.Templates;
import dev.edk.internal.template.TemplateJson;
import dev.edk.internal.workspace.record.DataFile;
import dev.edk.tests.Sandbox;
import dev.edk.tests.s3.Bucket;
import dev.edk.tests.s3.Relay;
import dev.edk.tests.s3.S3Server;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real standalone master and two workers on 127.0.0.1, with a driver in a process of its own. */
@Tag("spark")
class ClusterTest {
    private static final int ROWS = 40_000;

    @Schema
    record Entry(long k, long n) {}

    @Schema
    record BucketTotal(long key, long total, boolean apart) {}

    /** The first executor to reach the fatal value says so in a file, and then waits to be killed. */
    record Stalling(String marker) implements Bucketer<IntegerExpr, Long, IntegerExpr, Long> {
        @Override
        public DataType<IntegerExpr, Long> input() {
            return Types.INTEGER;
        }

        @Override
        public DataType<IntegerExpr, Long> output() {
            return Types.INTEGER;
        }

        @Override
        public List<Long> keys(Long value) {
            try {
                if (value == ROWS / 2 && new File(marker).createNewFile()) {
                    Files.writeString(Path.of(marker), ProcessHandle.current().pid() + "\n");
                    Thread.sleep(600_000);
                }
            } catch (IOException | InterruptedException e) {
                throw new IllegalStateException(e);
            }
            return List.of(value % 3);
        }
    }

    @TempDir
    Path folder;

    private final S3Server s3 = S3Server.shared();
    private final List<Process> processes = new ArrayList<>();

    private Optional<String> home = Optional.empty();

    private Process java(String log, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx700m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path")));
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(flag -> flag.startsWith("--add-opens"))
                .forEach(command::add);
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(log).toFile());
        builder.environment()
                .putAll(Map.of(
                        "SPARK_LOCAL_IP",
                        "127.0.0.1",
                        "SPARK_SCALA_VERSION",
                        "2.13",
                        "SPARK_HOME",
                        folder.resolve("spark").toString(),
                        "EDK_HOME",
                        home.orElse(folder.resolve("home").toString())));
        // A worker hands its environment on to its executors.
        s3.configure(builder, log.equals("driver.log") ? "driver" : "cluster");
        builder.environment()
                .put(
                        "EDK_OBJECT_CACHE",
                        folder.resolve("cache of " + processes.size()).toString());
        processes.add(builder.start());
        return processes.get(processes.size() - 1);
    }

    private String await(String file, String words) throws IOException, InterruptedException {
        for (int tries = 0; tries < 1800; tries++) {
            String text = Files.exists(folder.resolve(file)) ? Files.readString(folder.resolve(file)) : "";
            if (text.contains(words)) {
                return text;
            }
            if (!processes.get(processes.size() - 1).isAlive()) {
                break;
            }
            Thread.sleep(100);
        }
        throw new AssertionError(file + " never said " + words + ". The last process said: "
                + Files.readString(folder.resolve(Files.exists(folder.resolve("driver.log")) ? "driver.log" : file)));
    }

    private String startCluster() throws IOException, InterruptedException {
        Path jars = Files.createDirectories(folder.resolve("spark/jars"));
        Files.createFile(folder.resolve("spark/RELEASE"));
        // Executors get Spark alone: the driver must send them the rest.
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (entry.endsWith(".jar")
                    && !entry.matches(".*/(edk-|re2j|duckdb|reactive-streams|software/amazon/.*)[^/]*")) {
                Files.createSymbolicLink(
                        jars.resolve(entry.hashCode() + "-" + Path.of(entry).getFileName()), Path.of(entry));
            }
        }
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        String url = "spark://127.0.0.1:" + port;
        java(
                "master.log",
                "-Dspark.master.rest.enabled=false",
                "org.apache.spark.deploy.master.Master",
                "--host",
                "127.0.0.1",
                "--port",
                "" + port,
                "--webui-port",
                "0");
        await("master.log", "ALIVE");
        for (String name : List.of("one", "two")) {
            java(
                    name + ".log",
                    "org.apache.spark.deploy.worker.Worker",
                    "--host",
                    "127.0.0.1",
                    "--webui-port",
                    "0",
                    "--cores",
                    "1",
                    "--memory",
                    "1g",
                    "--work-dir",
                    folder.resolve(name).toString(),
                    url);
        }
        await("one.log", "Successfully registered");
        await("two.log", "Successfully registered");
        return url;
    }

    @AfterEach
    void stopCluster() {
        List<ProcessHandle> all = processes.stream()
                .flatMap(process -> Stream.concat(process.descendants(), Stream.of(process.toHandle())))
                .toList();
        all.forEach(ProcessHandle::destroyForcibly);
        processes.forEach(process -> process.onExit().join());
    }

    private CollectionStream<?> totals(CollectionStream<EntryFields> entries, String marker) {
        return from("Totals", entries)
                .aggregate(
                        f -> Groupers.Buckets(
                                new Stalling(folder.resolve(marker).toString()), f.k),
                        f -> new Row() {
                            IntegerExpr total = Sum(f.n).where(f.n.toText().matches("[0-9]+"));
                            // It needs the libraries of statistics on the executors.
                            BooleanExpr apart = PairedTest(f.n, f.k).pValue.lessThan(0.01);
                        })
                .outputStream();
    }

    private Process deploy(String url, String marker) throws IOException {
        var entries =
                new SourceBuilder("Entries").file(EntryFields.TYPE, "in.csv").outputStream();
        return deploy(url, Template.of(totals(entries, marker)), "w", "--staging=" + folder.resolve("staging"));
    }

    private Process deploy(String url, Template template, String workspace, String option) throws IOException {
        Files.writeString(folder.resolve("template.json"), new TemplateJson(Templates.graph(template), ".").text());
        return java(
                "driver.log",
                "dev.edk.cli.Main",
                "template",
                "deploy",
                "template.json",
                "-ycw",
                workspace,
                "--master",
                url,
                option,
                "--conf",
                "spark.executor.memory=600m",
                "--conf",
                "spark.executor.extraJavaOptions=-XX:TieredStopAtLevel=1");
    }

    private List<String> totals() {
        return new Sandbox(folder, Edk.open(folder.resolve("home/workspaces/w"))).rows("Totals");
    }

    private void finishWithoutAnExecutor(Process driver, String marker, Path logs)
            throws IOException, InterruptedException {
        ProcessHandle executor =
                ProcessHandle.of(Long.parseLong(await(marker, "\n").strip())).orElseThrow();
        assertThat(executor.parent().orElseThrow().pid())
                .isIn(processes.get(1).pid(), processes.get(2).pid());
        executor.destroyForcibly();
        assertThat(driver.waitFor(5, TimeUnit.MINUTES)).isTrue();
        assertThat(driver.exitValue())
                .as(Files.readString(folder.resolve("driver.log")))
                .isZero();
        assertThat(FileUtils.listFiles(logs.toFile(), new String[] {"log"}, false))
                .singleElement(InstanceOfAssertFactories.FILE)
                .content()
                .contains("Lost executor");
    }

    /** Nothing but the bucket is shared, and the executors have no S3 library until the driver sends it. */
    private void fromS3ToIceberg(String url, List<String> expected) throws IOException, InterruptedException {
        Bucket bucket = s3.bucket();
        for (int part = 0; part < 2; part++) {
            bucket.putParquet(
                    "entries/" + part + ".parquet",
                    "SELECT range AS k, 2 * range AS n FROM range(" + ROWS + ") WHERE range % 2 = " + part);
        }
        var entries = new SourceBuilder("Entries")
                .external(EntryFields.TYPE, bucket.url("entries"))
                .outputStream();
        var totals = totals(entries, "lake");
        Template template = Template.of(
                new SinkBuilder("Table").iceberg(bucket.url("totals")).from(totals));
        finishWithoutAnExecutor(
                deploy(url, template, "lake", "--staging=" + bucket.url("staging")),
                "lake",
                folder.resolve("home/workspaces/lake"));

        List<Relay.Request> requests = bucket.requests();
        assertThat(requests)
                .as("the driver reads only the footers of the source")
                .filteredOn(request ->
                        request.from("driver") && request.target().contains("/entries/") && request.bytes() > 0)
                .hasSize(2)
                .allMatch(request -> request.bytes() == 1 << 16);
        assertThat(requests)
                .filteredOn(request ->
                        request.method().equals("PUT") && request.target().contains("/out-"))
                .isNotEmpty()
                .allMatch(request -> request.from("cluster"));
        assertThat(bucket.keys()).noneMatch(key -> key.startsWith("staging"));
        Sandbox reader = new Sandbox(folder.resolve("reader"), settings("duckdb"));
        reader.deploy(new SourceBuilder("Totals").iceberg(BucketTotalFields.TYPE, bucket.url("totals")));
        assertThat(reader.rows("Source.Totals")).containsExactlyInAnyOrderElementsOf(expected);
        S3Server.assertNoCredentialsIn(folder.resolve("home"));
    }

    /** Only the bucket is shared, and each run of the driver has an empty disk. */
    private void inABucket(String url, List<String> expected) throws IOException, InterruptedException {
        Bucket bucket = s3.bucket();
        home = Optional.of(bucket.url("home"));
        var entries =
                new SourceBuilder("Entries").file(EntryFields.TYPE, "in.csv").outputStream();
        Path logs = folder.resolve("cache of " + processes.size() + "/logs");
        finishWithoutAnExecutor(deploy(url, Template.of(totals(entries, "bucket")), "w", "--json"), "bucket", logs);
        home = Optional.empty();
        List<Relay.Request> requests = bucket.requests();
        Sandbox reader = new Sandbox(folder, Edk.open(bucket.url("home/workspaces/w")));
        String source = reader.stored("Source.Entries").files().get(0).name();
        for (DataFile file : reader.stored("Totals").allFiles().toList()) {
            assertThat(requests)
                    .filteredOn(request -> request.target().contains(file.name()))
                    .isNotEmpty()
                    .allMatch(request -> request.from("cluster"));
        }
        assertThat(requests)
                .noneMatch(request -> request.from("driver")
                        && request.bytes() > 0
                        && request.target().endsWith(".parquet"));
        assertThat(requests)
                .as("the executors read the source from the bucket")
                .anyMatch(request -> request.from("cluster") && request.reads(source));
        assertThat(bucket.keys()).noneMatch(key -> key.contains("/scratch/"));
        assertThat(reader.rows("Totals")).isEqualTo(expected);
        reader.edk.verify();
    }

    @Test
    void aLostExecutorIsRetriedAndALostDriverChangesNothing() throws IOException, InterruptedException {
        String url = startCluster();
        Files.writeString(
                folder.resolve("in.csv"),
                "k,n\n"
                        + LongStream.range(0, ROWS)
                                .mapToObj(i -> i + "," + 2 * i + "\n")
                                .collect(Collectors.joining()));
        List<String> expected = LongStream.range(0, 3)
                .mapToObj(k -> k + ","
                        + LongStream.range(0, ROWS)
                                .filter(i -> i % 3 == k)
                                .map(i -> 2 * i)
                                .sum() + ",true")
                .toList();

        fromS3ToIceberg(url, expected);
        inABucket(url, expected);

        finishWithoutAnExecutor(deploy(url, "first"), "first", folder.resolve("home/workspaces/w"));
        assertThat(totals()).isEqualTo(expected);
        assertThat(folder.resolve("staging")).isEmptyDirectory();

        Files.writeString(folder.resolve("in.csv"), "1,1\n", StandardOpenOption.APPEND);
        Process driver = deploy(url, "second");
        await("second", "\n");
        driver.destroyForcibly().waitFor();
        assertThat(totals()).isEqualTo(expected);
    }
}
