package dev.edk.internal.store;

import java.nio.file.Path;
import java.util.UUID;

/** Where an engine spills. The engine makes the folder only if it needs it, and {@code release} runs once it has stopped. */
public record SpillFolder(Path path, Runnable release) {
    public static SpillFolder within(Path parent) {
        return new SpillFolder(parent.resolve("edk-spill-" + UUID.randomUUID()), () -> {});
    }

    public static SpillFolder temporary() {
        return within(Path.of(System.getProperty("java.io.tmpdir")));
    }
}
