package dev.edk.internal.program;

import dev.edk.internal.tree.Measure;
import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.Scalar;
import java.util.Optional;

/** One aggregate over all rows of a relation. The aggregate is a template of {@link Scalar}. */
public record Count(Relation rows, String aggregate, Kind kind) {
    /** Whether the aggregate is a count or a total of integers, which add up over parts of the rows. */
    public enum Kind {
        COUNT,
        TOTAL,
        OTHER
    }

    private static final String ROWS = "*";

    public static Count rows(Relation rows) {
        return values(rows.rowSource(), ROWS);
    }

    /** Of the values that are not null. */
    public static Count values(Relation rows, Object value) {
        return new Count(rows, value.toString(), Kind.COUNT);
    }

    public static Count total(Relation rows, String value) {
        return new Count(rows, value, Kind.TOTAL);
    }

    public static Count other(Relation rows, String aggregate) {
        return new Count(rows, aggregate, Kind.OTHER);
    }

    Measure measure() {
        String total = "coalesce(sum($0), 0)";
        return switch (kind) {
            case COUNT -> Measure.count(aggregate);
            case TOTAL ->
                Measure.merging(
                        total.replace("$0", aggregate), total, "CAST(sum(" + aggregate + ") AS DECIMAL(38, 0))");
            case OTHER -> Measure.indivisible(aggregate);
        };
    }

    /** The stream whose rows it counts, which takes no query. */
    public Optional<String> stream() {
        return aggregate.equals(ROWS)
                        && rows.operation() instanceof Operation.Scan scan
                        && !scan.stream().isEmpty()
                ? Optional.of(scan.stream())
                : Optional.empty();
    }
}
