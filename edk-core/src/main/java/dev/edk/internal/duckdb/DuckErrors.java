package dev.edk.internal.duckdb;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.diagnostic.FullDisk;
import dev.edk.internal.engine.QueryFailure;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads DuckDB's error messages. */
final class DuckErrors {
    private DuckErrors() {}

    /** A full disk is blamed on the spill folder unless the message names a file. */
    static EdkException translate(Exception cause, Path spill) {
        String message = Stream.<Throwable>iterate(cause, Objects::nonNull, Throwable::getCause)
                .map(Throwable::getMessage)
                .filter(Objects::nonNull)
                .reduce((outer, inner) -> inner)
                .orElse("")
                .replaceFirst("(?s)\\s*(\nLINE \\d+:|\nPossible solutions|\nStack Trace).*", "")
                .replaceFirst("(?s)^.*Attempting to execute an unsuccessful.*?\nError: ", "");
        Matcher file = Pattern.compile("file \\\\?\"([^\"\\\\]+)").matcher(message);
        Optional<Diagnostic> full = FullDisk.in("write to " + (file.find() ? file.group(1) : spill), message);
        if (full.isPresent()) {
            return full.get().error();
        }
        Code code = message.contains("Out of Memory")
                ? Code.OUT_OF_MEMORY
                : message.contains("IO Error") ? Code.IO_FAILURE : Code.ENGINE_FAILURE;
        QueryFailure.Kind kind = code == Code.OUT_OF_MEMORY
                ? QueryFailure.Kind.OUT_OF_MEMORY
                : switch (message.split(" Error: ", 2)[0]) {
                    case "Out of Range", "Conversion", "Invalid Input" -> QueryFailure.Kind.BAD_VALUE;
                    case "Parser", "Binder", "Catalog" -> QueryFailure.Kind.INVALID_QUERY;
                    default -> QueryFailure.Kind.OTHER;
                };
        EdkException error = new QueryFailure(kind, code.because(message));
        error.initCause(cause);
        return error;
    }
}
