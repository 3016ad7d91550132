package dev.edk.internal.program;

import dev.edk.internal.value.Lists;
import java.util.List;

/** What a run does beyond the SQL that one would write by hand, because an earlier one failed. With {@code all}, it takes every precaution. */
public record Precautions(List<Retry> retries, boolean all) {
    public static final Precautions NONE = new Precautions(List.of(), false);
    public static final Precautions ALL = new Precautions(List.of(), true);

    public boolean has(Retry retry) {
        return all || retries.contains(retry) || (retry.equals(Retry.WIDE_NUMBERS) && retries.contains(Retry.BLAME));
    }

    public Precautions and(Retry retry) {
        return new Precautions(Lists.append(retries, retry), all);
    }
}
