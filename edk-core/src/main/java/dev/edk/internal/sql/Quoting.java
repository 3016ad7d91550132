package dev.edk.internal.sql;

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

    /**
     * The text literal that makes DuckDB read this one file, although it takes every path for a glob. Its globs split at each
     * backslash, so none matches a name that has one; but it opens a glob without matches as a plain path.
     */
    public String path(Path path) {
        String absolute = path.toAbsolutePath().toString();
        boolean plain =
                absolute.contains("\\") && !path.getFileSystem().getSeparator().equals("\\");
        return text(plain ? absolute : absolute.replaceAll("[*?\\[]", "[$0]"));
    }
}
