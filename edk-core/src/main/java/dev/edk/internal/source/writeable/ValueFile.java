package dev.edk.internal.source.writeable;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.graph.FileFormat;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.duckdb.DuplicateKey;
import dev.edk.internal.duckdb.RowFile;
import dev.edk.internal.engine.Table;
import dev.edk.internal.engine.Written;
import dev.edk.internal.format.FileFormats;
import dev.edk.internal.format.Forms;
import dev.edk.internal.format.intake.Loaded;
import dev.edk.internal.format.intake.Reading;
import dev.edk.internal.format.json.JsonReading;
import dev.edk.internal.format.text.Form;
import dev.edk.internal.format.text.ImmutableReadOptions;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.format.text.TextFile;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.BadValue;
import dev.edk.internal.value.Constant;
import dev.edk.internal.value.JsonValueReader;
import dev.edk.internal.value.Lists;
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
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;

/** Takes a new value for a writeable stream to Parquet, in a new folder. It refuses a repeated key. */
public record ValueFile(StreamType type, DuckDb engine, Path folder) {
    /** Takes the entries of a collection as [key, row], or the one value. */
    private interface Entries {
        void add(@Nullable Object entry) throws IOException;
    }

    private static List<?> entries(StreamType type, Constant value) {
        return type.keyed() ? Values.parts(value.value()) : Values.tuple(value.value());
    }

    /** It depends on the value alone, and not on the order of its rows. */
    public static String hash(StreamType type, Constant value) {
        Type entry = type.keyed() ? type.whole().element() : type.value();
        return entries(type, value).stream()
                .map(each -> new BigInteger(
                        1, Sha256.digest().digest(ValueJson.text(entry, each).getBytes(UTF_8))))
                .reduce(BigInteger.ZERO, BigInteger::add)
                .toString(16);
    }

    public Written of(Constant value) {
        return unique(write(entries -> {
            for (Object entry : entries(type, value)) {
                entries.add(entry);
            }
        }));
    }

    /** From JSON as {@code stream get} prints it, or for a collection from any flat format with the key's columns. */
    public Written of(Path file, ReadOptions options) {
        TextFile text = new TextFile(file, file.toString(), Optional.empty());
        boolean flat = type.keyed()
                && text.format().filter(format -> format != FileFormat.JSON).isPresent();
        return unique(
                flat
                        ? flat(options, keyFields(), file)
                        : Forms.apply(
                                engine,
                                write(entries -> json(options.zoneId(), text, entries)),
                                options.forms(),
                                file.toString(),
                                folder.resolve("formed.parquet")));
    }

    private Map<String, Field> keyFields() {
        Map<String, Field> fields = new LinkedHashMap<>();
        type.shownKeyColumns(Map.of()).forEach((name, part) -> fields.put(name, part.field()));
        return fields;
    }

    private void json(ZoneId zone, TextFile file, Entries entries) throws IOException {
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
    private Written flat(ReadOptions options, Map<String, Field> keyColumns, Path file) {
        // As a nullable column, one that JSON lacks is reported as missing, and not as a bad value.
        List<Field> columns = new ArrayList<>();
        keyColumns.forEach((name, key) ->
                columns.add(new Field(name, key.type().orNullIf(type.columns().contains(key)))));
        columns.addAll(type.columns());
        Layout layout = Layout.numbered(Type.struct(columns));
        try {
            scan("written", file, columns, options);
        } catch (EdkException e) {
            Map<String, Field> others = new LinkedHashMap<>(keyColumns);
            Field absent = others.remove(e.diagnostics().get(0).details().get("column"));
            if (e.code() != Code.MISSING_COLUMN
                    || absent == null
                    || !type.columns().contains(absent)) {
                throw e;
            }
            return flat(options, others, file);
        }
        Sql sql = new Sql(engine.dialect());
        List<Field> parts = Lists.concat(keyColumns.values(), type.columns());
        List<Term> cells = layout.columns(sql).stream().map(sql::oneZero).toList();
        List<Object> values = new ArrayList<>(cells.subList(keyColumns.size(), cells.size()));
        List<Term> keyCells = type.keyColumns().stream()
                // A column that holds a part of the key may allow the nulls that the key does not.
                .map(part -> cells.get(
                        parts.contains(part.field())
                                ? parts.indexOf(part.field())
                                : parts.indexOf(
                                        new Field(part.name(), part.type().orNull()))))
                .toList();
        values.add(0, key(sql, keyCells));
        List<Field> stored = Layout.computed(type).fields();
        List<String> named = IntStream.range(0, values.size())
                .mapToObj(i -> sql.cast(values.get(i), stored.get(i).type()) + " AS "
                        + sql.name(stored.get(i).name()))
                .toList();
        return engine.write("SELECT " + Sql.list(named) + " FROM written", folder);
    }

    /** Names a view of some columns of a file's rows. */
    Loaded scan(String view, Path file, List<Field> columns, ReadOptions options) {
        Map<String, Form> forms = new LinkedHashMap<>(options.forms());
        forms.keySet().retainAll(columns.stream().map(Field::name).toList());
        Reading reading = new Reading(
                engine,
                file,
                file.toString(),
                Optional.empty(),
                Type.struct(columns),
                ImmutableReadOptions.copyOf(options).withForms(forms),
                folder.resolve("columns" + columns.size()));
        Loaded loaded = reading.withoutOptions(
                () -> FileFormats.load(reading),
                help -> "Save the file as UTF-8, with one header that has " + Text.quoteAll(reading.headers())
                        + ", no totals, and values as `edk stream get` prints them, such as 2024-02-01 and 1234.5.");
        engine.scan(
                view,
                new Table(
                        loaded.rows().files(),
                        Layout.numbered(Type.struct(columns)).fields()));
        return loaded;
    }

    /** The key that flat columns amount to. */
    private String key(Sql sql, List<Term> cells) {
        Type key = type.key().orElseThrow();
        if (cells.isEmpty()) {
            return Table.POSITION;
        }
        String absent = key.nullable()
                ? Sql.chain("AND", cells.stream().map(cell -> cell + " IS NULL").toList())
                : "false";
        for (int i = 0; i < cells.size(); i++) {
            Type part = type.keySpreads() ? key.fields().get(i).type() : key;
            if (!part.nullable()
                    && cells.get(i).type().nullable()
                    && !engine.query(Sql.fill(
                                    "SELECT '' FROM written WHERE $0 IS NULL AND NOT $1 LIMIT 1", cells.get(i), absent))
                            .isEmpty()) {
                throw new BadValue("", "is empty, but is part of the key")
                        .in(type.keyColumns().get(i).name())
                        .as(Code.BAD_VALUE)
                        .withHelp(
                                key.nullable()
                                        ? "Fill the key's columns, or leave them all empty."
                                        : "Fill the key's columns.")
                        .error();
            }
        }
        return type.keySpreads()
                ? Sql.when("NOT " + absent, sql.struct(key, cells))
                : cells.get(0).sql();
    }

    /** {@code source} hands over canonical entries. */
    private Written write(IOConsumer<Entries> source) {
        Layout layout = Layout.computed(type);
        try (RowFile file = new RowFile(
                engine, layout.fields(), Files.createDirectories(folder).resolve("value.parquet"))) {
            source.accept(entry -> file.add(
                    type.keyed()
                            ? Stream.concat(
                                            Values.parts(entry).stream().limit(1),
                                            Values.parts(Values.parts(entry).get(1)).stream())
                                    .toList()
                            : type.compound() ? Values.parts(entry) : Values.tuple(entry)));
            return file.finish();
        } catch (IOException e) {
            throw EdkException.io("store the value", e);
        }
    }

    private Written unique(Written written) {
        DuplicateKey.first(engine, DuckDb.parquet(written.files()), Layout.computed(type))
                .ifPresent(duplicate -> {
                    throw Code.DUPLICATE_KEY.error(
                            "The key " + duplicate.json() + " occurs twice.", "Remove one of the two entries.");
                });
        if (!Layout.heldKey(type).isEmpty()
                && engine.count(DuckDb.parquet(written.files()) + " WHERE " + Layout.KEY + " IS DISTINCT FROM "
                                + Layout.keyOfColumns(new Sql(engine.dialect()), type))
                        > 0) {
            throw Code.BAD_VALUE.error(
                    "An entry has another key than its row's "
                            + Text.quoteAll(Layout.heldKey(type).stream()
                                    .map(Field::name)
                                    .toList()) + ".",
                    "Give each row under the key that it holds.");
        }
        return written;
    }
}
