package dev.edk.cli.command;

import dev.edk.engine.Settings;
import java.time.Duration;
import picocli.CommandLine.Option;

/** How long a writer waits for another. */
final class LockOption {
    @Option(
            names = "--lock-timeout",
            paramLabel = "TIME",
            converter = TimeConverter.class,
            description = "How long to wait for another writer, as in 0, 90s or 5m. Default: 30s.")
    Duration timeout = Settings.defaults().lockTimeout();
}
