package dev.edk.tests;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a sandbox of its own, in a folder whose name engines would take for a pattern or a partition. */
public abstract class Sandboxed {
    protected Sandbox box;

    @BeforeEach
    void openSandbox(@TempDir Path folder) throws IOException {
        box = new Sandbox(Files.createDirectories(folder.resolve("k=z [1] {a} 5%+ o'é")));
    }
}
