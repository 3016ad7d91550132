package dev.edk.internal.database;

import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The URL of an SQLite or H2 database in a file, whose driver would start a relative path at the working directory and make what is missing. */
record EmbeddedUrl(boolean sqlite, Path path, String options) {
    private static final Pattern SQLITE = Pattern.compile("jdbc:sqlite:(?!:|file:)([^?]+)(.*)");
    private static final Pattern H2 = Pattern.compile("jdbc:h2:(?:file:)?+(?!~|\\w{2,}:)([^;]+)(.*)");

    /** Empty for any other URL. */
    static Optional<EmbeddedUrl> of(String url, Path base) {
        return Stream.of(SQLITE, H2)
                .map(form -> form.matcher(url))
                .filter(Matcher::matches)
                .map(parts -> new EmbeddedUrl(
                        url.startsWith("jdbc:sqlite:"),
                        base.resolve(parts.group(1)).toAbsolutePath().normalize(),
                        parts.group(2)))
                .findFirst();
    }

    Path file() {
        return sqlite ? path : Path.of(path + ".mv.db");
    }

    String absolute() {
        return (sqlite ? "jdbc:sqlite:" : "jdbc:h2:file:") + path + options;
    }

    /** Of an empty database with the same options, which leaves no file. */
    String inMemory() {
        return (sqlite ? "jdbc:sqlite::memory:" : "jdbc:h2:mem:") + options;
    }
}
