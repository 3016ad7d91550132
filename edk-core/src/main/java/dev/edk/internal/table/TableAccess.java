package dev.edk.internal.table;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.connector.Connectors;
import dev.edk.internal.store.Address;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table, where its location starts if that is relative, and the environment that holds its catalog's secrets. */
public record TableAccess(TableName table, Path base, Function<String, @Nullable String> environment) {
    /** The current snapshot, unless an id or a tag or a branch is given. */
    public TableSnapshot read(Optional<Long> snapshot, Optional<String> ref) {
        return Connectors.load(TableReader.class, table.format().method()).read(this, snapshot, ref);
    }

    /** Empty for one that is blank. */
    public Optional<String> variable(String name) {
        return Optional.ofNullable(environment.apply(name)).map(String::strip).filter(value -> !value.isEmpty());
    }

    /** Only for a table without a catalog. */
    public Address location() {
        return table.location(base).orElseThrow();
    }

    /** A problem with the table. The words follow its name. */
    public Diagnostic problem(Code code, String words) {
        return code.because("The " + table + " " + words);
    }

    /** {@code feature} completes "it uses". */
    public EdkException unsupported(String feature, String help) {
        return problem(Code.UNSUPPORTED_TABLE, "uses " + feature + ", which EDK does not support.")
                .withHelp(help)
                .error();
    }

    /** What a library has thrown, or the cause of ours that it has wrapped, as an error. */
    public EdkException failure(RuntimeException thrown, Function<String, Diagnostic> described) {
        List<Throwable> causes = Stream.<Throwable>iterate(thrown, Objects::nonNull, Throwable::getCause)
                .toList();
        for (Throwable cause : causes) {
            if (cause instanceof EdkException known) {
                return known;
            }
        }
        Throwable root = causes.get(causes.size() - 1);
        String message = Objects.toString(root.getMessage(), root.getClass().getSimpleName());
        String firstLine = message.strip().lines().findFirst().orElse("");
        EdkException error = described.apply(firstLine).error();
        error.initCause(thrown);
        return error;
    }

    /** For a file that a snapshot names and that is not there. */
    public static EdkException gone(String place) {
        return Code.FILE_NOT_FOUND
                .because("A file of the table's snapshot is gone, as after a vacuum or the expiry of snapshots.")
                .withHelp(
                        "Deploy again to read the table as it is now. If that fails too, restore the file or name a snapshot that is whole.")
                .at(new Location(place, 0))
                .error();
    }

    /** For a log or a metadata file that a library cannot make sense of. */
    public Diagnostic unreadable(String words) {
        return problem(Code.BAD_FILE, "cannot be read: " + words)
                .withHelp(
                        "If it is being copied, wait for that. If another program reads it, have that write its rows to a new table. Else restore its files.");
    }
}
