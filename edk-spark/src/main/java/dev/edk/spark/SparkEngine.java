package dev.edk.spark;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.engine.Settings;
import dev.edk.internal.engine.Engine;
import dev.edk.internal.engine.Table;
import dev.edk.internal.engine.Written;
import dev.edk.internal.numeric.FloatTotals;
import dev.edk.internal.sql.Dialect;
import dev.edk.internal.sql.Folding;
import dev.edk.internal.sql.Groups;
import dev.edk.internal.sql.Helper;
import dev.edk.internal.sql.Quoting;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.TextCode;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.StoredObject;
import dev.edk.internal.workspace.DataFolder;
import dev.edk.internal.workspace.OwnNames;
import dev.edk.type.Field;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.execution.datasources.DataSource;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** A Spark session. Executors read, compute and write; the driver sees only counts and the first few messages. */
final class SparkEngine implements Engine {
    private static final StructType FOLDED =
            new StructType().add("g", DataTypes.StringType).add("r", DataTypes.StringType);

    private final SparkSession session;
    private final Staging staging;
    private final ObjectMounts mounts;
    private final Address workspace;
    private final Path log;
    private final Sql sql = new Sql(SparkDialect.INSTANCE);
    private final String jobs = "edk-" + UUID.randomUUID();

    private volatile boolean cancelled;

    /** A function of the texts in an array, as executors run it. */
    private interface Body extends Serializable {
        @Nullable
        String apply(List<@Nullable String> arguments);
    }

    private SparkEngine(SparkSession session, Settings settings, Address workspace, Path log) throws IOException {
        this.workspace = workspace;
        this.session = session;
        this.log = log;
        mounts = new ObjectMounts(session);

        Optional<Address> place = settings.stagingUrl()
                .map(url -> Address.of(Path.of(""), url))
                .or(() -> settings.staging().map(Address::of));
        if (workspace.isRemote()) {
            staging = new StoreStaging(
                    session, mounts, workspace.resolve(OwnNames.SCRATCH + "/" + UUID.randomUUID()), Optional.empty());
        } else if (place.filter(Address::isRemote).isPresent()) {
            staging = StoreStaging.under(
                    place.get(), session, mounts, workspace.local().orElseThrow());
        } else {
            staging = new FolderStaging(
                    session, place.flatMap(Address::local), workspace.local().orElseThrow());
        }
    }

    static Engine start(Settings settings, Address workspace, Path scratch, Path log) {
        SparkEngine engine = SparkErrors.guarded(log, () -> {
            SparkSession session = Sessions.open(settings);
            try {
                return new SparkEngine(session, settings, workspace, log);
            } catch (IOException | RuntimeException e) {
                Sessions.release();
                throw e;
            }
        });
        try {
            return engine.run(() -> {
                for (Helper helper : Helper.values()) {
                    engine.function(helper.sqlName(), helper::apply);
                }
                for (TextHelper helper : TextHelper.values()) {
                    engine.function(helper.sqlName(), helper::apply);
                }
                engine.session
                        .udf()
                        .register(
                                FloatTotals.SQL_NAME,
                                (UDF1<scala.collection.Seq<Long>, @Nullable Double>) SparkEngine::nearestFloat,
                                DataTypes.DoubleType);
                if (!engine.session.sparkContext().isLocal()) {
                    Libraries.send(engine.session.sparkContext());
                    engine.staging.check(scratch);
                }
                return engine;
            });
        } catch (EdkException e) {
            engine.close();
            throw e;
        }
    }

    private static @Nullable Double nearestFloat(scala.collection.Seq<Long> arguments) {
        List<Long> all = CollectionConverters.asJava(arguments);
        return all.stream().anyMatch(Objects::isNull)
                ? null
                : FloatTotals.nearest(all.stream().mapToLong(Long::longValue).toArray());
    }

    private void function(String name, Body body) {
        session.udf()
                .register(
                        name,
                        (UDF1<scala.collection.Seq<String>, @Nullable String>)
                                arguments -> body.apply(CollectionConverters.asJava(arguments)),
                        DataTypes.StringType);
    }

    @Override
    public void register(String name, TextCode function) {
        function(name, arguments -> arguments.get(0) == null ? null : function.apply(arguments.get(0)));
    }

    @Override
    public Dialect dialect() {
        return SparkDialect.INSTANCE;
    }

    private Dataset<Row> read(List<Path> files, StructType schema) {
        return read(session.read().schema(schema), files);
    }

    private Dataset<Row> read(DataFrameReader reader, List<Path> files) {
        return reader.option("recursiveFileLookup", "true")
                .option(DataSource.GLOB_PATHS_KEY(), "false")
                .parquet(files.stream().map(mounts::url).toArray(String[]::new));
    }

    @Override
    public void scan(String view, Table table) {
        act(() -> {
            List<Path> files = table.shared() ? table.files() : staging.inputs(table.files());
            read(files, schema(table.fields()))
                    .selectExpr(
                            "*",
                            position(table.fields()),
                            "url_decode(replace(regexp_replace(_metadata.file_path, '^(file:/*|" + ObjectFileSystem.ROOT
                                    + ")', '/'), '+', '%2B')) AS " + Table.PATH)
                    .createOrReplaceTempView(view);
        });
    }

    @Override
    public Path mount(Map<String, StoredObject> objects) {
        return mounts.folder(objects);
    }

    private static String position(List<Field> fields) {
        return Table.position("_metadata.row_index", fields, Quoting.BACKSLASH) + " AS " + Table.POSITION;
    }

    private StructType schema(List<Field> fields) {
        return fields.isEmpty()
                ? new StructType()
                : StructType.fromDDL(Sql.list(fields, field -> sql.name(field.name()) + " " + sql.type(field.type())));
    }

    @Override
    public String version() {
        return "Spark " + session.version();
    }

    @Override
    public String pathWithin(Path folder) {
        return Table.pathWithin(folder.toUri().getPath(), "/", Quoting.BACKSLASH);
    }

    @Override
    public void define(String view, String query) {
        act(() -> session.sql(query).createOrReplaceTempView(view));
    }

    @Override
    public Written write(String query, Path folder) {
        return run(() -> {
            Written written = staging.save(session.sql(query), folder);
            return new Written(staging.fetch(written.files(), folder), written.rows());
        });
    }

    @Override
    public Written writeStored(String query, Path folder) {
        if (!workspace.isRemote()) {
            return write(query, folder);
        }
        List<ObjectCommit.Part> parts =
                run(() -> ObjectCommit.write(session.sql(query).write(), workspace.resolve(DataFolder.NAME), folder));
        return new Written(
                List.of(), parts.stream().map(ObjectCommit.Part::uploaded).toList(), ObjectCommit.rowsIn(parts));
    }

    @Override
    public boolean worksInBuckets() {
        return true;
    }

    @Override
    public void load(String view, List<Path> files) {
        act(() -> read(session.read(), staging.inputs(files)).createOrReplaceTempView(view));
    }

    @Override
    public void store(String view, String query, Path folder) {
        act(() -> saveAsView(view, session.sql(query), folder));
    }

    @Override
    public long hold(String view, String query, long most, Path folder) {
        return run(() -> saveAsView(view, session.sql(query), folder));
    }

    private long saveAsView(String view, Dataset<Row> rows, Path folder) throws IOException {
        Written saved = staging.save(rows, folder);
        read(saved.files(), rows.schema()).createOrReplaceTempView(view);
        return saved.rows();
    }

    @Override
    public void fold(String view, String input, Folding folding, Path folder) {
        act(() -> saveAsView(
                view,
                session.table(input)
                        .repartition(functions.col("g"))
                        .sortWithinPartitions("g", "o")
                        .select("g", "v")
                        .mapPartitions(foldPartition(folding), Encoders.row(FOLDED)),
                folder));
    }

    private static MapPartitionsFunction<Row, Row> foldPartition(Folding folding) {
        return rows -> {
            Groups groups = new Groups(
                    StreamSupport.stream(Spliterators.spliteratorUnknownSize(rows, Spliterator.ORDERED), false)
                            .map(row -> new Groups.Item(row.getString(0), row.getString(1)))
                            .iterator());
            return new Iterator<>() {
                @Override
                public boolean hasNext() {
                    return groups.hasNext();
                }

                @Override
                public Row next() {
                    return groups.next((group, values) -> RowFactory.create(group, folding.fold(values)));
                }
            };
        };
    }

    @Override
    public List<List<@Nullable String>> query(String query) {
        return run(() -> session.sql(query).collectAsList().stream()
                .map(row -> IntStream.range(0, row.size())
                        .<@Nullable String>mapToObj(row::getString)
                        .toList())
                .toList());
    }

    private interface Work {
        void run() throws IOException;
    }

    private void act(Work work) {
        run(() -> {
            work.run();
            return this;
        });
    }

    private <T> T run(Callable<T> work) {
        session.sparkContext().setJobGroup(jobs, "edk", true);
        try {
            if (!cancelled) {
                return SparkErrors.guarded(log, work);
            }
        } catch (EdkException e) {
            if (!cancelled) {
                throw e;
            }
        } finally {
            session.sparkContext().clearJobGroup();
        }
        throw Code.CANCELLED.error("Interrupted. Nothing was changed.");
    }

    @Override
    public OptionalDouble progress() {
        var tracker = session.sparkContext().statusTracker();
        return Arrays.stream(tracker.getActiveStageIds())
                .mapToObj(tracker::getStageInfo)
                .filter(stage -> stage.isDefined())
                .mapToDouble(stage -> stage.get().numCompletedTasks()
                        / (double) Math.max(1, stage.get().numTasks()))
                .min();
    }

    @Override
    public void cancel() {
        cancelled = true;
        if (!session.sparkContext().isStopped()) {
            session.sparkContext().cancelJobGroupAndFutureJobs(jobs);
        }
    }

    @Override
    public void close() {
        Sessions.release();

        try {
            staging.clear();
        } catch (IOException e) {
            /* The outcome stands, and the next deploy sweeps again. */
        }
    }
}
