package dev.edk.internal.table;

import dev.edk.internal.store.StoredObject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * A Parquet file of a snapshot. {@code origin} is its path within the table, and {@code stamp} tells it from any other file that had
 * that path. {@code partition} has, by column, the text of the values that all its rows share, and is empty for null.
 */
public record TableFile(
        String origin,
        StoredObject object,
        String stamp,
        Map<String, Optional<String>> partition,
        List<Deletes> deletes) {
    /** Some of its rows that no longer count. */
    public sealed interface Deletes {
        /** Equal for equal deletes. */
        String id();
    }

    /** A deletion vector, which hands each of its positions to a consumer. */
    public record Vector(String id, Consumer<LongConsumer> positions) implements Deletes {}

    /** A Parquet file of {@code file_path} and {@code pos}, in which the data file is spelt as {@code path}. */
    public record Positions(StoredObject object, String path) implements Deletes {
        @Override
        public String id() {
            return object.fingerprint();
        }
    }

    /** A Parquet file of the values of deleted rows. A key within a struct is that struct with no other field. */
    public record Equalities(StoredObject object, List<SchemaColumn> keys) implements Deletes {
        @Override
        public String id() {
            return object.fingerprint();
        }
    }
}
