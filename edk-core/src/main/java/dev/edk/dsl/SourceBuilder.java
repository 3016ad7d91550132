package dev.edk.dsl;

import dev.edk.diagnostic.Location;
import dev.edk.internal.format.text.Form;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.graph.ImmutablePipeline;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.source.external.ImmutableExternalSource;
import dev.edk.internal.source.file.ImmutableCopiedFiles;
import dev.edk.internal.source.foreign.ImmutableForeignStream;
import dev.edk.internal.source.query.ImmutableDatabaseQuery;
import dev.edk.internal.source.table.ImmutableLakeTable;
import dev.edk.internal.source.writeable.ImmutableWriteableSource;
import dev.edk.internal.store.Address;
import dev.edk.internal.table.TableName;
import dev.edk.internal.value.Constant;
import dev.edk.internal.value.Values;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.TemporalUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes a source. Values become {@code Writeable.<name>}, which {@code edk stream set} can replace, and files {@code Source.<name>}. */
public final class SourceBuilder {
    private final String name;
    private final Location at;
    private final String description;
    private final List<String> formerNames;

    /** The name is that of its stream, after "Source." or "Writeable.". */
    public SourceBuilder(String name) {
        this(name, Caller.location(), "", List.of());
    }

    private SourceBuilder(String name, Location at, String description, List<String> formerNames) {
        this.name = name;
        this.formerNames = formerNames;
        this.at = at;
        this.description = description;
    }

    /** Says what the stream is, for {@code stream describe} and the report. A new text rebuilds nothing. */
    public SourceBuilder describedAs(String text) {
        return new SourceBuilder(name, at, text.strip(), formerNames);
    }

    /** Gives the source's earlier names, so that it keeps its written value, or the rows of its feed or its landing folder. A name counts in a workspace that has it and lacks the new one. */
    public SourceBuilder formerly(String... names) {
        return new SourceBuilder(name, at, description, List.of(names));
    }

    private Map<String, String> descriptions(DataType<?, ?> type) {
        Map<String, String> texts = new TreeMap<>(RowFields.declared(type.model()));
        if (!description.isEmpty()) {
            texts.put(StreamDefinition.ITSELF, description);
        }
        return texts;
    }

    /** A Boolean, which {@code edk stream set} can replace. */
    public SingleSource<BooleanExpr> value(boolean value) {
        return value(Types.BOOLEAN, value);
    }

    /** An Integer, which {@code edk stream set} can replace. */
    public SingleSource<IntegerExpr> value(long value) {
        return value(Types.INTEGER, value);
    }

    /** A Float, which {@code edk stream set} can replace. */
    public SingleSource<FloatExpr> value(double value) {
        return value(Types.FLOAT, value);
    }

    /** A Decimal of the value's scale, with room for 18 digits if it has fewer. */
    public SingleSource<DecimalExpr> value(BigDecimal value) {
        return value(
                Types.decimal(Math.max(18, Calls.node(value).type().precision()), Math.max(0, value.scale())), value);
    }

    /** A String, which {@code edk stream set} can replace. */
    public SingleSource<StringExpr> value(String value) {
        return value(Types.STRING, value);
    }

    /** A Date, which {@code edk stream set} can replace. */
    public SingleSource<DateExpr> value(LocalDate value) {
        return value(Types.DATE, value);
    }

    /** A DateTime, which {@code edk stream set} can replace. */
    public SingleSource<DateTimeExpr> value(Instant value) {
        return value(Types.DATE_TIME, value);
    }

    /** One value of any type. */
    public <E extends Expr<?>, T> SingleSource<E> value(DataType<E, T> type, @Nullable T value) {
        return single(type, whole -> Optional.of(new Constant(whole, type.encode(value))));
    }

    /** Rows keyed by position. */
    public <R extends Row, T> CollectionSource<R> value(RowType<R, T> type, List<T> rows) {
        Supplier<List<?>> entries = () -> IntStream.range(0, rows.size())
                .mapToObj(i -> Values.tuple((long) i, type.encode(rows.get(i))))
                .toList();
        return withRows(type, () -> StreamType.collection(Type.INTEGER, Optional.empty(), type.type()), entries);
    }

    /** Rows under plain keys: strings, numbers, dates or times. An empty map has String keys. */
    public <R extends Row, T> CollectionSource<R> value(RowType<R, T> type, Map<?, T> rows) {
        Supplier<Type> keyType = () -> rows.keySet().stream()
                .map(key -> Calls.constant(key).type())
                .reduce(Type::union)
                .orElse(Type.STRING);
        Supplier<List<?>> entries = () -> rows.entrySet().stream()
                .map(row -> Values.tuple(Calls.constant(row.getKey()).value(), type.encode(row.getValue())))
                .toList();
        return withRows(type, () -> keyed(keyType.get(), type), entries);
    }

    /** Rows under keys of any type. */
    public <K, R extends Row, T> CollectionSource<R> value(DataType<?, K> key, RowType<R, T> type, Map<K, T> rows) {
        return withRows(
                type, () -> keyed(key.type(), type), () -> Types.dict(key, type).encode(rows));
    }

    /** Rows that arrive in batches, from {@code Edk.write} or {@code edk stream append}. It starts empty. */
    public <R extends Row> FeedSource<R> feed(RowType<R, ?> type) {
        String full = StreamDefinition.WRITEABLE + name;
        StreamType rows = StreamType.collection(Type.INTEGER, Optional.empty(), type.type());
        return new FeedSource<>(
                StreamDraft.attempt(
                                full,
                                () -> StreamDraft.source(ImmutableWriteableSource.of(
                                                full, at, rows, Optional.of(new Constant(rows.whole(), List.of())))
                                        .withHeaders(type.headers())
                                        .withForms(type.forms(any -> true))
                                        .withDescriptions(descriptions(type))
                                        .withFormerNames(formerNames)
                                        .withHistories(type.histories())))
                        .withLocalTimes(type.hasLocalTimes()),
                type::model);
    }

    /** One value without a default. What reads it waits until it is set. */
    public <E extends Expr<?>> SingleSource<E> writeable(DataType<E, ?> type) {
        return single(type, whole -> Optional.empty());
    }

    /** Rows without a default. What reads them waits until they are set. */
    public <R extends Row> CollectionSource<R> writeable(DataType<?, ?> key, RowType<R, ?> type) {
        return new CollectionSource<>(
                writeableDraft(type, () -> keyed(key.type(), type), whole -> Optional.empty()), type::model);
    }

    /** A CSV, JSON, JSON Lines, Parquet or xlsx file, copied in at deploy and keyed by position from 0. */
    public <R extends Row> FileSource<R> file(RowType<R, ?> type, String path) {
        return read(type, path, Optional.empty());
    }

    /** The files of a folder whose relative paths match a glob, each read by its own header and keyed {file, row}. No match is an error. */
    public <R extends Row> FileSource<R> files(RowType<R, ?> type, String folder, String glob) {
        return read(type, folder, Optional.of(glob));
    }

    /** A folder of Parquet files, Hive partitions included, that is read where it lies and keyed {file, row}. */
    public <R extends Row> CollectionSource<R> external(RowType<R, ?> type, String folder) {
        StreamDraft draft = source(
                type,
                full -> ImmutableExternalSource.of(full, at, type.type(), Address.checked(folder), type.headers())
                        .withDescriptions(descriptions(type))
                        .withFormerNames(formerNames)
                        .withHistories(type.histories()));
        return new CollectionSource<>(draft, type::model);
    }

    /**
     * A stream of another workspace, copied in at each deploy and keyed by position in that stream's order. The record
     * is the contract: it picks columns by name, and a deploy fails if one is missing or has another type. The
     * workspace is named as one beside this one, or by a path with a slash in it.
     */
    public <R extends Row> WorkspaceSource<R> workspace(RowType<R, ?> type, String workspace, String stream) {
        StreamType rows = StreamType.collection(Type.INTEGER, Optional.empty(), type.type());
        StreamDraft draft = source(
                type,
                full -> ImmutableForeignStream.of(full, at, rows, workspace, stream, type.headers())
                        .withDescriptions(descriptions(type))
                        .withFormerNames(formerNames)
                        .withHistories(type.histories()));
        return new WorkspaceSource<>(draft, type::model);
    }

    /** An Iceberg table by its folder, or by one of its metadata files. It is read where it lies, and keyed {file, row}. */
    public <R extends Row> TableSource<R> iceberg(RowType<R, ?> type, String location) {
        return table(type, () -> new TableName(TableName.Format.ICEBERG, location, Optional.empty()));
    }

    /** An Iceberg table of a catalog, as "namespace.name". */
    public <R extends Row> TableSource<R> iceberg(RowType<R, ?> type, IcebergCatalog catalog, String table) {
        return table(type, () -> new TableName(TableName.Format.ICEBERG, table, Optional.of(catalog.catalog)));
    }

    /** A Delta table by its folder. It is read where it lies, and keyed {file, row}. */
    public <R extends Row> TableSource<R> delta(RowType<R, ?> type, String location) {
        return table(type, () -> new TableName(TableName.Format.DELTA, location, Optional.empty()));
    }

    private <R extends Row> TableSource<R> table(RowType<R, ?> type, Supplier<TableName> table) {
        StreamDraft draft = source(
                type,
                full -> ImmutableLakeTable.of(full, at, type.type(), table.get(), type.headers())
                        .withDescriptions(descriptions(type))
                        .withFormerNames(formerNames)
                        .withHistories(type.histories()));
        return new TableSource<>(draft, type::model);
    }

    /** The rows of a query, which runs at each deploy. They are keyed by position, so give it an ORDER BY, or else a key with {@link QuerySource#incremental}. */
    public <R extends Row> QuerySource<R> query(RowType<R, ?> type, Jdbc database, String sql) {
        StreamDraft draft = source(
                type,
                full -> ImmutableDatabaseQuery.of(full, at, type.type(), database.database, sql, type.headers())
                        .withDescriptions(descriptions(type))
                        .withFormerNames(formerNames)
                        .withHistories(type.histories()));
        return new QuerySource<>(draft, type.model());
    }

    /**
     * A calendar, keyed by its one column: the first day of each day, {@linkplain Weeks week}, month, quarter or year from that of one date to that of another. The dates may be the values of other streams, and if either is null or they are out of order there are no rows.
     */
    public CollectionSource<CalendarRow> dates(DateExpr first, DateExpr last, TemporalUnit period) {
        return listing(() -> Expressions.DatesBetween(first, last, period), CalendarRow::new, row -> row.day);
    }

    /** As {@link #dates(DateExpr, DateExpr, TemporalUnit)}, between two fixed dates. */
    public CollectionSource<CalendarRow> dates(LocalDate first, LocalDate last, TemporalUnit period) {
        return dates(Expressions.Const(first), Expressions.Const(last), period);
    }

    /** As {@link #dates(DateExpr, DateExpr, TemporalUnit)}, from a fixed date. */
    public CollectionSource<CalendarRow> dates(LocalDate first, DateExpr last, TemporalUnit period) {
        return dates(Expressions.Const(first), last, period);
    }

    /** The integers from one to another, both included, keyed by the one column {@code n}. They may be the values of other streams, and if either is null or they are out of order there are no rows. */
    public CollectionSource<IntegerRow> integers(IntegerExpr first, IntegerExpr last) {
        return listing(() -> Expressions.IntegersBetween(first, last), IntegerRow::new, row -> row.n);
    }

    /** As {@link #integers(IntegerExpr, IntegerExpr)}, from a fixed number. */
    public CollectionSource<IntegerRow> integers(long first, IntegerExpr last) {
        return integers(Expressions.Const(first), last);
    }

    /** As {@link #integers(IntegerExpr, IntegerExpr)}, between two fixed numbers. */
    public CollectionSource<IntegerRow> integers(long first, long last) {
        return integers(first, Expressions.Const(last));
    }

    private <E extends Expr<?>, R extends Row> CollectionSource<R> listing(
            Supplier<ArrayExpr<E>> values, Function<E, R> row, Function<R, E> key) {
        StreamDraft nothing = StreamDraft.fromNothing(
                ImmutablePipeline.of(StreamDefinition.SOURCE + name, at, Pipeline.NOTHING, List.of()));
        return new CollectionSource<>(new ValuePipeline<>(nothing, Types.BOOLEAN::model)
                .disaggregate(none -> values.get(), (none, index, value) -> row.apply(value))
                .keyBy(key)
                .outputStream());
    }

    private <R extends Row> FileSource<R> read(RowType<R, ?> type, String path, Optional<String> glob) {
        String full = StreamDefinition.SOURCE + name;
        StreamDraft draft = StreamDraft.attempt(full, () -> {
            ReadOptions options =
                    ReadOptions.defaults().withHeaders(type.headers()).withForms(type.forms(Form::hasSpellings));
            var files = ImmutableCopiedFiles.of(
                    full, at, type.type(), Address.checked(path), glob, options, Optional.empty());
            return FileSource.draft(files.withDescriptions(descriptions(type))
                    .withFormerNames(formerNames)
                    .withHistories(type.histories()));
        });
        return new FileSource<>(draft.withLocalTimes(type.hasLocalTimes()), type.model());
    }

    /** The draft of {@code Source.<name>}. The function is given that full name. */
    private StreamDraft source(DataType<?, ?> type, Function<String, StreamDefinition> define) {
        String full = StreamDefinition.SOURCE + name;
        return StreamDraft.attempt(full, () -> StreamDraft.source(define.apply(full)))
                .withLocalTimes(type.hasLocalTimes());
    }

    private static StreamType keyed(Type key, RowType<?, ?> rows) {
        return StreamType.collection(key, Optional.of("key"), rows.type());
    }

    private <E extends Expr<?>> SingleSource<E> single(
            DataType<E, ?> type, Function<Type, Optional<Constant>> initial) {
        return new SingleSource<>(writeableDraft(type, () -> StreamType.single(type.type()), initial), type.model());
    }

    private <R extends Row> CollectionSource<R> withRows(
            RowType<R, ?> row, Supplier<StreamType> type, Supplier<? extends @Nullable Object> entries) {
        return new CollectionSource<>(
                writeableDraft(row, type, whole -> Optional.of(new Constant(whole, entries.get()))), row::model);
    }

    /** The draft of {@code Writeable.<name>}. Its type and its default are computed within the draft, which keeps a mistake in either. */
    private StreamDraft writeableDraft(
            DataType<?, ?> declared, Supplier<StreamType> type, Function<Type, Optional<Constant>> initial) {
        String full = StreamDefinition.WRITEABLE + name;
        return StreamDraft.attempt(full, () -> {
                    StreamType known = type.get();
                    return StreamDraft.source(ImmutableWriteableSource.of(full, at, known, initial.apply(known.whole()))
                            .withDescriptions(descriptions(declared))
                            .withFormerNames(formerNames)
                            .withHistories(declared.histories()));
                })
                .withLocalTimes(declared.hasLocalTimes());
    }
}
