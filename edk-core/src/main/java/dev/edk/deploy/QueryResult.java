package dev.edk.deploy;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.DataType;
import dev.edk.format.Printer;
import dev.edk.internal.deploy.query.Answer;
import dev.edk.internal.deploy.read.Wording;
import dev.edk.internal.format.export.StreamRows;
import dev.edk.internal.value.JsonValueReader;
import dev.edk.internal.value.Values;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.CopyOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows that a query gave, in its order. They lie in a temporary file until this is closed, and may be read many times. */
public final class QueryResult implements AutoCloseable {
    private static final String NAME = "The query's result";

    private final Answer answer;

    QueryResult(Answer answer) {
        this.answer = answer;
    }

    /** Each is nullable. A sum of integers is a Decimal of 38 digits, and a type that EDK lacks is a String. */
    public List<Field> columns() {
        return answer.columns();
    }

    public long rows() {
        return answer.rows();
    }

    /** What there is to say of the streams that it read, such as that one is stale. */
    public List<Diagnostic> warnings() {
        return answer.warnings();
    }

    /** Writes the rows as text. JSON is an array of flat objects. */
    public Printer.Printed print(Printer format, Writer out) throws IOException {
        return answer.print(format, out);
    }

    /**
     * Writes the rows to a file atomically, in the format of its extension. A file that exists is replaced only with
     * {@link StandardCopyOption#REPLACE_EXISTING}.
     */
    public Printer.Printed materialize(Path file, Printer csv, CopyOption... options) {
        return new Wording(answer.reader().settings()).of(() -> answer.materialize(file, csv, options));
    }

    /** The rows as records, which may leave columns out. */
    public <T> Stream<T> read(DataType<?, T> type) {
        Records.requireColumns(NAME, type, columns());
        return values(type.type()).map(value -> Records.decoding(NAME, () -> type.decode(value)));
    }

    /** Each row as a list of its values, with each struct or array as a list too. */
    public Stream<List<?>> values() {
        return values(Type.struct(columns())).map(Values::parts);
    }

    private Stream<@Nullable Object> values(Type row) {
        StreamRows rows = answer.open();
        return Records.parsed(answer.reader(), NAME, new JsonValueReader(row), rows::objects, rows.engine()::close);
    }

    @Override
    public void close() {
        answer.close();
    }
}
