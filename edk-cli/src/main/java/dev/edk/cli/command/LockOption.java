package dev.edk.cli.command;

import dev.edk.dsl.Variables;
import dev.edk.engine.Settings;
import java.time.DateTimeException;
import java.time.Duration;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** How long a writer waits for another. */
final class LockOption {
    @Option(
            names = "--lock-timeout",
            paramLabel = "TIME",
            converter = Wait.class,
            description = "How long to wait for another writer, as in 0, 90s or 5m. Default: 30s.")
    Duration timeout = Settings.defaults().lockTimeout();

    static final class Wait implements CommandLine.ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            try {
                return Variables.parseDuration(text.matches("[0-9]+") ? text + "s" : text);
            } catch (DateTimeException e) {
                throw new CommandLine.TypeConversionException("'" + text + "' is not a time such as 30s or 5m");
            }
        }
    }
}
