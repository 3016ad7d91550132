package dev.edk.internal.format.text;

import java.util.List;

/** What a column's Java class asks of its values, beyond their type. An enum has {@code names}. */
public record Form(Of of, List<String> names) {
    public enum Of {
        UUID,
        LOCAL_TIME,
        YEAR_MONTH,
        ENUM,
        INT,
        SHORT
    }

    /** Whether two spellings of it may be one value. */
    public boolean hasSpellings() {
        return of == Of.UUID || of == Of.LOCAL_TIME;
    }
}
