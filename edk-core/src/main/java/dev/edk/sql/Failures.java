package dev.edk.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Text;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes the SQL that fails a query, and turns an engine's message back into the diagnostic that it stands for. */
public final class Failures {
    private static final Pattern RAISED = Pattern.compile("EDK<<(\\d+)\\|([^|]*)\\|([^|]*)>>");

    private final List<Diagnostic> sites = new ArrayList<>();
    private final Sql sql;
    private final Care care;

    Failures(Sql sql, Care care) {
        this.sql = sql;
        this.care = care;
    }

    /** Makes a user's text safe within a message that has $0 in it. */
    static String inert(String text) {
        return text.replace('$', '\0');
    }

    /** Puts the detail in a message's $0. */
    public static String complete(String message, String detail) {
        return Arrays.stream(message.split("\\$0", -1))
                .map(piece -> piece.replace('\0', '$'))
                .collect(Collectors.joining(detail));
    }

    /** The problem's message has $0 where the detail goes. */
    String raise(Diagnostic problem, Optional<Term> key, String detail, Type type) {
        if (care == Care.FAST) {
            return sql.cast(sql.of(Idiom.FAIL, sql.text(problem.code().name())), type);
        }
        sites.add(problem);
        // Hexadecimal keeps a user's text apart from the engine's own words around it.
        String message = Sql.fill(
                "concat('EDK<', '<$0|', hex($1), '|', hex(coalesce($2, 'null')), '>>')",
                sites.size() - 1,
                key.map(new TextSql(sql)::json).orElse("''"),
                detail);
        return sql.cast(sql.of(Idiom.FAIL, message), type);
    }

    public Optional<Diagnostic> explain(String engineMessage) {
        Matcher raised = RAISED.matcher(engineMessage);
        while (raised.find()) {
            if (!(raised.group(2) + raised.group(3)).matches("[0-9A-Fa-f]*+")) {
                continue;
            }
            Diagnostic site = sites.get(Integer.parseInt(raised.group(1)));
            String key = decode(raised.group(2));
            String message = complete(site.message(), Text.shorten(decode(raised.group(3)), 200))
                    + (key.isEmpty() ? "" : " The row's key is " + Text.shorten(key, 200) + ".");
            Diagnostic found = new Diagnostic(site.code(), message, site.location(), site.help(), site.details());
            return Optional.of(key.isEmpty() ? found : found.withDetail("key", key));
        }
        return Optional.empty();
    }

    private static String decode(String hex) {
        return new String(HexFormat.of().parseHex(hex), UTF_8);
    }
}
