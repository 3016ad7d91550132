package dev.edk.codegen.inference;

import dev.edk.diagnostic.EdkException;
import dev.edk.engine.Settings;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.duckdb.EmbeddedEngine;
import dev.edk.internal.format.parquet.ParquetColumn;
import dev.edk.internal.format.parquet.ParquetColumn.Part;
import dev.edk.internal.format.parquet.ParquetFlaw;
import dev.edk.internal.format.parquet.ParquetSchema;
import dev.edk.internal.text.Text;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The row type of a Parquet file. Its schema decides every type. Most writers call every column optional, so a part is nullable only
 * if the file holds a null there.
 */
public final class ParquetInference {
    private final DuckDb engine;
    private final String table;
    private final List<String> notes = new ArrayList<>();

    private ParquetInference(DuckDb engine, String table) {
        this.engine = engine;
        this.table = table;
    }

    public static SchemaInference of(Path file) {
        try (DuckDb engine = EmbeddedEngine.cold(Settings.defaults()).connect()) {
            ParquetSchema schema = ParquetSchema.of(engine, file, file.toString());
            ParquetInference inference = new ParquetInference(engine, schema.table(file));
            List<Part> columns = IntStream.range(0, schema.columns().size())
                    .mapToObj(i ->
                            new Part(schema.columns().get(i), ParquetSchema.reference(i), UnaryOperator.identity()))
                    .toList();
            return new SchemaInference(inference.struct(columns, ""), inference.notes);
        } catch (EdkException e) {
            throw ParquetSchema.damaged(e, file.toString());
        }
    }

    private Type struct(List<Part> parts, String prefix) {
        List<Field> fields = new ArrayList<>();
        for (Part part : parts) {
            String name = part.column().name();
            type(part, prefix + name).ifPresent(type -> fields.add(new Field(name, type)));
        }
        return SchemaInference.struct(fields);
    }

    /** The parts of a part, with conditions that reach from the row. */
    private static List<Part> inner(Part outer) {
        return outer.column().partsOf(outer.value()).stream()
                .map(part -> new Part(
                        part.column(),
                        part.value(),
                        condition -> outer.anywhere().apply(part.anywhere().apply(condition))))
                .toList();
    }

    /** Empty for what no type holds, which a note then names. */
    private Optional<Type> type(Part part, String path) {
        List<Part> parts = inner(part);
        Optional<Type> type =
                switch (part.column().shape()) {
                    case SCALAR -> scalar(part, path);
                    case LIST -> type(parts.get(0), path).map(Type::array);
                    case MAP -> {
                        List<Part> pair = inner(parts.get(0));
                        yield type(pair.get(0), path)
                                .flatMap(key -> type(pair.get(1), path).map(value -> Type.dict(key, value)));
                    }
                    case STRUCT -> Optional.of(struct(parts, path + "."));
                };
        return type.map(found -> found.orNullIf(part.column().untyped() || occurs(part, part.value() + " IS NULL")));
    }

    private Optional<Type> scalar(Part part, String path) {
        String name = Text.quote(path);
        if (part.column().is(ParquetColumn.WIDE_DECIMAL)) {
            notes.add(name + " is left out: a decimal of more than 38 digits cannot be read exactly.");
            return Optional.empty();
        }
        if (part.column().is("VARIANT")
                || part.column().engineType().startsWith("GEOMETRY")
                || has(part, ParquetFlaw.NOT_TEXT)) {
            notes.add(name + " is left out: it holds binary data, which no type does.");
            return Optional.empty();
        }
        if (has(part, ParquetFlaw.OUT_OF_RANGE)) {
            notes.add(name + " is a String: it has dates outside the years 1 to 9999.");
            return Optional.of(Type.STRING);
        }
        return Optional.of(part.column().scalarType().orElse(Type.STRING));
    }

    private boolean has(Part part, ParquetFlaw flaw) {
        return flaw.condition(part.column(), false, part.value())
                .filter(condition -> occurs(part, condition))
                .isPresent();
    }

    private boolean occurs(Part part, String condition) {
        return !engine.query(
                        "SELECT '' FROM " + table + " WHERE " + part.anywhere().apply(condition) + " LIMIT 1")
                .isEmpty();
    }
}
