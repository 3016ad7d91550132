package dev.edk.internal.workspace.record;

import java.util.List;
import java.util.Map;

/** The batches in which a pipeline has read its inputs. The {@code signature} is a hash of all else that its kept rows depend on. */
public record Batches(String signature, List<Batch> list) {
    /** Some segments of one input, which is given by its place among the batched ones: the version of each, by its origin. */
    public record Batch(long number, int input, Map<String, String> segments) {}
}
