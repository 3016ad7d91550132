package dev.edk.diagnostic;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A line in an author's source file or in a data file. Line 0 stands for the whole file. For a line in a helper method, {@code callers}
 * has the calls that led to it, the nearest first.
 */
public record Location(String file, long line, List<Location> callers) {
    public static final Location UNKNOWN = new Location("", 0);
    private static final String CALLED_FROM = ", called from ";

    public Location {
        callers = List.copyOf(callers);
    }

    public Location(String file, long line) {
        this(file, line, List.of());
    }

    /** Reads {@link #withCallers}. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Location parse(String text) {
        List<Location> lines = Stream.of(text.split("(?<=:\\d{1,18})" + CALLED_FROM, -1))
                .map(Location::parseLine)
                .toList();
        return new Location(lines.get(0).file, lines.get(0).line, lines.subList(1, lines.size()));
    }

    private static Location parseLine(String text) {
        Matcher parts = Pattern.compile("(.*):(\\d{1,18})", Pattern.DOTALL).matcher(text);
        return parts.matches() ? new Location(parts.group(1), Long.parseLong(parts.group(2))) : new Location(text, 0);
    }

    public boolean known() {
        return !file.isEmpty();
    }

    /** As in "Prices.java:12, called from Shop.java:30". */
    @JsonValue
    public String withCallers() {
        return this + callers.stream().map(caller -> CALLED_FROM + caller).collect(Collectors.joining());
    }

    /** A line is the same whoever called it, so a helper that defines a stream gives the same stream each time. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Location that && file.equals(that.file) && line == that.line;
    }

    @Override
    public int hashCode() {
        return Objects.hash(file, line);
    }

    /** The file and the line alone. */
    @Override
    public String toString() {
        return line == 0 ? file : file + ":" + line;
    }
}
