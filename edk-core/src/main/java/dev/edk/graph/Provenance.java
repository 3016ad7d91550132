package dev.edk.graph;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Where a deployed template came from, as far as that is known. {@code variables} are those that were given, and a value that looks
 * like a secret is {@link #HIDDEN} from the start. {@code channel} is a path, from the project's folder if it lies within that.
 * {@code revision} is git's, and ends in {@link #DIRTY} if the code had changes that were not committed.
 */
@JsonInclude(JsonInclude.Include.NON_ABSENT)
public record Provenance(
        Optional<String> templateClass,
        Map<String, String> variables,
        Optional<String> channel,
        Optional<String> revision) {
    public static final String HIDDEN = "(hidden)";
    public static final String DIRTY = "-dirty";

    private static final Pattern SECRET_NAME =
            Pattern.compile("(?i:passw|passphrase|secret|token|credential|(api|access|private|signing)key)"
                    + "|((?<!\\p{L})|(?<=\\p{Ll})(?=\\p{Lu}))(?i:key|pass|pwd|pw|pin|auth|salt|pepper)(?!\\p{Ll})");

    /** A URL with a login or with parameters, or a setting or a signature within a connection string. */
    private static final Pattern SECRET_VALUE = Pattern.compile(
            "(?i)//[^/@\\s]+@|(password|pwd|secret|token|key|sig|signature)\\s*=|PRIVATE KEY|^Bearer |^(jdbc:|\\w+://).*[?;].*=");

    public static final Provenance UNKNOWN =
            new Provenance(Optional.empty(), Map.of(), Optional.empty(), Optional.empty());

    public Provenance {
        Map<String, String> shown = new TreeMap<>(variables);
        shown.replaceAll((name, value) -> hides(name, value) ? HIDDEN : value);
        variables = Collections.unmodifiableMap(shown);
    }

    /** Whether a variable looks like a secret, by its name or by its value. */
    public static boolean hides(String name, String value) {
        return namesSecret(name) || SECRET_VALUE.matcher(value).find();
    }

    /** Whether a name has a word such as "password", "token" or "key". */
    public static boolean namesSecret(String name) {
        return SECRET_NAME.matcher(name).find();
    }

    public Provenance withChannel(String name) {
        return new Provenance(templateClass, variables, Optional.of(name), revision);
    }

    public Provenance withRevision(String name) {
        return new Provenance(templateClass, variables, channel, Optional.of(name));
    }

    /** Empty if nothing is known. */
    public Optional<Provenance> ifKnown() {
        return Optional.of(this).filter(self -> !self.equals(UNKNOWN));
    }
}
