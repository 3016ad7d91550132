package dev.edk.cli.command;

import dev.edk.dsl.Variables;
import java.time.DateTimeException;
import java.time.Duration;
import picocli.CommandLine;

/** Reads an option such as 30s or 5m. A bare number is seconds. */
public final class TimeConverter implements CommandLine.ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
        try {
            return Variables.parseDuration(text.matches("[0-9]+") ? text + "s" : text);
        } catch (DateTimeException e) {
            throw new CommandLine.TypeConversionException("'" + text + "' is not a time such as 30s or 5m");
        }
    }
}
