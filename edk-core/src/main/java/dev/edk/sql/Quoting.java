package dev.edk.sql;

import java.nio.file.Path;

/** Every way in which a user's text enters SQL. */
public enum Quoting {
    /** Double quotes for names, and no escapes in text but the doubled quote. */
    STANDARD,
    /** Backticks for names, and backslash escapes in text. */
    BACKSLASH;

    public String name(String name) {
        return this == STANDARD ? '"' + name.replace("\"", "\"\"") + '"' : '`' + name.replace("`", "``") + '`';
    }

    public String text(String text) {
        if (this == BACKSLASH) {
            return "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("\0", "\\u0000") + "'";
        }
        String quoted = "'" + text.replace("'", "''") + "'";
        return text.indexOf('\0') < 0 ? quoted : "(" + quoted.replace("\0", "' || chr(0) || '") + ")";
    }

    /** A glob that matches this one path: engines read every path as a pattern. */
    public String glob(Path path) {
        String absolute = path.toAbsolutePath().toString();
        return this == STANDARD
                ? absolute.replaceAll("[*?\\[]", "[$0]")
                : absolute.replaceAll("[*?\\[\\]{}\\\\]", "\\\\$0");
    }

    /** The text literal of {@link #glob}. */
    public String path(Path path) {
        return text(glob(path));
    }
}
