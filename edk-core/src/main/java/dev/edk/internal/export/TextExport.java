package dev.edk.internal.export;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.edk.format.Printer;
import dev.edk.format.Printer.Printed;
import dev.edk.internal.duckdb.Cursor;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.ScalarText;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes a stream as text, a row at a time. */
public record TextExport(Printer format) {
    private static final Pattern FORMULA = Pattern.compile("[\t\r]|\\s*[-=+@\uFF1D\uFF0B\uFF0D\uFF20]");
    private static final Pattern NUMBER = Pattern.compile(ScalarText.NUMBER);

    public static String guardNote(long cells) {
        return "Put an apostrophe before the text of " + Text.count(cells, "cell")
                + " that a spreadsheet would run as a formula.";
    }

    public Printed print(StreamRows rows, Writer out) throws IOException {
        if (format == Printer.JSONL && rows.largeSort()) {
            return new Printed(rows.engine().copyLines(rows.objectQuery(), out), 0);
        }
        try (Cursor cursor =
                switch (format) {
                    case JSON -> rows.entries();
                    case JSON_ROWS, JSONL -> rows.objects();
                    case CSV, EXACT_CSV, TABLE -> rows.cells();
                }) {
            return switch (format) {
                case JSON ->
                    rows.type().keyed() ? lines(cursor, out, "[", ",\n", "]\n") : lines(cursor, out, "", "", "\n");
                case JSON_ROWS -> lines(cursor, out, "[", ",\n", "]\n");
                case JSONL -> lines(cursor, out, "", "\n", "\n");
                case CSV, EXACT_CSV -> csv(rows.flatFields(), cursor, out);
                case TABLE -> new Printed(TextTable.print(rows.flatFields(), cursor, out), 0);
            };
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private static Printed lines(Cursor cursor, Writer out, String start, String between, String end)
            throws IOException {
        long rows = 0;
        out.write(start);
        while (cursor.next()) {
            if (rows++ > 0) {
                out.write(between);
            }
            out.write(cursor.text(0));
        }
        out.write(end);
        return new Printed(rows, 0);
    }

    private Printed csv(List<Field> fields, Cursor cursor, Writer out) throws IOException {
        // Quotes keep spaces from being read as padding, other separators from splitting a cell, and a lone empty cell
        // from being a blank row.
        QuoteStrategy quotes = new QuoteStrategy() {
            @Override
            public boolean quoteEmpty(int line, int field) {
                return fields.size() == 1;
            }

            @Override
            public boolean quoteNull(int line, int field) {
                return fields.size() == 1;
            }

            @Override
            public boolean quoteValue(int line, int field, String value) {
                return value.charAt(0) <= ' ' || value.indexOf(';') >= 0 || value.indexOf('\t') >= 0;
            }
        };
        CsvWriter csv = CsvWriter.builder()
                .lineDelimiter(LineDelimiter.LF)
                .quoteStrategy(quotes)
                .bufferSize(0)
                .build(out);
        AtomicLong guarded = new AtomicLong();
        UnaryOperator<@Nullable String> guard = text -> {
            if (format == Printer.EXACT_CSV
                    || text == null
                    || !FORMULA.matcher(text).lookingAt()
                    || NUMBER.matcher(text).matches()) {
                return text;
            }
            guarded.incrementAndGet();
            return "'" + text;
        };
        csv.writeRecord(fields.stream().map(Field::name).map(guard).toList());
        long rows = 0;
        for (@Nullable String[] cells = new String[fields.size()]; cursor.next(); rows++) {
            for (int i = 0; i < cells.length; i++) {
                cells[i] = fields.get(i).type().kind() == Kind.STRING ? guard.apply(cursor.get(i)) : cursor.get(i);
            }
            csv.writeRecord(cells);
        }
        return new Printed(rows, guarded.get());
    }
}
