package dev.edk.dsl;

import dev.edk.diagnostic.Code;
import dev.edk.graph.FileFormat;
import dev.edk.internal.format.intake.RowCollector;
import dev.edk.internal.format.text.ImmutableReadOptions;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.source.file.CopiedFiles;
import dev.edk.internal.source.file.ImmutableCopiedFiles;
import dev.edk.internal.source.file.ImmutableRejectedRows;
import dev.edk.internal.value.Lists;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** A source of rows from files. No option is needed where a file allows one reading only. */
public final class FileSource<R extends Row> extends CollectionSource<R> {
    /** The row of a {@code Rejected} stream. */
    public static final class RejectedRow extends Row {
        /** Where the row is in its file. */
        public IntegerExpr line = Types.INTEGER.model();
        /** Why it was turned away. */
        public StringExpr reason = Types.STRING.model();
        /** The row as text. */
        public StringExpr text = reason;

        RejectedRow() {}
    }

    FileSource(StreamDraft draft, R model) {
        super(draft, () -> model);
    }

    static StreamDraft draft(CopiedFiles definition) {
        StreamDraft draft = StreamDraft.source(definition);
        return definition.options().rejectedShare().isEmpty()
                ? draft
                : draft.withCompanion(definition, rejectedDraft(definition, List.of()));
    }

    private static StreamDraft rejectedDraft(CopiedFiles source, List<StreamDraft> needs) {
        return StreamDraft.of(
                ImmutableRejectedRows.of(StreamDefinition.REJECTED + source.shortName(), source.at()),
                source.positioned().withValue(RowCollector.REJECTED_ROW),
                needs);
    }

    private FileSource<R> change(UnaryOperator<ImmutableCopiedFiles> change) {
        return new FileSource<>(
                redefined(CopiedFiles.class, files -> draft(change.apply(ImmutableCopiedFiles.copyOf(files)))),
                outputStream().model());
    }

    private FileSource<R> option(UnaryOperator<ImmutableReadOptions> change) {
        return change(source -> source.withOptions(change.apply(ImmutableReadOptions.copyOf(source.options()))));
    }

    /** Keys the rows by a value instead of their position. A duplicate fails the deploy. */
    public FileSource<R> keyBy(Function<R, ? extends Expr<?>> key) {
        return change(source ->
                source.withKey(OpenAggregations.refusingNullableExtremes(rowValue(key, source.positioned()))));
    }

    /**
     * Makes the folder a landing folder: a file's rows stay when the file is archived, and are guarded as a written
     * value is. The folder may be empty. A file that returns counts once, and one that has lost rows is refused.
     */
    public FileSource<R> keepRemoved() {
        return change(source -> source.withLanding(true));
    }

    /** After {@link #keepRemoved}: a new file counts even if one that is gone had the same rows. Otherwise that fails the deploy. */
    public FileSource<R> countCopies() {
        return change(source -> source.withCountsCopies(true));
    }

    /** For a file whose name does not say its format. */
    public FileSource<R> format(FileFormat format) {
        return option(options -> options.withFormat(format));
    }

    /** The character between the cells of a CSV file. */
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

    /** Years of two digits in the {@link #dateFormat} lie in the hundred years from this one: with 1950, 50 is 1950 and 49 is 2049. */
    public FileSource<R> centuryFrom(int firstYear) {
        return option(options -> options.withCenturyFrom(firstYear));
    }

    /** A number in a column of dates or times counts days as a spreadsheet does, so that 45351.5 is noon on 29 February 2024. */
    public FileSource<R> serialDates() {
        return option(options -> options.withSerialDates(true));
    }

    /** The zone of times that have no offset; by default {@linkplain Template#inZone the template's}. */
    public FileSource<R> zone(ZoneId zone) {
        return option(options -> options.withZone(zone.getId()));
    }

    /** '.' for 1,234.5 or ',' for 1.234,5. */
    public FileSource<R> decimalMark(char mark) {
        return option(options -> options.withDecimalMark(mark));
    }

    /** Units that may stand before or after a number, so that with "%" the text 12% is 12. A column has one unit at most. Calls add up. */
    public FileSource<R> units(String... units) {
        return option(options -> options.withUnits(Lists.concat(options.units(), List.of(units))));
    }

    /** The text 12% is 0.12, as a workbook's cell that shows it is. */
    public FileSource<R> percentAsFraction() {
        return option(options -> options.withPercentAsFraction(true));
    }

    /**
     * Values that mean null, such as "NA", besides the empty cell. A number counts in any spelling. In a column that is not nullable
     * a marker is an error, except that text stays text. Calls add up.
     */
    public FileSource<R> nullMarkers(String... markers) {
        return option(options -> options.withNullMarkers(Lists.concat(options.nullMarkers(), List.of(markers))));
    }

    /** The file has no header, and holds the declared columns in their order. */
    public FileSource<R> noHeader() {
        return option(options -> options.withHeader(false));
    }

    /** Skips so many lines at the top, blank ones included. */
    public FileSource<R> skipAbove(int lines) {
        return option(options -> options.withSkipAbove(lines));
    }

    /** Skips so many rows at the end, not counting blank ones. 0 says that there is nothing to skip, as {@link #keepTotals} does. */
    public FileSource<R> skipBelow(int rows) {
        return option(options -> options.withSkipBelow(rows));
    }

    /** Leaves out the rows of totals and subtotals, wherever they stand, and says how many they were. */
    public FileSource<R> skipTotals() {
        return option(options -> options.withTotals(ReadOptions.TotalRows.SKIP));
    }

    /** Rows that look like totals are data. */
    public FileSource<R> keepTotals() {
        return option(options -> options.withTotals(ReadOptions.TotalRows.KEEP));
    }

    /** The sheet of a workbook. */
    public FileSource<R> sheet(String name) {
        return option(options -> options.withSheet(name));
    }

    /** Where in a JSON file the array of rows is, as a JSON pointer: "/data" for {@code {"page": 1, "data": [...]}}. */
    public FileSource<R> rowsAt(String pointer) {
        return option(options -> options.withRowsAt(pointer));
    }

    /** Sends bad rows to {@code Rejected.<source>}. If they are more than this fraction of a file's rows, the deploy still fails. */
    public FileSource<R> rejectBadRows(double greatestShare) {
        return option(options -> options.withRejectedShare(greatestShare));
    }

    /** The rows that {@link #rejectBadRows} turned away. */
    public CollectionStream<RejectedRow> rejectedStream() {
        StreamDraft rejected = redefined(CopiedFiles.class, files -> {
            if (files.options().rejectedShare().isEmpty()) {
                throw Caller.error(Code.INVALID_ARGUMENT, "It has no rejected rows without rejectBadRows(...).");
            }
            return rejectedDraft(files, List.of(outputStream().draft));
        });
        return new CollectionStream<>(rejected, RejectedRow::new, Optional.empty());
    }
}
