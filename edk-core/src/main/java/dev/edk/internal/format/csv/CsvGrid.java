package dev.edk.internal.format.csv;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Limits;
import dev.edk.internal.format.spelling.Grid;
import dev.edk.internal.format.text.TextFile;
import dev.edk.internal.text.Text;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.io.input.ProxyReader;
import org.apache.commons.io.input.SequenceReader;

/** The rows of a CSV file, below some lines that are not parsed at all. */
public record CsvGrid(TextFile file, char delimiter, long skipped) implements Grid {
    /** Follows the file as a row of its own, unless an open quote swallows it: the parser would end such a field in silence. */
    private static final String END = "\uFFFFend";

    /** Changes places with a separator that the parser would take for a space beside a quote. */
    private static final char STAND_IN = '\uFFFE';

    private static final String OPEN_QUOTE = " Is a quote left open?";

    @Override
    public Optional<Character> separator() {
        return Optional.of(delimiter);
    }

    @Override
    public void read(Visitor visitor) throws IOException {
        try (BufferedReader text = file.lines()) {
            for (long i = 0; i < skipped; i++) {
                if (text.readLine() == null) {
                    return;
                }
            }
            parse(text, visitor);
        }
    }

    /** The cells of one line, or none if it is not a whole row. */
    public Optional<Line> parseLine(String text) throws IOException {
        List<Line> lines = new ArrayList<>();
        try {
            parse(new StringReader(text), lines::add);
        } catch (EdkException e) {
            return Optional.empty();
        }
        return lines.stream().findFirst();
    }

    private void parse(Reader text, Visitor visitor) throws IOException {
        Handler handler = new Handler();
        // The library's other parser, for no spaces around quotes, joins two rows after a lone carriage return within
        // quotes.
        var builder = CsvReader.builder()
                .fieldSeparator(blankSeparator() ? STAND_IN : delimiter)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .skipEmptyLines(true)
                .trimWhitespacesAroundQuotes(true)
                .maxBufferSize(Limits.ROW_LENGTH);
        try (CsvReader<Line> lines =
                builder.build(handler, new SequenceReader(withStandIn(text), new StringReader("\n" + END)))) {
            for (Line line : lines) {
                String last = line.cell(Math.max(0, line.cells().size() - 1)).text();
                if (last.equals(END) && line.cells().size() == 1) {
                    return;
                }
                if (last.endsWith(END)) {
                    throw badQuote(line.number(), "A quote opens in this row and never closes.");
                }
                if (!visitor.visit(line)) {
                    return;
                }
            }
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } catch (CsvParseException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            if (cause instanceof EdkException known) {
                throw known.map(each -> new Diagnostic(
                        each.code(), each.message(), file.line(handler.line), each.help(), each.details()));
            }
            throw String.valueOf(cause.getMessage()).contains("maximum")
                    ? file.tooLong(handler.line, OPEN_QUOTE)
                    : badQuote(handler.line, "Text follows the closing quote of a value, or a quote is left open.");
        }
    }

    private boolean blankSeparator() {
        return delimiter <= ' ';
    }

    private Reader withStandIn(Reader text) {
        return new ProxyReader(text) {
            @Override
            public int read(char[] buffer, int offset, int most) throws IOException {
                int count = super.read(buffer, offset, most);
                swapStandIn(buffer, offset, count);
                return count;
            }
        };
    }

    private void swapStandIn(char[] buffer, int offset, int count) {
        for (int i = offset; blankSeparator() && i < offset + count; i++) {
            buffer[i] = buffer[i] == delimiter ? STAND_IN : buffer[i] == STAND_IN ? delimiter : buffer[i];
        }
    }

    private EdkException badQuote(long line, String problem) {
        return Code.BAD_FILE
                .because(problem)
                .withHelp("Close the quote. Within a quoted value, write a quote as two.")
                .at(file.line(line))
                .error();
    }

    private final class Handler extends AbstractBaseCsvCallbackHandler<Line> {
        private List<Cell> cells = new ArrayList<>();
        private long line;
        private long length;

        @Override
        protected void handleBegin(long number) {
            cells = new ArrayList<>();
            line = skipped + number;
            length = 0;
        }

        @Override
        protected void handleField(int index, char[] buffer, int offset, int count, boolean quoted) {
            length += count;
            if (length > Limits.ROW_LENGTH) {
                throw file.tooLong(line, OPEN_QUOTE);
            }
            if (index >= Limits.COLUMNS) {
                throw Code.BAD_FILE.error(
                        "A row has more than the limit of " + Text.count(Limits.COLUMNS, "column") + ".");
            }
            swapStandIn(buffer, offset, count);
            cells.add(new Cell(new String(buffer, offset, count), quoted ? Origin.QUOTED : Origin.BARE));
        }

        @Override
        protected Line buildRecord() {
            return new Line(line, cells);
        }
    }
}
