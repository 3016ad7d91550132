package dev.edk.internal.describe;

import dev.edk.diagnostic.Location;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * What is said of a value, by its author or else by EDK, and of its fields if it is a struct. The text is empty if nothing is. {@code at} is
 * the source or the step that it comes from.
 */
public record ColumnDescription(String text, boolean written, Location at, Map<String, ColumnDescription> fields) {
    static final ColumnDescription NONE = generated("", Location.UNKNOWN);

    private static final int FEWEST_CHARACTERS = 10;
    private static final Pattern PLACEHOLDER = Pattern.compile(
            "(?is)\\p{Punct}*(tbd|todo|fixme|n/a|none|null|value|column|unknown|placeholder|description|description here|no description"
                    + "|not applicable|not available|to be (determined|defined|done|decided)|(tbd|todo|fixme) ?:.*|lorem ipsum.*)\\p{Punct}*");

    static ColumnDescription generated(String text, Location at) {
        return new ColumnDescription(text, false, at, Map.of());
    }

    static ColumnDescription struct(Map<String, ColumnDescription> fields, Location at) {
        return new ColumnDescription("", false, at, fields);
    }

    ColumnDescription writtenAs(String other, Location place) {
        return new ColumnDescription(other.strip(), true, place, fields);
    }

    ColumnDescription field(String name) {
        return fields.getOrDefault(name, generated("", at));
    }

    /** Whether it is missing, under ten characters, or a placeholder. */
    boolean weak() {
        return text.codePointCount(0, text.length()) < FEWEST_CHARACTERS
                || PLACEHOLDER.matcher(text).matches();
    }
}
