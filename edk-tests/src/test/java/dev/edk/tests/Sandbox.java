package dev.edk.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.within;

import dev.edk.deploy.Edk;
import dev.edk.deploy.ImmutableOptions;
import dev.edk.deploy.Options;
import dev.edk.deploy.Report;
import dev.edk.deploy.Snapshot;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Figure;
import dev.edk.dsl.CollectionPipeline;
import dev.edk.dsl.CollectionStream;
import dev.edk.dsl.PipelineBuilder;
import dev.edk.dsl.Row;
import dev.edk.dsl.RowType;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.Template;
import dev.edk.dsl.TemplatePart;
import dev.edk.engine.ImmutableSettings;
import dev.edk.engine.Settings;
import dev.edk.format.Printer;
import dev.edk.internal.facade.LocalEdk;
import dev.edk.internal.store.Address;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.DataFile;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.tests.s3.S3Server;
import dev.edk.tests.spark.UnforkedFiles;
import dev.edk.type.StreamType;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;

/** A project folder and a workspace, on the engine that this run of the tests is for. */
public final class Sandbox {
    public static final String ENGINE = System.getProperty("edk.engine", "duckdb");
    public static final boolean SPARK = ENGINE.equals("spark");

    /** Whether this run of the tests keeps its workspaces in a bucket. Tests that touch a workspace's files have the tag "disk". */
    public static final boolean BUCKET = System.getProperty("edk.place", "disk").equals("bucket");

    private static final Map<String, String> SPARK_OPTIONS = Map.ofEntries(
            Map.entry("spark.sql.shuffle.partitions", "2"),
            Map.entry("spark.hadoop.fs.file.impl", UnforkedFiles.class.getName()),
            Map.entry("spark.sql.codegen.factoryMode", "NO_CODEGEN"),
            Map.entry("spark.sql.maxPlanStringLength", "0"),
            Map.entry("spark.sql.constraintPropagation.enabled", "false"),
            Map.entry("spark.shuffle.compress", "false"),
            Map.entry("spark.broadcast.compress", "false"),
            Map.entry("spark.sql.codegen.wholeStage", "false"),
            Map.entry("spark.sql.ui.explainMode", "simple"),
            Map.entry("spark.sql.adaptive.enabled", "false"),
            // Each broadcast table holds a page until it is collected, and some tests have hundreds.
            Map.entry("spark.buffer.pageSize", "1m"));

    private static final Logger LOG = Logger.getLogger("dev.edk");
    private static final ThreadLocal<List<Throwable>> RETRIES = sharedWithChildren();
    private static final ThreadLocal<List<String>> QUERIES = sharedWithChildren();

    static {
        LOG.setLevel(Level.FINER);
        LOG.setFilter(record -> !(record.getThrown() == null
                ? QUERIES.get().add(record.getMessage())
                : RETRIES.get().add(record.getThrown())));
    }

    public final Path root;
    public final Edk edk;

    public Sandbox(Path root) {
        this(root, settings(ENGINE));
    }

    public Sandbox(Path root, Settings settings) {
        this(root, Edk.open(place(root.resolve("workspace")), settings));
    }

    public Sandbox(Path root, Edk edk) {
        this.root = root;
        this.edk = edk;
    }

    /** Where this run keeps what would lie in that folder. */
    public static String place(Path folder) {
        return BUCKET ? S3Server.shared().addressOf(folder) : folder.toString();
    }

    public String place() {
        return workspace().address().text();
    }

    /** Of a workspace on a disk. */
    public Path folder() {
        return workspace().address().local().orElseThrow();
    }

    private Address address(DataFile file) {
        return workspace().address().resolve("data/" + file.name());
    }

    public void lose(DataFile file) {
        address(file).store().delete(address(file));
    }

    public void damage(DataFile file) {
        address(file).store().putHint(address(file), "damaged".getBytes(UTF_8));
    }

    public Path path(DataFile file) {
        return folder().resolve("data").resolve(file.name());
    }

    /** A deploy runs some pipelines on threads that it starts. */
    private static <T> ThreadLocal<List<T>> sharedWithChildren() {
        return new InheritableThreadLocal<>() {
            @Override
            protected List<T> initialValue() {
                return Collections.synchronizedList(new ArrayList<>());
            }
        };
    }

    public static ImmutableSettings settings(String engine) {
        return Settings.defaults()
                .withEngine(engine)
                .withCommandLine(true)
                .withEngineOptions(engine.equals("spark") ? SPARK_OPTIONS : Map.of());
    }

    public static ImmutableOptions options() {
        return Options.defaults().withCreate(true);
    }

    /** Deploys, and insists that no careful run had to make good a failure of the fast one. */
    public Report deploy(TemplatePart... parts) {
        return deploy(Care.FAST, Template.of(parts));
    }

    public Report deploy(Care care, Template template) {
        QUERIES.get().clear();
        RETRIES.get().clear();
        Report report = edk.deploy(template, root, options().withCareful(care == Care.CAREFUL));
        assertThat(RETRIES.get()).as("failures of fast runs").isEmpty();
        return report;
    }

    /** The SQL of pipelines that some work runs. */
    public static List<String> queriesOf(Runnable work) {
        QUERIES.get().clear();
        work.run();
        return List.copyOf(QUERIES.get());
    }

    /** Deploys on data that the fast run may give up on. */
    public Report deployHard(TemplatePart... parts) {
        return edk.deploy(Template.of(parts), root);
    }

    public Diagnostic failure(TemplatePart... parts) {
        return problem(() -> deployHard(parts));
    }

    public static Diagnostic problem(Runnable work) {
        return problems(work).get(0);
    }

    public static List<Diagnostic> problems(Runnable work) {
        EdkException thrown = catchThrowableOfType(EdkException.class, work::run);
        assertThat(thrown).as("an EdkException").isNotNull();
        return thrown.diagnostics();
    }

    public String print(String stream, Printer format) {
        try (Snapshot snapshot = edk.snapshot()) {
            StringWriter text = new StringWriter();
            snapshot.print(stream, format, OptionalLong.empty(), text);
            return text.toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A pipeline's JSON without its double quotes, to keep expectations short. */
    public String get(String pipeline) {
        return print(full(pipeline), Printer.JSON).replace("\"", "").replace("\n", "");
    }

    /** A pipeline's flat rows, without the header. */
    public List<String> rows(String pipeline) {
        return print(full(pipeline), Printer.EXACT_CSV).lines().skip(1).toList();
    }

    /** A collection's [key, row] entries, or the one value. */
    public List<Object> values(String pipeline) {
        try (Snapshot snapshot = edk.snapshot();
                var values = snapshot.values(full(pipeline))) {
            return values.toList();
        }
    }

    /** A collection's rows, each by column name. */
    public List<Map<String, Object>> records(String pipeline) {
        StreamType type;
        try (Snapshot snapshot = edk.snapshot()) {
            type = snapshot.type(full(pipeline));
        }
        return values(pipeline).stream()
                .map(entry -> {
                    Map<String, Object> row = new LinkedHashMap<>();
                    List<?> cells = (List<?>) (type.keyed() ? ((List<?>) entry).get(1) : entry);
                    IntStream.range(0, cells.size())
                            .forEach(i -> row.put(type.columns().get(i).name(), cells.get(i)));
                    return row;
                })
                .toList();
    }

    public StoredStream stored(String pipeline) {
        return workspace().head().stream(full(pipeline));
    }

    public Workspace workspace() {
        return ((LocalEdk) edk).workspace();
    }

    /** The values of a pipeline's audit figures of one name, in order. */
    public List<String> figures(String pipeline, String name) {
        try (Snapshot snapshot = edk.snapshot()) {
            return snapshot.figures(full(pipeline)).stream()
                    .filter(figure -> figure.name().equals(name))
                    .map(Figure::value)
                    .toList();
        }
    }

    private static String full(String name) {
        return name.contains(".") ? name : "Pipeline." + name;
    }

    public Path write(String name, String content) {
        return write(name, content.getBytes(UTF_8));
    }

    public Path write(String name, byte[] content) {
        try {
            Files.createDirectories(root.resolve(name).getParent());
            return Files.write(root.resolve(name), content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs a statement on a plain DuckDB, to make or inspect a Parquet file without the product. */
    public static List<String> duck(String sql) {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            List<String> rows = new ArrayList<>();
            if (statement.execute(sql)) {
                for (ResultSet result = statement.getResultSet(); result.next(); ) {
                    rows.add(result.getString(1));
                }
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Equal, but for the last bits of floats. */
    public static void assertClose(Object actual, Object expected, String where) {
        if (expected instanceof Double y && actual instanceof Double x && Double.isFinite(y)) {
            assertThat(x).as(where).isCloseTo(y, within(1e-9 * Math.max(1, Math.abs(y))));
        } else if (expected instanceof List<?> ys && actual instanceof List<?> xs && xs.size() == ys.size()) {
            IntStream.range(0, xs.size())
                    .forEach(i -> assertClose(xs.get(i), ys.get(i), where + " [" + i + "] of " + xs));
        } else {
            assertThat(actual).as(where).isEqualTo(expected);
        }
    }

    public static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Null one time in five. */
    public static <T> T maybe(Random random, T value) {
        return random.nextInt(5) == 0 ? null : value;
    }

    public static <R extends Row> CollectionPipeline<R> from(String name, CollectionStream<R> stream) {
        return new PipelineBuilder(name).from(stream);
    }

    public static <R extends Row, T> CollectionStream<R> source(String name, RowType<R, T> type, List<T> rows) {
        return new SourceBuilder(name).value(type, rows).outputStream();
    }
}
