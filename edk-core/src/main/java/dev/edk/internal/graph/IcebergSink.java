package dev.edk.internal.graph;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Text;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What makes a sink's path an Iceberg table: its location, or its name in a catalog. */
public record IcebergSink(Optional<RestCatalog> catalog, List<Partition> partitions) {
    private static final Set<ChronoUnit> PERIODS =
            Set.of(ChronoUnit.HOURS, ChronoUnit.DAYS, ChronoUnit.MONTHS, ChronoUnit.YEARS);

    /** A column's values, or the periods in UTC that they fall in. */
    public record Partition(String column, Optional<ChronoUnit> period) {}

    public IcebergSink {
        partitions = List.copyOf(partitions);
    }

    public TableName table(String path) {
        return new TableName(TableName.Format.ICEBERG, path, catalog);
    }

    /** Refuses partitions that a table of these columns cannot have. */
    void check(List<Field> columns) {
        Type row = new Type(Kind.STRUCT, false, 0, 0, columns);
        Set<String> seen = new HashSet<>();
        for (Partition partition : partitions) {
            Type type = row.field(partition.column());
            String column = Text.quote(partition.column());
            if (!seen.add(partition.column())) {
                throw refusal("The table is partitioned by " + column + " twice.", "Keep the finer of the two.");
            }
            if (type.kind().nested() || type.kind() == Kind.FLOAT) {
                throw refusal(
                        "A table cannot be partitioned by " + column + ", which is " + type + ".",
                        "Choose a column of text, integers, decimals, booleans, dates or times.");
            }
            if (partition
                    .period()
                    .filter(period -> !PERIODS.contains(period)
                            || !(type.kind() == Kind.DATE_TIME
                                    || (type.kind() == Kind.DATE && period != ChronoUnit.HOURS)))
                    .isPresent()) {
                throw refusal(
                        column + " is " + type + ", and cannot be partitioned into "
                                + partition.period().get().name() + ".",
                        "Dates take DAYS, MONTHS or YEARS, and times also HOURS. Other columns take no period.");
            }
        }
    }

    private static EdkException refusal(String problem, String help) {
        return Code.INVALID_ARGUMENT.because(problem).withHelp(help).error();
    }
}
