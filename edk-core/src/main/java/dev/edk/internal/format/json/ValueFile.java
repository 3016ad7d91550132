package dev.edk.internal.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.graph.FileFormat;
import dev.edk.internal.duckdb.Cursor;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.duckdb.RowFile;
import dev.edk.internal.engine.Table;
import dev.edk.internal.engine.Written;
import dev.edk.internal.format.Loaded;
import dev.edk.internal.format.Reading;
import dev.edk.internal.format.TextFile;
import dev.edk.internal.format.export.StreamRows;
import dev.edk.internal.graph.ReadOptions;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.TextSql;
import dev.edk.internal.value.BadValue;
import dev.edk.internal.value.Constant;
import dev.edk.internal.value.JsonValueReader;
import dev.edk.internal.value.ScalarText;
import dev.edk.internal.value.Sha256;
import dev.edk.internal.value.ValueJson;
import dev.edk.internal.value.Values;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A new value for a writeable stream, on its way to Parquet. Its hash depends on the value alone, not on the order of its rows. */
public final class ValueFile {
    /** Takes the entries of a collection as [key, row], or the one value. */
    public interface Entries {
        void add(@Nullable Object entry) throws IOException;
    }

    /** Hands over canonical entries. */
    public interface Source {
        void read(Entries entries) throws IOException;
    }

    private ValueFile() {}

    /** The entries of a value on the heap. */
    public static Source of(StreamType type, Constant value) {
        return entries -> {
            for (Object entry : type.keyed() ? Values.parts(value.value()) : Values.tuple(value.value())) {
                entries.add(entry);
            }
        };
    }

    /** The entries in a file: JSON as {@code stream get} prints it, or for a collection any flat format with the key's columns. */
    public static Source of(StreamType type, Optional<String> zone, Path file, DuckDb engine, Path folder) {
        ReadOptions options = ReadOptions.defaults().withTemplateZone(zone);
        return type.keyed()
                        && FileFormat.of(file.toString())
                                .filter(format -> format != FileFormat.JSON)
                                .isPresent()
                ? entries -> flat(type, options, type.shownKeyColumns(Map.of()), file, engine, folder, entries)
                : entries ->
                        json(type, options.zoneId(), new TextFile(file, file.toString(), Optional.empty()), entries);
    }

    private static void json(StreamType type, ZoneId zone, TextFile file, Entries entries) throws IOException {
        JsonValueReader reader =
                new JsonValueReader(type.whole(), Map.of(), "", (scalar, text) -> ScalarText.parse(scalar, text, zone));
        try (JsonParser in = ValueJson.FACTORY.createParser(file.open())) {
            try {
                JsonToken first = in.nextToken();
                if (first == null) {
                    throw Code.BAD_FILE
                            .because("The file is empty.")
                            .at(file.line(0))
                            .error();
                }
                if (!type.keyed() || !first.isStructStart()) {
                    entries.add(reader.read(in));
                } else {
                    while (!in.nextToken().isStructEnd()) {
                        entries.add(first == JsonToken.START_ARRAY ? reader.entry(in) : reader.member(in));
                    }
                }
                if (in.nextToken() != null) {
                    throw new BadValue(in.getText(), "follows the value");
                }
                reader.refuseUnknownNames();
            } catch (BadValue e) {
                throw e.as(Code.BAD_VALUE)
                        .withHelp("The stream's type is " + type + ".")
                        .at(file.line(in.currentTokenLocation().getLineNr()))
                        .error();
            }
        } catch (JsonProcessingException e) {
            throw JsonReading.malformed(e, file.shown());
        } catch (CharacterCodingException e) {
            throw file.explain(e);
        }
    }

    /** Where the file lacks a key's column such as "key.id", the row's "id" is the key too. */
    private static void flat(
            StreamType type,
            ReadOptions options,
            Map<String, Field> keyColumns,
            Path file,
            DuckDb engine,
            Path folder,
            Entries entries)
            throws IOException {
        // As a nullable column, one that JSON lacks is reported as missing, and not as a bad value.
        Type row = Type.struct(Stream.concat(
                        keyColumns.entrySet().stream()
                                .map(key -> new Field(
                                        key.getKey(),
                                        key.getValue()
                                                .type()
                                                .orNullIf(type.columns().contains(key.getValue())))),
                        type.columns().stream())
                .toList());
        Layout layout = Layout.positioned(StreamType.collection(Type.INTEGER, Optional.empty(), row));
        try {
            Reading reading = new Reading(engine, file, file.toString(), Optional.empty(), row, options, folder);
            Loaded loaded = reading.loadWithoutOptions(
                    "Save the file as UTF-8, with one header, no totals, and values as `edk stream get` prints them.");
            engine.scan("written", new Table(loaded.rows().files(), layout.fields()));
        } catch (EdkException e) {
            Map<String, Field> others = new LinkedHashMap<>(keyColumns);
            Field absent = others.remove(e.diagnostics().get(0).details().get("column"));
            if (e.code() != Code.MISSING_COLUMN
                    || absent == null
                    || !type.columns().contains(absent)) {
                throw e;
            }
            flat(type, options, others, file, engine, folder.resolve("again"), entries);
            return;
        }
        JsonValueReader reader = new JsonValueReader(row);
        List<Field> parts = Stream.concat(keyColumns.values().stream(), type.columns().stream())
                .toList();
        List<Integer> keys = type.keyColumns().stream().map(parts::indexOf).toList();
        try (Cursor cursor = new StreamRows(engine, "written", layout).objects()) {
            for (long position = 0; cursor.next(); position++) {
                List<?> values = Values.parts(reader.parse(cursor.text(0)));
                Object key = keys.isEmpty()
                        ? (Object) position
                        : key(
                                type,
                                keys.stream().<@Nullable Object>map(values::get).toList());
                entries.add(Values.tuple(
                        key, values.subList(values.size() - type.columns().size(), values.size())));
            }
        }
    }

    /** The key that flat columns amount to. */
    private static @Nullable Object key(StreamType type, List<@Nullable Object> cells) {
        Type key = type.key().orElseThrow();
        try {
            return key.nullable() && cells.stream().allMatch(Objects::isNull)
                    ? null
                    : Values.canonical(key, type.keySpreads() ? cells : cells.get(0));
        } catch (BadValue e) {
            throw e.as(Code.BAD_VALUE)
                    .withHelp(
                            key.nullable()
                                    ? "Fill the key's columns, or leave them all empty."
                                    : "Fill the key's columns.")
                    .error();
        }
    }

    /** Adds up the entries' hashes. */
    public static final class Hash implements Entries {
        private final Type entry;
        private BigInteger sum = BigInteger.ZERO;

        public Hash(StreamType type) {
            entry = type.keyed() ? type.whole().element() : type.value();
        }

        @Override
        public void add(@Nullable Object value) {
            sum = sum.add(new BigInteger(
                    1, Sha256.digest().digest(ValueJson.text(entry, value).getBytes(UTF_8))));
        }

        public String value() {
            return sum.toString(16);
        }
    }

    /** Writes the entries, and refuses a repeated key. */
    public static Written write(StreamType type, Source source, DuckDb engine, Path folder) {
        Layout layout = Layout.computed(type);
        try (RowFile file = new RowFile(
                engine, layout.fields(), Files.createDirectories(folder).resolve("value.parquet"))) {
            source.read(entry -> file.add(
                    type.keyed()
                            ? Stream.concat(
                                            Values.parts(entry).stream().limit(1),
                                            Values.parts(Values.parts(entry).get(1)).stream())
                                    .toList()
                            : type.compound() ? Values.parts(entry) : Values.tuple(entry)));
            Written written = file.finish();
            Sql sql = new Sql(engine.dialect());
            layout.key(sql).stream()
                    .flatMap(key -> engine
                            .query(Sql.fill(
                                    "SELECT $0 FROM $1 GROUP BY $2 HAVING count(*) > 1 ORDER BY $2 LIMIT 1",
                                    new TextSql(sql).json(key),
                                    DuckDb.parquet(written.files()),
                                    key))
                            .stream())
                    .findFirst()
                    .ifPresent(row -> {
                        throw Code.DUPLICATE_KEY
                                .because("The key " + row.get(0) + " occurs twice.")
                                .withHelp("Remove one of the two entries.")
                                .error();
                    });
            return written;
        } catch (IOException e) {
            throw EdkException.io("store the value", e);
        }
    }
}
