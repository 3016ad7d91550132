package dev.edk.dsl;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.graph.SinkDefinition;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.sink.Sink;
import dev.edk.internal.sink.file.FileSink;
import dev.edk.internal.sink.iceberg.IcebergSink;
import dev.edk.internal.table.TablePartition;
import dev.edk.internal.value.Lists;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** A sink and the streams that it writes: one, or for a workbook a sheet for each. */
public final class SinkPart extends TemplatePart {
    private final Function<List<SinkDefinition.Sheet>, Sink> sink;
    private final String name;
    private final List<StreamDraft> drafts;
    private final List<SinkDefinition.Sheet> sheets;

    SinkPart(String name, Function<List<SinkDefinition.Sheet>, Sink> sink) {
        this(name, sink, List.of(), List.of());
    }

    private SinkPart(
            String name,
            Function<List<SinkDefinition.Sheet>, Sink> sink,
            List<StreamDraft> drafts,
            List<SinkDefinition.Sheet> sheets) {
        this.name = name;
        this.sink = sink;
        this.drafts = drafts;
        this.sheets = sheets;
    }

    /** Writes the rows in the stream's own order. */
    public <R extends Row> SinkPart from(CollectionStream<R> stream) {
        return from(stream, row -> Order.by());
    }

    /** Writes the rows in an order, ties going by key. */
    public <R extends Row> SinkPart from(CollectionStream<R> stream, Function<R, ? extends Sortable> order) {
        return add(stream.draft, named -> {
            Binder binder = new Binder();
            R row = binder.rows(
                    stream.model(),
                    stream.draft.ancestry().stored(),
                    named.visibleToReaders(),
                    variable -> variable,
                    Optional.empty());
            return new SinkDefinition.Sheet(
                    named.name(), binder.closeOrder(order.apply(row)), RowFields.headers(stream.model()));
        });
    }

    /** Writes the value as one row. */
    public SinkPart from(ValueStream<?> stream) {
        return add(
                stream.draft,
                named -> new SinkDefinition.Sheet(
                        named.name(),
                        List.of(),
                        stream.model() instanceof Row row ? RowFields.headers(row) : Map.of()));
    }

    /** Writes CSV text untouched, even where a spreadsheet would run it as a formula. */
    public SinkPart exact() {
        return new SinkPart(name, sink.andThen(made -> made.with(made.sheets(), true)), drafts, sheets);
    }

    /** Partitions an Iceberg table by the values of a column, under its name in the table. Calls add up. */
    public SinkPart partitionBy(String column) {
        return partitioned(new TablePartition(column, Optional.empty()));
    }

    /** Partitions an Iceberg table by the hours, days, months or years of a column, in UTC. */
    public SinkPart partitionBy(String column, ChronoUnit period) {
        return partitioned(new TablePartition(column, Optional.of(period)));
    }

    private SinkPart partitioned(TablePartition partition) {
        Location at = Caller.location();
        UnaryOperator<Sink> change = made -> {
            if (made instanceof IcebergSink table) {
                return table.partitionedBy(partition);
            }
            throw Code.INVALID_ARGUMENT
                    .because("Only an Iceberg table has partitions.")
                    .withHelp("Leave out partitionBy, or start the sink with .iceberg(...).")
                    .at(at)
                    .error();
        };
        return new SinkPart(name, sink.andThen(change), drafts, sheets);
    }

    /** Steps without a name become a view, under the sink's name. */
    private SinkPart add(StreamDraft given, Function<StreamDraft, SinkDefinition.Sheet> sheet) {
        String viewName =
                StreamDefinition.PIPELINE + name + (sheets.isEmpty() ? " rows" : " rows " + (sheets.size() + 1));
        StreamDraft stream =
                given.named() ? given : given.startPipeline(viewName, true, Caller.location(), true, Map.of());
        List<SinkDefinition.Sheet> more = new ArrayList<>(sheets);
        StreamDraft draft = StreamDraft.attempt(stream.name(), () -> {
            more.add(sheet.apply(stream.checked()));
            return stream;
        });
        return new SinkPart(name, sink, Lists.append(drafts, draft), more);
    }

    @Override
    List<StreamDraft> drafts() {
        return drafts;
    }

    @Override
    Optional<SinkDefinition> sink() {
        drafts.forEach(StreamDraft::checked);
        Sink made = sink.apply(sheets);
        if (made instanceof FileSink file) {
            try {
                file.checkPattern(drafts.get(0).type());
            } catch (EdkException e) {
                throw e.at(file.at());
            }
        }
        return Optional.of(made);
    }
}
