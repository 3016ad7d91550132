package dev.edk.diagnostic;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A line in an author's source file or in a data file. Line 0 stands for the whole file. */
public record Location(String file, long line) {
    public static final Location UNKNOWN = new Location("", 0);

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Location parse(String text) {
        Matcher parts = Pattern.compile("(.*):(\\d{1,18})", Pattern.DOTALL).matcher(text);
        return parts.matches() ? new Location(parts.group(1), Long.parseLong(parts.group(2))) : new Location(text, 0);
    }

    public boolean known() {
        return !file.isEmpty();
    }

    @JsonValue
    @Override
    public String toString() {
        return line == 0 ? file : file + ":" + line;
    }
}
