package dev.edk.spark;

import dev.edk.internal.sql.Dialect;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Quoting;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.value.Lists;
import dev.edk.type.Type;
import java.util.List;
import java.util.Optional;

/** Spark's SQL, in ANSI mode. */
final class SparkDialect implements Dialect {
    static final SparkDialect INSTANCE = new SparkDialect();

    private SparkDialect() {}

    @Override
    public Quoting quoting() {
        return Quoting.BACKSLASH;
    }

    @Override
    public Optional<String> template(Idiom idiom) {
        return Optional.ofNullable(
                switch (idiom) {
                    case HELPER -> "$0(array($1))";
                    case FAIL -> "raise_error($0)";
                    case LAMBDA -> "$0 -> $1";
                    case LAMBDA_OF_TWO -> "($0, $1) -> $2";
                    case LAMBDA_INDEX -> "$0";
                    case LIST -> "array($0)";
                    case LIST_SIZE -> "array_size($0)";
                    case LIST_ELEMENT -> "get($0, CAST($1 AS INTEGER))";
                    case LIST_MAP -> "transform($0, $1)";
                    case LIST_FILTER -> "filter($0, $1)";
                    case LIST_REDUCE -> "aggregate($0, $1, $2)";
                    case LIST_SORT -> "array_sort($0)";
                    case LIST_REVERSE -> "reverse($0)";
                    case LIST_SLICE -> "slice($0, $1 + 1, $2)";
                    case LIST_CONCAT -> "concat($0, $1)";
                    case LIST_JOIN -> "array_join($0, $1)";
                    case LIST_RANGE -> "sequence(0L, $0 - 1L)";
                    case UNNEST -> "posexplode($0) AS ($2, $1)";
                    case COLLECT -> "collect_list($0)";
                    case SUMMAND -> "CAST($0 AS DECIMAL(20, 0))";
                    case QUICK_MEDIAN, NTH_EXTREME, WIDE_INTEGER, STRFTIME -> null;
                    case TWO_DIGITS -> "CAST($0 % 4611686018427387904 AS BIGINT), ($0 div 4611686018427387904)";
                    case LAST_PRESENT -> "last_value($0) IGNORE NULLS";
                    case SPREAD_BY_RANGE -> "(SELECT /*+ REPARTITION_BY_RANGE($1) */ * FROM $0) t";
                    case RANGE_NUMBER -> "CAST(spark_partition_id() AS BIGINT)";
                    case HASH -> "xxhash64($0)";
                    case NAMED_QUERY -> "$0 AS ($1)";
                    case QUOTIENT -> "($0 div $1)";
                    case FLOAT_DIVIDE -> "CASE WHEN $1 = 0 THEN $0 * CAST('Infinity' AS DOUBLE) ELSE $0 / $1 END";
                    // Spark's floor is a 64-bit integer.
                    case FLOAT_FLOOR ->
                        "CASE WHEN abs($0) < 4503599627370496D THEN CAST(floor($0) AS DOUBLE) ELSE $0 END";
                    case LOGARITHM ->
                        "CASE WHEN $1 > 0 THEN $0($1) WHEN $1 = 0 THEN CAST('-Infinity' AS DOUBLE) ELSE CAST('NaN' AS DOUBLE) END";
                    case FLOAT_TEXT -> TextHelper.FLOAT_TEXT.call("CAST($0 AS STRING)");
                    case JSON_STRING -> TextHelper.JSON_STRING.call("$0");
                    case FROM_JSON -> "from_json($0, $2)";
                    case BYTE_LENGTH -> "octet_length($0)";
                    case SHA_256 -> "sha2($0, 256)";
                    case STARTS_WITH -> "startswith($0, $1)";
                    case ENDS_WITH -> "endswith($0, $1)";
                    case SPLIT -> "split($0, $2, -1)";
                    case REGEX_MATCHES -> "CAST(" + TextHelper.MATCHES.call("$0, $1") + " AS BOOLEAN)";
                    case REGEX_FINDS -> "CAST(" + TextHelper.FINDS.call("$0, $1") + " AS BOOLEAN)";
                    case REGEX_EXTRACT -> TextHelper.EXTRACT.call("$0, $1, '$2'");
                    case REGEX_EXTRACT_ALL ->
                        "from_json(" + TextHelper.EVERY_MATCH.call("$0, $1, '$2'") + ", 'ARRAY<STRING>')";
                    case REGEX_REPLACE -> TextHelper.REPLACE.call("$0, $1, $3");
                    case PATH_EXTRACT -> "regexp_extract($0, $1, $2)";
                    case TO_MICROS -> "unix_micros($0)";
                    case FROM_MICROS -> "timestamp_micros($0)";
                    case LOCAL_MICROS -> "unix_micros(from_utc_timestamp(timestamp_micros($0), $1))";
                    case TO_DAYS -> "unix_date($0)";
                    case FROM_DAYS -> "date_from_unix_date(CAST($0 AS INTEGER))";
                    case ADD_MONTHS -> "add_months($0, CAST($1 AS INTEGER))";
                    case ISO_WEEK -> "weekofyear($0)";
                    case TIME_TEXT -> "ltrim('+', date_format($0, 'yyyy-MM-dd\\'T\\'HH:mm:ss.SSSSSS'))";
                });
    }

    @Override
    public String scalarType(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> "BOOLEAN";
            case INTEGER -> "BIGINT";
            case FLOAT -> "DOUBLE";
            case DECIMAL -> "DECIMAL(" + type.precision() + ", " + type.scale() + ")";
            case STRING -> "STRING";
            case DATE -> "DATE";
            case DATE_TIME -> "TIMESTAMP_LTZ";
            case ARRAY, SET, DICT, STRUCT, VARIANT -> throw new IllegalArgumentException(type.toString());
        };
    }

    @Override
    public String listType(String element) {
        return "ARRAY<" + element + ">";
    }

    @Override
    public String structType(List<String> names, List<String> types) {
        return "STRUCT<" + Sql.list(Lists.zip(names, types, (name, type) -> name + ": " + type)) + ">";
    }

    @Override
    public String struct(List<String> names, List<String> values) {
        return "named_struct("
                + Sql.list(Lists.zip(names, values, (name, value) -> quoting().text(name) + ", " + value)) + ")";
    }

    @Override
    public boolean sortsInnerNullsLast() {
        return false;
    }
}
