package dev.edk.internal.program;

import dev.edk.internal.tree.Measure;
import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Relation;
import dev.edk.type.Type;
import java.util.Optional;

/** One figure over all rows of a relation. */
public record Count(Relation rows, Kind kind, String value) {
    /** What is made of {@code value}, which is a template of {@code Scalar}. */
    public enum Kind {
        /** The number of rows. There is no value. */
        ROWS,
        /** The number of values that are not null. */
        VALUES,
        /** The total of integers. */
        TOTAL,
        /** The text that the relation's one row has. */
        TEXT
    }

    public static Count rows(Relation rows) {
        return new Count(rows.rowSource(), Kind.ROWS, "");
    }

    public static Count values(Relation rows, Object value) {
        return new Count(rows, Kind.VALUES, value.toString());
    }

    public static Count total(Relation rows, String value) {
        return new Count(rows, Kind.TOTAL, value);
    }

    public static Count text(Relation rows, String value) {
        return new Count(rows, Kind.TEXT, value);
    }

    Measure measure() {
        Type wide = Type.decimal(Type.MAX_PRECISION, 0);
        return switch (kind) {
            case ROWS -> Measure.count("*");
            case VALUES -> Measure.count(value);
            case TOTAL -> Measure.of(Measure.Kind.COUNT, "coalesce(sum(" + value + "), 0)", wide);
            case TEXT -> Measure.indivisible("max(" + value + ")", Type.STRING.orNull());
        };
    }

    /** The stream whose rows it counts, which takes no query. */
    public Optional<String> stream() {
        return kind == Kind.ROWS && rows.operation() instanceof Operation.Scan scan
                ? scan.input().streamName()
                : Optional.empty();
    }
}
