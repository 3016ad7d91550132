package dev.edk.internal.duckdb;

import dev.edk.internal.sql.Dialect;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Quoting;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.value.Lists;
import dev.edk.type.Type;
import java.util.List;
import java.util.Optional;

/** DuckDB's SQL. */
public final class DuckDialect implements Dialect {
    public static final DuckDialect INSTANCE = new DuckDialect();

    private DuckDialect() {}

    @Override
    public Quoting quoting() {
        return Quoting.STANDARD;
    }

    @Override
    public Optional<String> template(Idiom idiom) {
        return Optional.ofNullable(
                switch (idiom) {
                    case HELPER -> "$0($1)";
                    case FAIL -> "error($0)";
                    case LAMBDA -> "lambda $0: $1";
                    case LAMBDA_OF_TWO -> "lambda $0, $1: $2";
                    case LAMBDA_INDEX -> "($0 - 1)";
                    case LIST -> "[$0]";
                    case LIST_SIZE -> "len($0)";
                    case LIST_ELEMENT -> "list_extract($0, $1 + 1)";
                    case LIST_MAP -> "list_transform($0, $1)";
                    case LIST_FILTER -> "list_filter($0, $1)";
                    case LIST_REDUCE -> "list_reduce($0, $2, $1)";
                    case LIST_SORT -> "list_sort($0, 'ASC', 'NULLS LAST')";
                    case LIST_REVERSE -> "list_reverse($0)";
                    case LIST_SLICE -> "list_slice($0, $1 + 1, $1 + $2)";
                    case LIST_CONCAT -> "list_concat($0, $1)";
                    case LIST_JOIN -> "coalesce(list_aggregate($0, 'string_agg', $1), '')";
                    case LIST_RANGE -> "range($0)";
                    case UNNEST -> "unnest($0) AS $1, unnest(range(len($0))) AS $2";
                    case COLLECT -> "list($0)";
                    case SUMMAND -> "$0";
                    // In a frame, -0.5 gives the lower middle value on some runs.
                    case QUICK_MEDIAN -> "quantile_disc($0, 0.500000000001)";
                    case NTH_EXTREME -> "$0($1, $2)[$2]";
                    case LAST_PRESENT -> "last_value($0 IGNORE NULLS)";
                    case SPREAD_BY_RANGE, RANGE_NUMBER -> null;
                    case HASH -> "CAST(hash($0) >> 1 AS BIGINT)";
                    case NAMED_QUERY -> "$0 AS NOT MATERIALIZED ($1)";
                    case QUOTIENT -> "($0 // $1)";
                    case WIDE_INTEGER -> "CAST($0 AS HUGEINT)";
                    case TWO_DIGITS ->
                        "CAST(CAST($0 AS HUGEINT) & 4611686018427387903 AS BIGINT), CAST(CAST($0 AS HUGEINT) >> 62 AS BIGINT)";
                    case STRFTIME -> "strftime(make_timestamp($0), $1)";
                    case FLOAT_DIVIDE -> "($0 / ($1 + 0e0))";
                    case FLOAT_FLOOR -> "floor($0)";
                    case LOGARITHM -> "$0($1)";
                    case FLOAT_TEXT -> "CAST($0 AS VARCHAR)";
                    case JSON_STRING -> "CAST(to_json($0) AS VARCHAR)";
                    case FROM_JSON -> "CAST(CAST($0 AS JSON) AS $1)";
                    case BYTE_LENGTH -> "strlen($0)";
                    case SHA_256 -> "sha256($0)";
                    case STARTS_WITH -> "starts_with($0, $1)";
                    case ENDS_WITH -> "ends_with($0, $1)";
                    case SPLIT -> "string_split($0, $1)";
                    case REGEX_MATCHES -> "regexp_full_match($0, $1)";
                    case REGEX_FINDS -> "regexp_matches($0, $1)";
                    case REGEX_EXTRACT, PATH_EXTRACT -> "regexp_extract($0, $1, $2)";
                    case REGEX_EXTRACT_ALL ->
                        "list_transform(regexp_extract_all($0, $1, $2), lambda piece: coalesce(piece, ''))";
                    case REGEX_REPLACE -> "regexp_replace($0, $1, $2, 'g')";
                    case TO_MICROS -> "epoch_us($0)";
                    case FROM_MICROS -> "make_timestamptz(CAST($0 AS BIGINT))";
                    case LOCAL_MICROS -> "epoch_us(timezone($1, make_timestamptz(CAST($0 AS BIGINT))))";
                    case TO_DAYS -> "($0 - DATE '1970-01-01')";
                    case FROM_DAYS -> "(DATE '1970-01-01' + CAST($0 AS INTEGER))";
                    case ADD_MONTHS -> "CAST($0 + to_months(CAST($1 AS INTEGER)) AS DATE)";
                    case ISO_WEEK -> "weekofyear($0)";
                    case TIME_TEXT -> "strftime(make_timestamp(epoch_us($0)), '%Y-%m-%dT%H:%M:%S.%f')";
                });
    }

    @Override
    public String scalarType(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> "BOOLEAN";
            case INTEGER -> "BIGINT";
            case FLOAT -> "DOUBLE";
            case DECIMAL -> "DECIMAL(" + type.precision() + ", " + type.scale() + ")";
            case STRING -> "VARCHAR";
            case DATE -> "DATE";
            case DATE_TIME -> "TIMESTAMPTZ";
            case ARRAY, SET, DICT, STRUCT, VARIANT -> throw new IllegalArgumentException(type.toString());
        };
    }

    @Override
    public String listType(String element) {
        return element + "[]";
    }

    @Override
    public String structType(List<String> names, List<String> types) {
        return "STRUCT(" + Sql.list(Lists.zip(names, types, (name, type) -> name + " " + type)) + ")";
    }

    @Override
    public String struct(List<String> names, List<String> values) {
        return "struct_pack("
                + Sql.list(Lists.zip(names, values, (name, value) -> quoting().name(name) + " := " + value)) + ")";
    }

    @Override
    public boolean sortsInnerNullsLast() {
        return true;
    }
}
