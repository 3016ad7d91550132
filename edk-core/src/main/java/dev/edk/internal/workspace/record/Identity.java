package dev.edk.internal.workspace.record;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.edk.internal.value.Sha256;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What a stream's value depends on: the hash of its definition, and of each input stream or file. Equal fingerprints mean equal values.
 */
@JsonIgnoreProperties("content") // Format 2 noted equal rows here.
public record Identity(String fingerprint, String definition, Map<String, String> inputs) {
    /** Rises whenever the same template and data would give another result, so that stored streams are rebuilt. */
    private static final String SEMANTICS = "4";

    /** Of a stream that has no value. */
    public static final Identity WAITING = of("waiting", Map.of());

    /** For inputs whose names matter, as those of files do. */
    public static Identity of(String definition, Map<String, String> inputs) {
        Map<String, String> sorted = new TreeMap<>(inputs);
        return of(
                definition,
                sorted,
                sorted.entrySet().stream().flatMap(each -> Stream.of(each.getKey(), each.getValue())));
    }

    /** For inputs of which only the order matters. */
    public static Identity ofOrdered(String definition, Map<String, String> inputs) {
        return of(definition, new TreeMap<>(inputs), inputs.values().stream());
    }

    private static Identity of(String definition, Map<String, String> inputs, Stream<String> parts) {
        String hash = Sha256.of(SEMANTICS, definition);
        return new Identity(Sha256.of(Stream.concat(Stream.of(hash), parts).toList()), hash, inputs);
    }

    /** Of the same definition, with other inputs whose names matter. */
    public Identity with(Map<String, String> others) {
        Map<String, String> sorted = new TreeMap<>(others);
        return new Identity(Sha256.of(definition, sorted.toString()), definition, sorted);
    }

    /** Whether it was made from a definition with this text. */
    public boolean isOf(String meaning) {
        return definition.equals(Sha256.of(SEMANTICS, meaning));
    }
}
