package dev.edk.internal.format.table;

import java.util.List;

/** One state of a table. Its files are listed when they are asked for. */
public interface TableSnapshot {
    List<SchemaColumn> columns();

    /** The files that may hold a row that meets all these comparisons, as far as partitions and statistics tell. */
    List<TableFile> files(List<Comparison> comparisons);

    /** A column against canonical values of its own kind, none of them null. Only {@link Operator#IN} has several. */
    record Comparison(String column, Operator operator, List<Object> values) {}

    /** How a column compares. */
    enum Operator {
        IN,
        LESS,
        AT_MOST,
        MORE,
        AT_LEAST
    }
}
