package dev.edk.internal.table;

import dev.edk.internal.value.Values;
import dev.edk.type.Type;
import java.util.List;
import java.util.Optional;

/** One state of a table. Its files are listed when they are asked for. */
public interface TableSnapshot {
    List<SchemaColumn> columns();

    /** The files that may hold a row that meets all these comparisons, as far as statistics and hidden partitions tell. */
    List<TableFile> files(List<Comparison> comparisons);

    /** A column against canonical values of its own kind, none of them null. Only {@link Operator#IN} has several. */
    record Comparison(String column, Type type, Operator operator, List<Object> values) {
        /** Whether a value between two bounds may meet it. A bound that is not known is empty. */
        public boolean allows(Optional<Object> least, Optional<Object> greatest) {
            return values.stream().anyMatch(value -> {
                int low = least.map(bound -> Values.compare(type, bound, value)).orElse(-1);
                int high = greatest.map(bound -> Values.compare(type, bound, value))
                        .orElse(1);
                return switch (operator) {
                    case IN -> low <= 0 && high >= 0;
                    case LESS -> low < 0;
                    case AT_MOST -> low <= 0;
                    case MORE -> high > 0;
                    case AT_LEAST -> high >= 0;
                };
            });
        }
    }

    /** How a column compares. */
    enum Operator {
        IN,
        LESS,
        AT_MOST,
        MORE,
        AT_LEAST
    }
}
