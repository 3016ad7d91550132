package dev.edk.internal.duckdb;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.engine.Written;
import dev.edk.internal.sql.Quoting;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Stored;
import dev.edk.internal.value.ValueJson;
import dev.edk.type.Field;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.io.output.CountingOutputStream;

/** Takes rows from Java to a Parquet file in their order, through a scratch file, so that none stays on the heap. */
public final class RowFile implements AutoCloseable {
    private final DuckDb engine;
    private final List<Field> fields;
    private final Path target;
    private final Path scratch;
    private final JsonGenerator out;
    private final CountingOutputStream bytes;
    private long longest;
    private long rows;

    public RowFile(DuckDb engine, List<Field> fields, Path target) throws IOException {
        this.engine = engine;
        this.fields = fields;
        this.target = target;
        scratch = target.resolveSibling(target.getFileName() + ".jsonl");
        bytes = new CountingOutputStream(Files.newOutputStream(scratch));
        out = ValueJson.FACTORY.createGenerator(bytes).setRootValueSeparator(null);
    }

    /** Takes a canonical value for each field. */
    public void add(List<?> values) {
        engine.checkCancelled();
        long before = bytes.getByteCount() + out.getOutputBuffered();
        try {
            out.writeStartObject();
            for (int i = 0; i < fields.size(); i++) {
                out.writeFieldName(Integer.toString(i));
                Stored.write(out, fields.get(i).type(), values.get(i));
            }
            out.writeEndObject();
            out.writeRaw('\n');
        } catch (IOException e) { // The caller is reading too, and would blame its input.
            throw EdkException.io("write to " + scratch.getParent(), e);
        }
        longest = Math.max(longest, bytes.getByteCount() + out.getOutputBuffered() - before);
        rows++;
    }

    /** Writes the Parquet file. */
    public Written finish() throws IOException {
        engine.copy(query(), target);
        return new Written(List.of(target), rows);
    }

    /** In place of that file, the query of the rows. It can be run until this is closed. */
    public String query() throws IOException {
        out.close();
        Sql sql = new Sql(engine.dialect());
        String columns = Sql.list(IntStream.range(0, fields.size())
                .mapToObj(i -> "'" + i + "': " + sql.text(sql.type(fields.get(i).type())))
                .toList());
        String select = Sql.list(IntStream.range(0, fields.size())
                .mapToObj(i -> "\"" + i + "\" AS " + sql.name(fields.get(i).name()))
                .toList());
        return Sql.fill(
                "SELECT $0 FROM read_json($1, format = 'newline_delimited', columns = {$2}, hive_partitioning = false, maximum_object_size = $3)",
                select,
                Quoting.STANDARD.path(scratch),
                columns,
                Math.max(1 << 20, 2 * longest));
    }

    @Override
    public void close() throws IOException {
        try {
            out.close();
        } finally {
            Files.deleteIfExists(scratch);
        }
    }
}
