package dev.edk.internal.format.json;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.edk.diagnostic.Limits;
import dev.edk.graph.FileFormat;
import dev.edk.internal.format.intake.Loaded;
import dev.edk.internal.format.intake.Reading;
import dev.edk.internal.format.spelling.CellSql;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.sql.Quoting;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.value.Headers;
import dev.edk.internal.value.ScalarText;
import dev.edk.internal.value.ValueJson;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads flat JSON rows by copying the text of their values to a CSV file, which the engine converts. It accepts only what
 * {@link JsonReading} would read in one pass, and to the same values.
 */
public final class QuickJson {
    private static final int UNREAD = -1;
    private static final int NEAR_MISS = -2;
    private static final int REMEMBERED_NAMES = 1000;
    private static final int FLUSHED = 1 << 16;

    private final Reading reading;
    private final FileFormat format;
    private final List<Field> fields;
    private final Map<String, Integer> columns = new HashMap<>();
    private final Set<String> loose;
    private final BitSet met = new BitSet();
    private final StringBuilder lines = new StringBuilder();
    private long rows;

    public QuickJson(Reading reading, FileFormat format) {
        this.reading = reading;
        this.format = format;
        fields = reading.row().fields();
        reading.headers().forEach(header -> columns.put(header, columns.size()));
        loose = reading.names().stream().map(Headers::loose).collect(Collectors.toSet());
    }

    public Optional<Loaded> load() throws IOException {
        ReadOptions options = reading.options();
        if (options.dateFormat().isPresent()
                || options.decimalMark().isPresent()
                || !options.nullMarkers().isEmpty()
                || reading.row().holds(type -> type.kind().nested())) {
            return Optional.empty();
        }
        Path cells = reading.folder().resolve("cells.csv");
        try {
            return copy(cells) ? convert(cells) : Optional.empty();
        } finally {
            Files.deleteIfExists(cells);
        }
    }

    private boolean copy(Path cells) {
        try (JsonParser in = ValueJson.FACTORY.createParser(reading.text().open());
                Writer out = Files.newBufferedWriter(cells)) {
            long line = 0;
            String pointer = reading.options().rowsAt().orElse("");
            if (in.nextToken() == null || (!pointer.isEmpty() && !Envelope.enter(in, pointer))) {
                return false;
            }
            JsonToken token = in.currentToken();
            boolean array = format == FileFormat.JSON && token == JsonToken.START_ARRAY;
            for (token = array ? in.nextToken() : token; token == JsonToken.START_OBJECT; token = in.nextToken()) {
                JsonLocation start = in.currentTokenLocation();
                if (!row(in)) {
                    return false;
                }
                JsonLocation end = in.currentLocation();
                if (end.getCharOffset() - start.getCharOffset() > Limits.ROW_LENGTH / 2
                        || (format == FileFormat.JSONL
                                && (start.getLineNr() == line || end.getLineNr() != start.getLineNr()))) {
                    return false;
                }
                line = end.getLineNr();
                if (lines.length() >= FLUSHED) {
                    reading.engine().checkCancelled();
                    out.append(lines);
                    lines.setLength(0);
                }
            }
            out.append(lines);
            Envelope.leave(in);
            return (array ? token == JsonToken.END_ARRAY && in.nextToken() == null : token == null)
                    && met.cardinality() == fields.size();
        } catch (IOException reportedByTheReader) {
            return false;
        }
    }

    /** A line starts with an empty cell, so that none is blank. A null has no quotes. */
    private boolean row(JsonParser in) throws IOException {
        @Nullable String[] texts = new String[fields.size()];
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
            int column = column(name);
            JsonToken token = in.nextToken();
            if (column == UNREAD) {
                in.skipChildren();
            } else if (column == NEAR_MISS || !token.isScalarValue()) {
                return false;
            } else {
                met.set(column);
                texts[column] = token == JsonToken.VALUE_NULL ? null : in.getText();
            }
        }
        for (String text : texts) {
            lines.append(',');
            if (text != null) {
                lines.append('"')
                        .append(text.indexOf('"') < 0 ? text : text.replace("\"", "\"\""))
                        .append('"');
            }
        }
        lines.append('\n');
        rows++;
        return true;
    }

    private int column(String name) {
        Integer known = columns.get(name);
        if (known != null) {
            return known;
        }
        int column = loose.contains(Headers.loose(name)) ? NEAR_MISS : UNREAD;
        if (columns.size() < fields.size() + REMEMBERED_NAMES) {
            columns.put(name, column);
        }
        return column;
    }

    private Optional<Loaded> convert(Path file) throws IOException {
        CellSql cells = new CellSql(
                new Sql(reading.engine().dialect()), reading.options().zoneId());
        CellSql.readBy(reading.engine(), (only, column, text) -> {
            reading.truncatedTimes().observe(fields.get(column).type(), text);
            return text.isBlank() ? null : ScalarText.parse(fields.get(column).type(), text, cells.zone());
        });
        List<String> values = new ArrayList<>();
        for (int i = 0; i < fields.size(); i++) {
            Type type = fields.get(i).type();
            String cell = "t" + i;
            List<String> readings = type.kind() == Kind.STRING
                    ? List.of(cell)
                    : List.of(cells.standard(type, cell), cells.inJava(i, type, cell));
            values.add(cells.stored(type, cells.first(type, readings)));
        }
        String from = Sql.fill(
                "read_csv($0, auto_detect = false, header = false, delim = ',', quote = '\"', escape = '\"', new_line = '\\n', comment = '', strict_mode = true,"
                        + " allow_quoted_nulls = false, hive_partitioning = false, columns = {'start': 'VARCHAR', $1})",
                Quoting.STANDARD.path(file),
                CellSql.textColumns(fields.size()));
        return reading.byEngine(values, from).filter(loaded -> loaded.rows().rows() == rows);
    }
}
