package suite;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Generates data, times whole processes and compares answers. */
record Bench(Path root, Path folder, int runs) {
    /** Something that is timed or that prepares for it. */
    interface Run {
        double seconds() throws IOException, SQLException;
    }

    /** The value of an environment variable, or else the default. */
    static String setting(String name, String otherwise) {
        return System.getenv().getOrDefault(name, otherwise);
    }

    /** Rows in the shape of the db-benchmark's group-by task, from a hash of their number. */
    String data(String name, long from, long rows) throws IOException, SQLException {
        Path file = folder.resolve(name);
        if (!Files.exists(file)) {
            BiFunction<Integer, Integer, String> draw =
                    (seed, values) -> "(1 + hash(hash(i) // 64 + " + seed + ") % " + values + ")";
            Files.createDirectories(file.getParent());
            HandSql.run(List.of("COPY (SELECT printf('id%03d', " + draw.apply(1, 100) + ") AS id1, printf('id%03d', "
                    + draw.apply(2, 100) + ") AS id2, printf('id%010d', " + draw.apply(3, 100_000) + ") AS id3, "
                    + draw.apply(4, 100) + " AS id4, " + draw.apply(5, 100) + " AS id5, " + draw.apply(6, 100_000)
                    + " AS id6, " + draw.apply(7, 5) + " AS v1, " + draw.apply(8, 15) + " AS v2, "
                    + draw.apply(9, 100_000_000) + "::DECIMAL(9, 0) * 0.000001 AS v3 FROM range(" + from + ", "
                    + (from + rows) + ") t(i)) TO '" + file + ".part' (FORMAT csv)"));
            Files.move(Path.of(file + ".part"), file);
        }
        return file.toString();
    }

    /** The median of each contender, taking turns. */
    List<Double> medians(Run... contenders) throws IOException, SQLException {
        double[][] times = new double[contenders.length][runs];
        for (int run = 0; run < runs; run++) {
            for (int i = 0; i < contenders.length; i++) {
                times[i][run] = contenders[i].seconds();
            }
        }
        return Arrays.stream(times)
                .map(each -> Arrays.stream(each).sorted().toArray()[runs / 2])
                .toList();
    }

    /** Its stdout goes to the file "out". */
    double time(Stream<String> command) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(Stream.of("time", "-f", "%M %U %S", "-o", "usage"), command)
                                .toList())
                .directory(folder.toFile())
                .redirectOutput(folder.resolve("out").toFile())
                .redirectError(folder.resolve("err").toFile());
        builder.environment()
                .putAll(Map.of(
                        "EDK_HOME",
                        folder.resolve("home").toString(),
                        "EDK_JAVA_OPTS",
                        builder.command().contains("spark") ? "-Xmx8g -XX:-UseSerialGC -XX:+UseParallelGC" : "-Xmx256m",
                        "SPARK_LOCAL_IP",
                        "127.0.0.1"));
        // What the last process left unwritten must not be charged to this one.
        new ProcessBuilder("sync").start().onExit().join();
        long start = System.nanoTime();
        if (builder.start().onExit().join().exitValue() != 0) {
            throw new IOException(builder.command() + " failed: " + Files.readString(folder.resolve("err")));
        }
        return (System.nanoTime() - start) / 1e9;
    }

    /** What the last process printed. */
    String output() throws IOException {
        return Files.readString(folder.resolve("out"));
    }

    /** The last process's greatest resident size, in GB. */
    double peak() throws IOException {
        return usage(0) * 1024 / 1e9;
    }

    /** The last process's processor time, in seconds. */
    double processorSeconds() throws IOException {
        return usage(1) + usage(2);
    }

    private double usage(int field) throws IOException {
        return Double.parseDouble(
                Files.readString(folder.resolve("usage")).strip().split(" ", -1)[field]);
    }

    double edk(String... arguments) throws IOException {
        return time(Stream.concat(Stream.of(root + "/target/launcher/bin/edk"), Stream.of(arguments)));
    }

    double deploy(String workspace, String data, List<String> questions, String... more) throws IOException {
        return edk(Stream.concat(
                        Stream.of(
                                "template",
                                "deploy",
                                root + "/benchmarks/template",
                                "-ycw",
                                workspace,
                                "--json",
                                "--var",
                                "data=" + data,
                                "--var",
                                "only=" + String.join(",", questions)),
                        Stream.of(more))
                .toArray(String[]::new));
    }

    double fresh(String workspace, String data, List<String> questions, String... more) throws IOException {
        remove(workspace);
        return deploy(workspace, data, questions, more);
    }

    double cliff(String workspace, String name, Path data, String... more) throws IOException {
        return edk(Stream.concat(
                        Stream.of(
                                "template",
                                "deploy",
                                root + "/benchmarks/cliffs",
                                "-ycw",
                                workspace,
                                "--json",
                                "--var",
                                "case=" + name,
                                "--var",
                                "data=" + data),
                        Stream.of(more))
                .toArray(String[]::new));
    }

    /** What a stream took in the last deploy, by its report. */
    double streamSeconds(String stream) throws IOException {
        Matcher millis = Pattern.compile("\"name\":\"" + Pattern.quote(stream) + "\".*?\"millis\":(\\d+)")
                .matcher(Files.readString(folder.resolve("out")));
        return Long.parseLong(millis.results().findFirst().orElseThrow().group(1)) / 1e3;
    }

    /** What the last deploy did to a stream, by its report. */
    String streamAction(String stream) throws IOException {
        Matcher action = Pattern.compile("\"name\":\"" + Pattern.quote(stream) + "\",\"action\":\"([^\"]+)")
                .matcher(output());
        return action.results().findFirst().orElseThrow().group(1);
    }

    /** What each statement of the last {@link #sql} took. */
    List<Double> statementSeconds() throws IOException {
        return Files.readAllLines(folder.resolve("out")).stream()
                .map(Double::valueOf)
                .toList();
    }

    static void report(String measure, double ours, double theirs) {
        System.out.printf(Locale.ROOT, "| %s | %.3f s | %.3f s | %.2f |%n", measure, ours, theirs, ours / theirs);
    }

    double megabytes(String workspace) throws IOException {
        try (Stream<Path> files = Files.walk(folder.resolve("home/workspaces/" + workspace))) {
            return files.mapToLong(file -> file.toFile().length()).sum() / 1e6;
        }
    }

    void remove(String workspace) throws IOException {
        time(Stream.of("rm", "-rf", "home/workspaces/" + workspace));
    }

    double java(List<String> options, Class<?> main, List<String> arguments) throws IOException {
        return time(Stream.of(
                        List.of("java", "-cp", System.getProperty("baseline.class.path")),
                        options,
                        List.of(main.getName()),
                        arguments)
                .flatMap(List::stream));
    }

    double sql(List<String> statements) throws IOException {
        return java(List.of(), HandSql.class, statements);
    }

    /** Exports a question's answer from a workspace, and gives the file. */
    String answer(String workspace, String question) throws IOException {
        edk("stream", "materialize", "Pipeline." + question, "-w", workspace, "-o", "ours.parquet", "--overwrite");
        return "ours.parquet";
    }

    /** Fails unless two files hold the same rows, with figures equal to nine digits. */
    void compare(String file, String baseline) throws SQLException {
        String figures = "COLUMNS('^v[123]$')";
        String names = HandSql.run(
                List.of("SELECT string_agg(column_name, ',') FROM (DESCRIBE FROM '" + folder.resolve(baseline) + "')"));
        List<String> keys = Stream.of(names.split(",", -1))
                .filter(name -> !name.matches("v[123]"))
                .toList();
        Function<String, String> side = path -> "(SELECT " + String.join(", ", keys) + ", count(*) AS n"
                + (names.matches(".*v[123].*") ? ", sum(" + figures + ")" : "") + " FROM '" + folder.resolve(path)
                + "' GROUP BY ALL)";
        String differs = Stream.of(names.split(",", -1))
                .filter(name -> !keys.contains(name))
                .map(name -> " OR NOT abs(a.# - b.#) <= 1e-9 * (1 + abs(b.#))".replace("#", name))
                .collect(Collectors.joining());
        String wrong =
                HandSql.run(List.of("SELECT count(*) FROM " + side.apply(file) + " a FULL JOIN " + side.apply(baseline)
                        + " b USING (" + String.join(", ", keys) + ") WHERE a.n IS DISTINCT FROM b.n" + differs));
        if (!wrong.equals("0")) {
            throw new IllegalStateException(file + " differs from " + baseline + " in " + wrong + " rows");
        }
    }
}
