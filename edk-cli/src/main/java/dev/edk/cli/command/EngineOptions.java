package dev.edk.cli.command;

import dev.edk.diagnostic.Code;
import dev.edk.engine.ImmutableSettings;
import dev.edk.engine.Settings;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What the embedded engine may use, and the profile. */
final class EngineOptions {
    @Option(
            names = "--memory-limit",
            paramLabel = "SIZE",
            converter = Size.class,
            description = "Memory for the embedded engine, as in 2GB, past which it spills to disk.")
    @Nullable
    Long memoryLimit;

    @Option(names = "--threads", paramLabel = "N", description = "Threads for the engine. Default: one for each core.")
    @Nullable
    Integer threads;

    @Mixin
    ProfileOption profile;

    static final class Size implements CommandLine.ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            Matcher parts = Pattern.compile("(?i)([0-9]{1,6}(?:\\.[0-9]+)?) ?([MGT])(i?)B?")
                    .matcher(text);
            if (!parts.matches() || Double.parseDouble(parts.group(1)) == 0) {
                throw new CommandLine.TypeConversionException("'" + text + "' is not a size such as 500MB or 2GB");
            }
            int base = parts.group(3).isEmpty() ? 1000 : 1024;
            int power = 2 + "MGT".indexOf(parts.group(2).toUpperCase(Locale.ROOT));
            return (long) (Double.parseDouble(parts.group(1)) * Math.pow(base, power));
        }
    }

    ImmutableSettings settings() {
        if (threads != null && threads < 1) {
            throw Code.INVALID_USAGE.error("--threads must be at least 1.");
        }
        return Settings.defaults()
                .withCommandLine(true)
                .withProfile(profile.read())
                .withMemoryLimit(LeafCommand.optional(memoryLimit))
                .withThreads(threads == null ? OptionalInt.empty() : OptionalInt.of(threads));
    }
}
