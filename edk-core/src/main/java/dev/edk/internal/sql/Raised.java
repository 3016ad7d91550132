package dev.edk.internal.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Pattern;

/** A failure that a query raises on purpose: the number of its site, the row's key as JSON, and a detail. The last two may be empty. */
public record Raised(int site, String key, String detail) {
    private static final Pattern MESSAGE = Pattern.compile("EDK<<(\\d{1,9})\\|([0-9A-Fa-f]*+)\\|([0-9A-Fa-f]*+)>>");

    /** The SQL of the message. Hexadecimal keeps a user's text apart from the engine's own words around it. */
    public static String message(int site, String key, String detail) {
        return Sql.fill("concat('EDK<', '<$0|', hex($1), '|', hex(coalesce($2, 'null')), '>>')", site, key, detail);
    }

    /** The SQL of a message without a key or a detail, and with a word for whoever reads the query. */
    public static String message(int site, String word) {
        return "'" + word + " EDK<<" + site + "||>>'";
    }

    /** For an engine, to find one in what it has thrown. */
    public static Optional<Raised> in(String engineMessage) {
        return MESSAGE.matcher(engineMessage)
                .results()
                .findFirst()
                .map(found ->
                        new Raised(Integer.parseInt(found.group(1)), decode(found.group(2)), decode(found.group(3))));
    }

    private static String decode(String hex) {
        return new String(HexFormat.of().parseHex(hex), UTF_8);
    }
}
