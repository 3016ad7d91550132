package dev.edk.dsl;

import dev.edk.diagnostic.Code;
import dev.edk.graph.FileFormat;
import dev.edk.graph.Graph;
import dev.edk.graph.ImmutableReadOptions;
import dev.edk.graph.ImmutableStreamDefinition;
import dev.edk.graph.StreamDefinition;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** A source of rows from files. No option is needed where a file allows one reading only. */
public final class FileSource<R extends Row> extends CollectionSource<R> {
    /** The row of a {@code Rejected} stream. */
    public static final class RejectedRow extends Row {
        public IntegerExpr line = Types.INTEGER.model();
        public StringExpr reason = Types.STRING.model();
        public StringExpr text = reason;

        RejectedRow() {}
    }

    FileSource(Part part, R model) {
        super(new CollectionStream<>(part, model, Optional.empty()));
    }

    static Part part(StreamDefinition.FileSource definition) {
        Part part = Part.of(definition, new Graph(List.of(definition), List.of()).type(definition.name()), List.of());
        return definition.options().rejectedShare().isEmpty() ? part : part.along(rejectedPart(definition, List.of()));
    }

    private static Part rejectedPart(StreamDefinition.FileSource source, List<Part> needs) {
        return Part.of(
                ImmutableStreamDefinition.RejectedRows.of(StreamDefinition.REJECTED + source.shortName(), source.at()),
                source.positioned().withValue(StreamDefinition.RejectedRows.ROW),
                needs);
    }

    private ImmutableStreamDefinition.FileSource definition() {
        return ImmutableStreamDefinition.FileSource.copyOf(
                (StreamDefinition.FileSource) outputStream().part.definition());
    }

    private FileSource<R> change(UnaryOperator<ImmutableStreamDefinition.FileSource> change) {
        return new FileSource<>(
                Part.attempt(outputStream().name(), () -> part(change.apply(definition()))), outputStream().model);
    }

    private FileSource<R> option(UnaryOperator<ImmutableReadOptions> change) {
        return change(source -> source.withOptions(change.apply(ImmutableReadOptions.copyOf(source.options()))));
    }

    /** Keys the rows by a value instead of their position. A duplicate fails the deploy. */
    public FileSource<R> keyBy(Function<R, ? extends Expr<?>> key) {
        return change(source -> {
            Binder binder = new Binder();
            return source.withKey(binder.close(key.apply(binder.input(outputStream().model, source.positioned()))));
        });
    }

    /** For a file whose name does not say its format. */
    public FileSource<R> format(FileFormat format) {
        return option(options -> options.withFormat(format));
    }

    public FileSource<R> separator(char separator) {
        return option(options -> options.withSeparator(separator));
    }

    /** For text that is not UTF-8 and has no byte-order mark, as in "windows-1252". */
    public FileSource<R> encoding(String charset) {
        return option(options -> options.withEncoding(charset));
    }

    /** A {@link java.time.format.DateTimeFormatter} pattern for dates and times, as in "d/M/yyyy". A date pattern also serves times that follow it as HH:mm:ss. */
    public FileSource<R> dateFormat(String pattern) {
        return option(options -> options.withDateFormat(pattern));
    }

    /** The zone of times that have no offset; UTC by default. */
    public FileSource<R> zone(ZoneId zone) {
        return option(options -> options.withZone(zone.getId()));
    }

    /** '.' for 1,234.5 or ',' for 1.234,5. */
    public FileSource<R> decimalMark(char mark) {
        return option(options -> options.withDecimalMark(mark));
    }

    /**
     * Values that mean null, such as "NA", besides the empty cell. A number counts in any spelling. In a column that is not nullable
     * a marker is an error, except that text stays text.
     */
    public FileSource<R> nullMarkers(String... markers) {
        return option(options -> options.withNullMarkers(markers));
    }

    /** The file has no header, and holds the declared columns in their order. */
    public FileSource<R> noHeader() {
        return option(options -> options.withHeader(false));
    }

    /** Skips so many lines at the top, blank ones included. */
    public FileSource<R> skipAbove(int lines) {
        return option(options -> options.withSkipAbove(lines));
    }

    /** Skips so many rows at the end, not counting blank ones. 0 says that a row which looks like a total is data. */
    public FileSource<R> skipBelow(int rows) {
        return option(options -> options.withSkipBelow(rows));
    }

    /** The sheet of a workbook. */
    public FileSource<R> sheet(String name) {
        return option(options -> options.withSheet(name));
    }

    /** Sends bad rows to {@code Rejected.<source>}. If they are more than this fraction of a file's rows, the deploy still fails. */
    public FileSource<R> rejectBadRows(double greatestShare) {
        return option(options -> options.withRejectedShare(greatestShare));
    }

    /** The rows that {@link #rejectBadRows} turned away. */
    public CollectionStream<RejectedRow> rejectedStream() {
        return new CollectionStream<>(
                Part.attempt(outputStream().name(), () -> {
                    if (definition().options().rejectedShare().isEmpty()) {
                        throw Caller.error(
                                Code.INVALID_ARGUMENT, "It has no rejected rows without rejectBadRows(...).");
                    }
                    return rejectedPart(definition(), List.of(outputStream().part));
                }),
                new RejectedRow(),
                Optional.empty());
    }
}
