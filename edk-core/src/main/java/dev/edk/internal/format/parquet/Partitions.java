package dev.edk.internal.format.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.internal.format.spelling.Spellings;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.value.BadValue;
import dev.edk.internal.value.Values;
import dev.edk.type.Type;
import java.net.URLDecoder;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The columns that a file's path gives in Hive's way, as in {@code year=2024/region=a%2Fb/}. */
public record Partitions(Map<String, Level> levels) {
    /** The name of the folder of nulls. */
    public static final String NULL = "__HIVE_DEFAULT_PARTITION__";

    private static final Pattern LEVEL = Pattern.compile("([^/=]+)=([^/]*)/");

    /** One character, escaped as the bytes of UTF-8. */
    private static final Pattern ESCAPE = Pattern.compile("(?i)%[0-9a-f]{2}(%[89ab][0-9a-f])*");

    /** The day, hours and minutes, seconds, and the offset's hours and minutes, of a time that is known to be valid. */
    private static final String TIME = "^(.{10}).?([0-9:]{5})?(:[0-9.]+)? ?([+-][0-9]{2})?:?([0-9]{2})?";

    /** A folder's name, with its escapes. */
    public record Level(String key, String value) {}

    /** From a path within a folder, with slashes. */
    public static Partitions of(String path) {
        Map<String, Level> levels = new LinkedHashMap<>();
        for (Matcher level = LEVEL.matcher(path); level.find(); ) {
            levels.putIfAbsent(unescaped(level.group(1)), new Level(level.group(1), level.group(2)));
        }
        return new Partitions(levels);
    }

    /** From the text of values that a table's log gives, which is empty for null. */
    public static Partitions ofValues(Map<String, Optional<String>> values) {
        Map<String, Level> levels = new LinkedHashMap<>();
        values.forEach((name, value) -> {
            Optional<String> escaped =
                    value.map(text -> text.replace("%", "%25").replace("_", "%5F"));
            levels.put(name, new Level(name, escaped.orElse(NULL)));
        });
        return new Partitions(levels);
    }

    /** What is no escape stays as it is. */
    public static String unescaped(String text) {
        return ESCAPE.matcher(text)
                .replaceAll(escape -> Matcher.quoteReplacement(URLDecoder.decode(escape.group(), UTF_8)));
    }

    public Set<String> names() {
        return levels.keySet();
    }

    Level level(String name) {
        return requireNonNull(levels.get(name));
    }

    /** Reads a value as strictly as one in a file. */
    @Nullable
    public Object value(String name, Type type, ZoneId zone) {
        String text = level(name).value();
        try {
            return text.equals(NULL) ? Values.canonical(type, null) : Spellings.standard(type, unescaped(text), zone);
        } catch (BadValue e) {
            throw e.in(name).as(Code.BAD_VALUE).error();
        }
    }

    /**
     * The SQL that gives {@link #value} from the path, for these files. No part of it can fail, as a general decoder or a cast can,
     * because DuckDB skips no files by such an expression.
     */
    public static String sql(Sql sql, String path, String name, Type type, List<Partitions> files) {
        String key = Pattern.quote(files.get(0).level(name).key());
        String text = Sql.fill(
                "nullif($0, '$1')", sql.of(Idiom.PATH_EXTRACT, path, sql.text("(?:^|/)" + key + "=([^/]*)/"), 1), NULL);
        for (String escape : files.stream()
                .flatMap(file -> ESCAPE.matcher(file.level(name).value()).results())
                .map(MatchResult::group)
                .distinct()
                .sorted(Comparator.comparing((String each) -> each.startsWith("%25"))
                        .thenComparing(each -> -each.length()))
                .toList()) {
            text = Sql.fill("replace($0, $1, $2)", text, sql.text(escape), sql.text(unescaped(escape)));
        }
        // Engines differ on the rarer spellings of these, such as 2020.0 or a time without seconds.
        return sql.tryCast(
                switch (type.kind()) {
                    case INTEGER -> "split_part(" + text + ", '.', 1)";
                    case DATE -> "left(" + text + ", 10)";
                    case DATE_TIME -> fullTime(sql, text);
                    default -> text;
                },
                type);
    }

    /** A time with its seconds and its offset spelt out. */
    private static String fullTime(Sql sql, String text) {
        List<String> before = List.of("", " ", "", "", ":");
        List<String> defaults = List.of("", "00:00", ":00", "+00", "00");
        StringBuilder parts = new StringBuilder();
        for (int i = 0; i < defaults.size(); i++) {
            parts.append(Sql.fill(
                    "$0'$1' || coalesce(nullif($2, ''), '$3')",
                    i == 0 ? "" : " || ",
                    before.get(i),
                    sql.of(Idiom.PATH_EXTRACT, text, sql.text(TIME), i + 1),
                    defaults.get(i)));
        }
        return "(" + parts + ")";
    }
}
