package dev.edk.deploy;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.DataType;
import dev.edk.format.Printer;
import dev.edk.type.Field;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.CopyOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;

/** The rows that a query gave, in its order. They lie in a temporary file until this is closed, and may be read many times. */
public interface QueryResult extends AutoCloseable {
    /** Each is nullable. A sum of integers is a Decimal of 38 digits, and a type that EDK lacks is a String. */
    List<Field> columns();

    long rows();

    /** What there is to say of the streams that it read, such as that one is stale. */
    List<Diagnostic> warnings();

    /** Writes the rows as text. JSON is an array of flat objects. */
    Printer.Printed print(Printer format, Writer out) throws IOException;

    /**
     * Writes the rows to a file atomically, in the format of its extension. A file that exists is replaced only with
     * {@link StandardCopyOption#REPLACE_EXISTING}.
     */
    Printer.Printed materialize(Path file, Printer csv, CopyOption... options);

    /** The rows as records, which may leave columns out. */
    <T> Stream<T> read(DataType<?, T> type);

    /** Each row as a list of its values, with each struct or array as a list too. */
    Stream<List<?>> values();

    @Override
    void close();
}
