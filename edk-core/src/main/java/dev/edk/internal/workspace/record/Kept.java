package dev.edk.internal.workspace.record;

import java.util.List;
import java.util.Map;

/**
 * What a pipeline's next run can start from. A signature names a query together with the versions of the streams that it read.
 * {@code result} is that of the stream's own rows, {@code quiet} has those of the checks that found nothing, and the {@code tables} go by
 * theirs.
 */
public record Kept(String result, List<String> quiet, Map<String, KeptTable> tables) {
    public static final Kept NOTHING = new Kept("", List.of(), Map.of());
}
