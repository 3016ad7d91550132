package dev.edk.internal.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.EdkException;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.format.intake.Loaded;
import dev.edk.internal.format.intake.Reading;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** Compares a reader on the engine with the reader in Java. */
final class QuickReaders {
    /** One of the two. */
    interface Reader<T> {
        T load() throws IOException;
    }

    private QuickReaders() {}

    /** The rows and the notes, or the failure.  */
    static Object outcome(Reading reading, Reader<Loaded> reader) {
        try {
            Loaded loaded = reader.load();
            Object rows = reading.engine()
                    .query("SELECT t::VARCHAR FROM "
                            + DuckDb.parquet(loaded.rows().files()) + " t");
            Files.delete(reading.target());
            return List.of(rows, loaded.notes());
        } catch (EdkException e) {
            return e.diagnostics();
        } catch (IOException e) {
            return e.getClass();
        }
    }

    /** Whether the quick reader took the file. If so, it must have given what is expected. */
    static boolean agrees(Reading reading, Reader<Optional<Loaded>> quick, Object expected, String description)
            throws IOException {
        Optional<Loaded> loaded = quick.load();
        if (loaded.isPresent()) {
            assertThat(outcome(reading, loaded::get)).as(description).isEqualTo(expected);
        }
        return loaded.isPresent();
    }

    static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
