package dev.edk.dsl;

import dev.edk.internal.graph.ImmutableSink;
import dev.edk.internal.graph.Sink;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A sink and the streams that it writes: one, or for a workbook a sheet for each. */
public final class SinkPart extends TemplatePart {
    private final Function<List<Sink.Sheet>, ImmutableSink> sink;
    private final List<Part> parts;
    private final List<Sink.Sheet> sheets;

    SinkPart(Function<List<Sink.Sheet>, ImmutableSink> sink, List<Part> parts, List<Sink.Sheet> sheets) {
        this.sink = sink;
        this.parts = parts;
        this.sheets = sheets;
    }

    /** Writes the rows in key order. */
    public <R extends Row> SinkPart from(CollectionStream<R> stream) {
        return from(stream, row -> Order.by());
    }

    /** Writes the rows in an order, ties going by key. */
    public <R extends Row> SinkPart from(CollectionStream<R> stream, Function<R, ? extends Sortable> order) {
        return add(stream.part, () -> {
            Binder binder = new Binder();
            return new Sink.Sheet(
                    stream.name(),
                    binder.closeOrder(order.apply(binder.input(stream.model, stream.part.type()))),
                    RowFields.headers(stream.model));
        });
    }

    /** Writes the value as one row. */
    public SinkPart from(ValueStream<?> stream) {
        return add(
                stream.part,
                () -> new Sink.Sheet(
                        stream.name(),
                        List.of(),
                        stream.model() instanceof Row row ? RowFields.headers(row) : Map.of()));
    }

    /** Writes CSV text untouched, even where a spreadsheet would run it as a formula. */
    public SinkPart exact() {
        return new SinkPart(sink.andThen(made -> made.withExact(true)), parts, sheets);
    }

    private SinkPart add(Part stream, Supplier<Sink.Sheet> sheet) {
        List<Sink.Sheet> more = new ArrayList<>(sheets);
        Part part = Part.attempt(stream.name(), () -> {
            more.add(sheet.get());
            return stream.checked();
        });
        return new SinkPart(sink, Stream.concat(parts.stream(), Stream.of(part)).toList(), more);
    }

    @Override
    List<Part> parts() {
        return parts;
    }

    @Override
    Optional<Sink> sink() {
        parts.forEach(Part::checked);
        return Optional.of(sink.apply(sheets));
    }
}
