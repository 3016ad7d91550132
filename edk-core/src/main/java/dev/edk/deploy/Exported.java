package dev.edk.deploy;

import dev.edk.diagnostic.Diagnostic;
import java.util.List;

/** What {@link Snapshot#export} wrote. */
public record Exported(List<Table> tables, List<Diagnostic> warnings) {
    /** A table has its stream's bare name, and a number after that if another differs from it only in case. */
    public record Table(String name, String stream, long rows) {}
}
