package dev.edk.internal.format.parquet;

import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.duckdb.Cursor;
import dev.edk.internal.format.intake.Loaded;
import dev.edk.internal.format.intake.Reading;
import dev.edk.internal.format.json.JsonReading;
import dev.edk.internal.format.spelling.Spellings;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.value.JsonValueReader;
import dev.edk.internal.value.ValueJson;
import dev.edk.type.Field;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Reads a Parquet file: by the engine where it converts each column exactly, and else value by value. A message's line is the row,
 * from 1.
 */
public record ParquetReading(Reading reading, Partitions partitions) {

    public Loaded load() throws IOException {
        ParquetSchema schema = ParquetSchema.of(reading.engine(), reading.file(), reading.shown());
        if (reading.options().zone().isPresent()) {
            schema = new ParquetSchema(
                    schema.columns().stream().map(ParquetColumn::withLocalTimes).toList(), schema.julian());
        }
        return load(schema, schema.table(reading.file()));
    }

    /** Reads some of the file's rows, which {@code table} gives in their order, under the names of a schema. */
    public Loaded load(ParquetSchema schema, String table) throws IOException {
        Sql sql = new Sql(reading.engine().dialect());
        List<String> converted = new ArrayList<>();
        List<String> json = new ArrayList<>();
        try {
            List<String> names = schema.locate(reading.headers(), partitions.names());
            for (int i = 0; i < names.size(); i++) {
                Field field = reading.row().fields().get(i);
                if (partitions.names().contains(names.get(i))) {
                    Object constant = partitions.value(
                            names.get(i), field.type(), reading.options().zoneId());
                    converted.add(sql.literal(field.type(), constant));
                    json.add(sql.text(ValueJson.text(field.type(), constant)));
                } else {
                    ParquetValue value = ParquetValue.of(
                            schema, names.get(i), field, reading.options().headers());
                    value.converted(sql)
                            .filter(exact ->
                                    reading.options().zoneId().normalized().equals(ZoneOffset.UTC)
                                            || !value.needsZone())
                            .ifPresent(exact -> converted.add(Sql.when(
                                    Sql.chain("OR", value.unusual()), sql.of(Idiom.FAIL, "'unusual'"), exact)));
                    json.add(value.json());
                }
            }
        } catch (EdkException e) {
            throw e.at(new Location(reading.shown(), 0));
        }
        Optional<Loaded> quick = converted.size() == json.size()
                        && reading.options().nullMarkers().isEmpty()
                ? reading.byEngine(converted, table)
                : Optional.empty();
        return quick.isPresent()
                ? quick.get()
                : valueByValue("SELECT " + ParquetValue.object(reading.headers(), json) + " FROM " + table);
    }

    private Loaded valueByValue(String query) throws IOException {
        Spellings spellings = new Spellings(reading.options());
        JsonValueReader.Scalars scalars = (type, text) -> {
            ParquetFlaw.refuse(text);
            // A word is no number or date in any spelling, and Spellings says how to read it as null.
            return reading.options().dateFormat().isPresent() || text.chars().noneMatch(Character::isDigit)
                    ? spellings.parse(type, text)
                    : Spellings.standard(type, text, reading.options().zoneId());
        };
        return JsonReading.convert(reading, scalars, List.of(), rows -> {
            try (Cursor cursor = reading.engine().open(query)) {
                for (long row = 1; cursor.next(); row++) {
                    rows.row(row, cursor.text(0));
                }
            } catch (EdkException e) {
                throw ParquetSchema.damaged(e, reading.shown());
            }
        });
    }
}
