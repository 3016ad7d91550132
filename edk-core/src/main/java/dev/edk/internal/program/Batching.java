package dev.edk.internal.program;

import dev.edk.internal.tree.Relation;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a program that reads its {@code inputs} in batches needs for a refresh. Each of the {@code indexes} writes the batches of the keys
 * that some steps compare rows by. The {@code localChecks} hold of all rows if they hold of those that a change affects.
 * {@code batchedResult} says that the result's rows have a batch. {@code code} stands for the author's Java, which the SQL does not show.
 * {@code ways} tell people how the steps are refreshed, up to one that is an {@code obstacle}.
 */
public record Batching(
        List<String> inputs,
        List<Relation> indexes,
        Set<Integer> localChecks,
        boolean batchedResult,
        List<String> code,
        List<String> ways,
        Optional<String> obstacle) {
    public static final Batching NONE =
            new Batching(List.of(), List.of(), Set.of(), false, List.of(), List.of(), Optional.empty());
}
