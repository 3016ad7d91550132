package dev.edk.diagnostic;

import java.util.Locale;

/** How serious a check's message is. */
public enum Level {
    ERROR(Code.CHECK_FAILED),
    WARNING(Code.CHECK_WARNED),
    LOG(Code.LOGGED);

    private final Code code;

    Level(Code code) {
        this.code = code;
    }

    public Code code() {
        return code;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
