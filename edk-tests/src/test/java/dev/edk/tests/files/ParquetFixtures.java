package dev.edk.tests.files;

import dev.edk.tests.Sandbox;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** The files that parquet/make.py wrote with pyarrow, pandas and polars. */
public final class ParquetFixtures {
    private ParquetFixtures() {}

    /** Puts one in a folder of its name, as a.parquet. */
    public static Path bring(Sandbox box, String name) {
        try (InputStream in = ParquetFixtures.class.getResourceAsStream("/parquet/" + name + ".parquet")) {
            return box.write(name + "/a.parquet", in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
