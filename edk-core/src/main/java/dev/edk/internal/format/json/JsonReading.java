package dev.edk.internal.format.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.edk.diagnostic.Category;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Limits;
import dev.edk.diagnostic.Location;
import dev.edk.graph.FileFormat;
import dev.edk.internal.format.intake.Loaded;
import dev.edk.internal.format.intake.Reading;
import dev.edk.internal.format.intake.RowCollector;
import dev.edk.internal.format.intake.TruncatedTimes;
import dev.edk.internal.format.spelling.NullMarkers;
import dev.edk.internal.format.spelling.Spellings;
import dev.edk.internal.format.text.Literals;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.format.text.TextFile;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.BadValue;
import dev.edk.internal.value.Headers;
import dev.edk.internal.value.JsonValueReader;
import dev.edk.internal.value.ScalarText;
import dev.edk.internal.value.ValueJson;
import dev.edk.internal.value.Values;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;

/** Reads JSON Lines, or JSON that holds an array of objects. With {@code rowsAt}, each of its values has such an array at that pointer. */
public record JsonReading(TextFile file, FileFormat format, Optional<String> rowsAt) {
    /** Takes the JSON of one row. */
    public interface Rows {
        void row(long line, String json) throws IOException;
    }

    public Loaded load(Reading reading) throws IOException {
        try {
            return loadRows(reading);
        } catch (EdkException e) {
            List<String> places =
                    rowsAt.isEmpty() && e.code().category() == Category.DATA ? Envelope.candidates(file) : List.of();
            throw places.isEmpty()
                    ? e
                    : e.map(each ->
                            each.withHelp("The file is one object, which was read as one row. If the rows are those at "
                                    + Text.quote(places.get(0)) + ", add .rowsAt(" + Literals.of(places.get(0))
                                    + ") to the source."));
        }
    }

    private Loaded loadRows(Reading reading) throws IOException {
        ReadOptions options = reading.options();
        Spellings spellings = new Spellings(options);
        AtomicLong line = new AtomicLong();
        // Most files spell every value the standard way, and need one pass only.
        if (options.dateFormat().isEmpty() && options.decimalMark().isEmpty()) {
            JsonValueReader.Scalars standard = (type, text) -> {
                try {
                    return ScalarText.parse(type, text, options.zoneId());
                } catch (BadValue e) {
                    throw new EndOfPass();
                }
            };
            try {
                return convert(reading, standard, List.of(), this::read);
            } catch (EndOfPass e) {
                Files.deleteIfExists(reading.target());
            }
        }
        JsonValueReader survey = reader(reading, new Survey(spellings, line, ""));
        read((number, json) -> {
            line.set(number);
            try {
                survey.parse(json);
            } catch (BadValue reportedLater) {
                return;
            }
        });
        return convert(reading, spellings, spellings.settle(reading.shown()), this::read);
    }

    /** The first of two passes: it shows each text to {@link Spellings}, and returns a placeholder for its value. */
    private record Survey(Spellings spellings, AtomicLong line, String path) implements JsonValueReader.Scalars {
        @Override
        public Object parse(Type type, String text) {
            spellings.observe(type, text, line.get(), path);
            return type.kind() == Kind.STRING ? text : StandIns.of(type);
        }

        @Override
        public Survey at(String field) {
            return new Survey(spellings, line, field);
        }
    }

    /** Ends a pass early. */
    private static final class EndOfPass extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private static JsonValueReader reader(Reading reading, JsonValueReader.Scalars scalars) {
        NullMarkers markers = new NullMarkers(
                reading.options(), () -> reading.options().decimalMark().orElse('.'));
        return new JsonValueReader(
                        reading.row(),
                        reading.options().headers(),
                        "",
                        new Marked(markers, reading.truncatedTimes(), scalars))
                .withFormerNames(reading.options().histories());
    }

    /** Turns null markers into null, and leaves every other value to {@code scalars}. */
    private record Marked(NullMarkers markers, TruncatedTimes truncatedTimes, JsonValueReader.Scalars scalars)
            implements JsonValueReader.Scalars {
        @Override
        public @Nullable Object parse(Type type, String text) {
            truncatedTimes.observe(type, text);
            boolean isText = type.kind() == Kind.STRING;
            return (markers.marks(text) && (type.nullable() || !isText)) || (!isText && text.isBlank())
                    ? NullMarkers.absent(type, text)
                    : markers.filter(type, text, scalars.parse(type, text));
        }

        @Override
        public @Nullable Object unquoted(Type type, String text) {
            return markers.filter(type, text, ScalarText.parse(type, text, ZoneOffset.UTC));
        }

        /** A number or a boolean counts by its text, as it does in CSV. */
        @Override
        public @Nullable Object mismatched(Type type, String text) {
            return parse(type, text);
        }

        @Override
        public Marked at(String path) {
            return new Marked(markers, truncatedTimes, scalars.at(path));
        }
    }

    public static Loaded convert(
            Reading reading, JsonValueReader.Scalars scalars, List<Diagnostic> notes, IOConsumer<Rows> source)
            throws IOException {
        JsonValueReader reader = reader(reading, scalars);
        try (RowCollector intake = new RowCollector(reading)) {
            source.accept((line, json) -> {
                try {
                    intake.keep(line, Values.parts(reader.parse(json)));
                } catch (BadValue e) {
                    intake.reject(line, e.as(Code.BAD_VALUE), json);
                }
            });
            Loaded loaded = intake.finish(notes);
            // A row may leave out a nullable field, but a name that no row has is a mistake.
            if (loaded.rows().rows() > 0 && !reader.neverMet().isEmpty()) {
                throw Headers.missing(reader.neverMet(), reader.namesFound())
                        .at(new Location(reading.shown(), 0))
                        .error();
            }
            return loaded;
        }
    }

    /** The names that the rows have. The search ends once it has met all that are wanted. */
    public List<String> names(List<String> wanted) throws IOException {
        Set<String> names = new LinkedHashSet<>();
        try {
            read((line, json) -> {
                int known = names.size();
                try (JsonParser in = ValueJson.FACTORY.createParser(json)) {
                    in.nextToken();
                    for (String name = in.nextFieldName();
                            name != null && names.size() < Limits.COLUMNS;
                            name = in.nextFieldName()) {
                        names.add(name);
                        in.nextToken();
                        in.skipChildren();
                    }
                } catch (JsonProcessingException reportedByTheReader) {
                    return;
                }
                if (names.size() > known
                        && !Headers.candidates(wanted, List.copyOf(names)).contains(List.<Integer>of())) {
                    throw new EndOfPass();
                }
            });
        } catch (EndOfPass allMet) {
            return List.copyOf(names);
        }
        return names.isEmpty() ? wanted : List.copyOf(names);
    }

    public void read(Rows rows) throws IOException {
        if (format == FileFormat.JSONL && rowsAt.isEmpty()) {
            readLines(rows);
            return;
        }
        try (JsonParser in = ValueJson.FACTORY.createParser(file.open())) {
            if (in.nextToken() == null) {
                throw Code.BAD_FILE
                        .because("The file is empty.")
                        .withHelp("A JSON file without rows holds [].")
                        .at(file.line(0))
                        .error();
            }
            do {
                enter(in);
                boolean array = in.currentToken() == JsonToken.START_ARRAY;
                for (JsonToken token = array ? in.nextToken() : in.currentToken();
                        token != JsonToken.END_ARRAY;
                        token = array ? in.nextToken() : JsonToken.END_ARRAY) {
                    rows.row(in.currentTokenLocation().getLineNr(), copy(in));
                }
                Envelope.leave(in);
            } while (in.nextToken() != null);
        } catch (JsonProcessingException e) {
            throw malformed(e, file.shown());
        }
    }

    private void enter(JsonParser in) throws IOException {
        long line = in.currentTokenLocation().getLineNr();
        if (rowsAt.isPresent() && !rowsAt.get().isEmpty() && !Envelope.enter(in, rowsAt.get())) {
            throw Code.BAD_FILE
                    .because("The JSON value that starts here has no array at " + Text.quote(rowsAt.get()) + ".")
                    .withHelp(Envelope.candidates(file).stream()
                            .findFirst()
                            .map(place -> "It has rows at " + Text.quote(place) + ". Give that to rowsAt.")
                            .orElse("Correct the file, or the pointer in rowsAt."))
                    .at(file.line(line))
                    .error();
        }
    }

    /** The current value as JSON text, with its numbers as they were written. */
    private String copy(JsonParser in) throws IOException {
        StringWriter text = new StringWriter();
        long line = in.currentTokenLocation().getLineNr();
        try (JsonGenerator out = ValueJson.FACTORY.createGenerator(text)) {
            int depth = 0;
            do {
                if (in.currentToken().isNumeric()) {
                    out.writeNumber(in.getText());
                } else {
                    out.copyCurrentEvent(in);
                }
                depth += in.currentToken().isStructStart()
                        ? 1
                        : in.currentToken().isStructEnd() ? -1 : 0;
                if (text.getBuffer().length() > Limits.ROW_LENGTH) {
                    throw file.tooLong(line, "");
                }
            } while (depth > 0 && in.nextToken() != null);
        }
        return text.toString();
    }

    public static EdkException malformed(JsonProcessingException e, String file) {
        return Code.BAD_FILE
                .because("This is not valid JSON: " + ValueJson.reason(e))
                .at(new Location(
                        file, e.getLocation() == null ? 0 : e.getLocation().getLineNr()))
                .error();
    }

    private void readLines(Rows rows) throws IOException {
        try (BufferedReader text = file.lines()) {
            long number = 0;

            for (String line = text.readLine(); line != null; line = text.readLine()) {
                if (++number == 1 && line.indexOf('\0') >= 0) {
                    throw file.notText(1);
                }
                if (number == 1 && line.stripLeading().startsWith("[")) {
                    throw Code.BAD_FILE
                            .because("The file starts a JSON array, but JSON Lines holds one object on each line.")
                            .withHelp("Name it .json, or add .format(FileFormat.JSON) to the source.")
                            .at(file.line(1))
                            .error();
                }
                if (!line.isBlank()) {
                    rows.row(number, line);
                }
            }
            if (number == 0) {
                throw Code.BAD_FILE
                        .because("The file is empty.")
                        .withHelp("A JSON Lines file without rows holds one blank line.")
                        .at(file.line(0))
                        .error();
            }
        }
    }

    /** Values for a pass that only looks at the text. */
    private static final class StandIns {
        private static final AtomicLong SERIAL = new AtomicLong();

        /** Each differs from the last, so that they do not clash as the keys of a dict. */
        static Object of(Type type) {
            long n = SERIAL.incrementAndGet();
            return switch (type.kind()) {
                case INTEGER -> n;
                case FLOAT -> (double) n;
                case DECIMAL -> BigDecimal.valueOf(n);
                case DATE -> LocalDate.ofEpochDay(n % 1_000_000);
                case DATE_TIME -> Instant.ofEpochMilli(n);
                default -> n % 2 == 0;
            };
        }
    }
}
