package dev.edk.internal.workspace.record;

import dev.edk.internal.value.Sha256;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What a stream's value depends on: the hash of its definition, and of each input stream or file. Equal fingerprints mean equal values. */
public record Identity(String fingerprint, String definition, Map<String, String> inputs) {
    /** Rises whenever the same template and data would give another result, so that stored streams are rebuilt. */
    private static final String SEMANTICS = "2";

    public static Identity of(String definition, Map<String, String> inputs) {
        Map<String, String> sorted = new TreeMap<>(inputs);
        String hash = Sha256.of(SEMANTICS, definition);
        return new Identity(
                Sha256.of(Stream.concat(
                                Stream.of(hash),
                                sorted.entrySet().stream().flatMap(each -> Stream.of(each.getKey(), each.getValue())))
                        .toList()),
                hash,
                sorted);
    }
}
