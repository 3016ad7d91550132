package dev.edk.internal.format;

import static java.util.Objects.requireNonNull;

import dev.edk.graph.FileFormat;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.engine.Table;
import dev.edk.internal.engine.Written;
import dev.edk.internal.format.intake.Reading;
import dev.edk.internal.format.intake.RowCollector;
import dev.edk.internal.sql.Quoting;
import dev.edk.internal.sql.Sql;
import dev.edk.type.Field;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;

/** Reads a file again, to tell on which line each of its rows starts. A workbook's lines are its rows, and Parquet has none. */
public record LineNumbers(Reading reading) {

    /** Names a view of the file's rows as a scan gives them, with {@link RowCollector#LINE}. */
    public void define(String view) {
        DuckDb engine = reading.engine();
        List<Field> fields = reading.fields();
        FileFormat format = reading.format();
        if (format != FileFormat.XLSX && format != FileFormat.JSON) {
            Written rows = FileFormats.load(reading).rows();
            int header = format == FileFormat.CSV && reading.options().header() ? 1 : 0;
            // With a line for each row and none to spare, no slow reading need count them.
            boolean plain = format != FileFormat.PARQUET && lines() == rows.rows() + header;
            if (plain || format == FileFormat.PARQUET) {
                engine.scan(view + "_rows", new Table(rows.files(), fields));
                engine.define(
                        view,
                        Sql.fill(
                                "SELECT *, CAST($0 AS BIGINT) AS $1 FROM $2_rows",
                                plain ? Table.POSITION + " + " + (header + 1) : "NULL",
                                Quoting.STANDARD.name(RowCollector.LINE.name()),
                                view));
                return;
            }
        }
        Written numbered = FileFormats.load(reading.withLines()).rows();
        List<Field> withLine =
                Stream.concat(fields.stream(), Stream.of(RowCollector.LINE)).toList();
        engine.scan(view, new Table(numbered.files(), withLine));
    }

    private long lines() {
        try (BufferedReader text = reading.text().lines()) {
            return text.lines().count();
        } catch (IOException e) {
            throw reading.text().explain(e);
        } catch (UncheckedIOException e) {
            throw reading.text().explain(requireNonNull(e.getCause()));
        }
    }
}
