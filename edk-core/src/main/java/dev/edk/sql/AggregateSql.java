package dev.edk.sql;

import dev.edk.function.Aggregation;
import dev.edk.function.Operands;
import dev.edk.graph.Node;
import dev.edk.graph.Nodes;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Lowers one aggregation to an expression over measures. Its operands are columns, null in the rows that it must skip. */
record AggregateSql(Site site, Measures measures, Optional<Term> rowKey) {
    /** The most digits whose plain sum cannot overflow on the way. */
    private static final int SAFE_DIGITS = 26;

    /** Evaluates the operands of aggregations as columns, only in the rows that their conditions admit. */
    static Map<Node.Aggregate, List<Term>> operands(Rows rows, List<Node.Aggregate> nodes) {
        List<Node> conditions =
                nodes.stream().flatMap(node -> node.where().stream()).distinct().toList();
        List<Term> flags = rows.lowerToColumns(conditions);
        List<Term> flat = new ArrayList<>();
        for (Node.Aggregate node : nodes) {
            Optional<Term> flag = node.where().map(condition -> flags.get(conditions.indexOf(condition)));
            for (Node operand : values(node)) {
                Term value = node.function() == Aggregation.NULL_COUNT
                        ? new Term(Sql.when(rows.lower(operand) + " IS NULL", "true"), Type.BOOLEAN.orNull())
                        : rows.lower(operand);
                flat.add(flag.map(admitted ->
                                new Term(Sql.when(admitted, value), value.type().orNull()))
                        .orElse(value));
            }
        }
        Iterator<Term> columns = rows.columns(flat).iterator();
        Map<Node.Aggregate, List<Term>> operands = new LinkedHashMap<>();
        nodes.forEach(node -> operands.put(
                node, values(node).stream().map(operand -> columns.next()).toList()));
        IntStream.range(0, conditions.size())
                .forEach(i -> rows.bind(conditions.get(i), flags.get(i).sql()));
        return operands;
    }

    /** The operands that are not settings. */
    static List<Node> values(Node.Aggregate node) {
        return IntStream.range(0, node.operands().size())
                .filter(i -> !node.function().descriptor().operand(i).setting())
                .mapToObj(node.operands()::get)
                .toList();
    }

    String lower(Node.Aggregate node, List<Term> operands) {
        return node.function() == Aggregation.CUSTOM
                ? new CustomSql(site, node).whole(summary(), operands.get(0), rowKey.orElseThrow())
                : lower(node.function(), operands, Nodes.operands(node.operands()), node.type());
    }

    private Sql sql() {
        return site.sql();
    }

    String lower(Aggregation function, List<Term> operands, Operands settings, Type result) {
        Sql sql = sql();
        Term value = operands.get(0);
        return switch (function) {
            case COUNT, NULL_COUNT -> count(value);
            case DISTINCT_COUNT -> measures.of("count(DISTINCT " + value + ")");
            case UNIQUE ->
                Sql.fill(
                        "CASE WHEN $0 = $1 THEN $0 END",
                        measures.extreme("min", value),
                        measures.extreme("max", value));
            case SUM -> total(value);
            case MEAN -> mean(value, count(value));
            case MINIMUM -> measures.extreme("min", value);
            case MAXIMUM -> measures.extreme("max", value);
            case SPAN -> span(value, result);
            case FIND_MINIMUM -> by("min", value, operands.get(1), value);
            case FIND_MAXIMUM ->
                measures.keyAtGreatest(
                        complete(operands).get(0), complete(operands).get(1));
            case FIRST -> by("min", value, operands.get(1), rowKey.orElseThrow());
            case LAST -> by("max", value, operands.get(1), rowKey.orElseThrow());
            case ANY_TRUE -> "coalesce(" + measures.extreme("max", value) + ", false)";
            case EVERY -> "coalesce(" + measures.extreme("min", value) + ", true)";
            case STD_DEV,
                    VARIANCE,
                    POPULATION_STD_DEV,
                    POPULATION_VARIANCE,
                    WEIGHTED_MEAN,
                    COVARIANCE,
                    POPULATION_COVARIANCE,
                    CORRELATION,
                    SKEWNESS,
                    KURTOSIS,
                    LINEAR_REGRESSION ->
                new StatisticSql(this)
                        .lower(
                                function,
                                complete(operands.stream()
                                        .map(operand -> NumberSql.toFloat(sql, operand))
                                        .toList()),
                                result);
            case MEDIAN -> new RankedSql(this).median(value);
            case PERCENTILE -> new RankedSql(this).percentile(value, settings.number(1));
            case MODE -> new RankedSql(this).mode(value);
            case COLLECT_SET -> new CollectingSql(this, result).set(value);
            case COLLECT_ARRAY -> new CollectingSql(this, result).array(value, operands.get(1));
            case COLLECT_DICT -> new CollectingSql(this, result).dict(Aggregation.UNIQUE, value, operands.get(1));
            case COLLECT_DICT_COUNT -> new CollectingSql(this, result).dict(Aggregation.COUNT, value, value);
            case COLLECT_DICT_SUM -> new CollectingSql(this, result).dict(Aggregation.SUM, value, operands.get(1));
            case COLLECT_DICT_MEAN -> new CollectingSql(this, result).dict(Aggregation.MEAN, value, operands.get(1));
            case ARRAY_SUM -> new CollectingSql(this, result).byElement(Aggregation.SUM, value);
            case ARRAY_MEAN -> new CollectingSql(this, result).byElement(Aggregation.MEAN, value);
            case SPARSE_DICT_SUM, SPARSE_DICT_MEAN, SPARSE_DICT_VARIANCE ->
                new SparseSql(new CollectingSql(this, result), value).perKey(function);
            case CUSTOM -> throw new IllegalArgumentException("The author's own aggregation is lowered from its node");
            case SPARSE_DICT_COVARIANCE -> new SparseSql(new CollectingSql(this, result), value).covariance();
        };
    }

    /** Aggregations that need a whole group are lowered only where there are groups. */
    Summary summary() {
        return (Summary) measures;
    }

    AggregateSql on(Summary other) {
        return new AggregateSql(site, other, rowKey);
    }

    String count(Term value) {
        return measures.count(value);
    }

    /** The operands, each null wherever any is. */
    private static List<Term> complete(List<Term> operands) {
        boolean gaps = operands.stream().anyMatch(operand -> operand.type().nullable());
        return operands.size() == 1
                ? operands
                : operands.stream()
                        .map(operand -> new Term(
                                Sql.unlessNull(operands, operand.sql()),
                                operand.type().orNullIf(gaps)))
                        .toList();
    }

    static String extreme(Sql sql, String function, Term value) {
        return sql.sortsRight(value.type())
                ? function + "(" + value + ")"
                : function + "_by(" + value + ", " + sql.sortKey(value) + ")";
    }

    /** The value at the least or greatest order, then tie-breaker. */
    private String by(String function, Term value, Term order, Term tie) {
        return measures.of(Sql.fill(
                "$0_by($1, $2)",
                function,
                value,
                Sql.unlessNull(
                        List.of(value, order), sql().untyped(List.of(sql().sortKey(order), sql().innerSortKey(tie))))));
    }

    /** A collected list, sorted, or an empty one for none. */
    static String sortedList(Sql sql, String collected, Type type) {
        return orEmpty(sql, sql.sorted(new Term(collected, type.orNull())), type);
    }

    static String orEmpty(Sql sql, String list, Type type) {
        return "coalesce(" + sql.cast(list, type) + ", " + sql.literal(type, List.of()) + ")";
    }

    /** The exact total as a decimal or as text, null without values. It may not fit the type of the values. */
    private Term exactTotal(Term value) {
        Sql sql = sql();
        if (!site.careful() || value.type().precision() <= SAFE_DIGITS) {
            return measures.sum(value).exact();
        }
        String digits = Sql.fill("lpad(replace(replace($0, '.', ''), '-', ''), 40, '0')", sql.cast(value, Type.STRING));
        Function<String, String> part = text -> sql.cast(
                measures.of("sum("
                        + sql.cast(
                                Sql.fill("CASE WHEN sign($0) < 0 THEN '-' ELSE '' END || $1", value, text),
                                Type.decimal(21, 0))
                        + ")"),
                Type.STRING);
        return new Term(
                sql.helper(
                        Helper.DECIMAL,
                        "'join'",
                        part.apply("left(" + digits + ", 21)"),
                        part.apply("right(" + digits + ", 19)"),
                        "'" + value.type().scale() + "'",
                        "'UNNECESSARY'"),
                Type.STRING.orNull());
    }

    String total(Term value) {
        Sql sql = sql();
        Type type = Aggregation.total(value.type());
        if (value.is(Kind.FLOAT)) {
            return new FloatSum(site, measures).lower(value);
        }
        if (value.is(Kind.INTEGER) && !site.careful()) {
            Measures.Total whole = measures.sum(value);
            return Sql.fill("coalesce($0, $1, 0)", whole.small(), sql.cast(whole.exact(), type));
        }
        Term total = exactTotal(value);
        String fitted = site.careful()
                ? sql.let(
                        total,
                        sum -> Sql.unlessNull(
                                List.of(sum),
                                NumberSql.narrow(
                                        site,
                                        sum.sql(),
                                        type,
                                        "concat('the sum ', " + sql.cast(sum, Type.STRING) + ")")))
                : sql.cast(total, type);
        return "coalesce(" + fitted + ", " + sql.cast(0, type) + ")";
    }

    /** The total divided by a count; null where that is zero. */
    String mean(Term value, String count) {
        Sql sql = sql();
        Term n = new Term(count, Type.INTEGER);
        if (value.is(Kind.FLOAT)) {
            return Sql.when(n + " > 0", total(value) + " / " + n);
        }
        Term exact = exactTotal(value);
        Term total = new Term(
                Sql.fill("coalesce($0, $1)", exact, sql.cast(0, exact.type())),
                exact.type().required());
        return Sql.when(
                n + " > 0",
                value.is(Kind.INTEGER)
                        ? NumberSql.toFloat(sql, total) + " / " + n
                        : sql.let(
                                total,
                                sum -> RoundingSql.divide(
                                        site, sum, n, Aggregation.mean(value.type()), RoundingMode.HALF_EVEN)));
    }

    private String span(Term value, Type result) {
        Sql sql = sql();
        Term most = new Term(measures.extreme("max", value), value.type().orNull());
        Term least = most.with(measures.extreme("min", value));
        return switch (value.type().kind()) {
            case DATE -> "(" + TimeSql.days(sql, most) + " - " + TimeSql.days(sql, least) + ")";
            case DATE_TIME ->
                "(" + sql.cast(sql.of(Idiom.TO_MICROS, most) + " - " + sql.of(Idiom.TO_MICROS, least), Type.FLOAT)
                        + " / " + sql.real(1e6) + ")";
            default -> NumberSql.arithmetic(site, "-", most, least, result);
        };
    }
}
