package dev.edk.sql;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.graph.JoinKind;
import dev.edk.graph.Level;
import dev.edk.graph.Node;
import dev.edk.graph.Scope;
import dev.edk.graph.Step;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lowers a join. One pass over the counts of each key finds fan-outs and unmatched rows before any row is joined. */
final class JoinSql {
    private final Script script;
    private final Sql sql;
    private final Step.Join step;
    private final Relation leftInput;
    private final Relation rightInput;
    private final Side left;
    private final Side right;

    /** {@code keys} must be equal for a match, and {@code shown} names a row's join key in messages. */
    private record Side(Rows rows, List<Term> keys, List<Term> shown) {
        static Side of(Rows rows) {
            return new Side(rows, new ArrayList<>(), new ArrayList<>());
        }

        Term add(Node node, Type type) {
            Sql sql = rows.script().sql();
            Term column = rows.copies(List.of(new Term(
                            sql.widen(rows.prepare(node).lower(node), type).sql(), type)))
                    .get(0);
            shown.add(column);
            return column;
        }

        String counts(String name) {
            return rows.script()
                    .define("SELECT $0, count(*) AS $1 FROM $2 GROUP BY $0", Sql.list(keys), name, rows.view());
        }
    }

    JoinSql(Script script, Relation input, Step.Join step) {
        this.script = script;
        this.sql = script.sql();
        this.step = step;
        leftInput = script.reusable(input);
        rightInput = script.scan(step.stream());
        left = Side.of(Rows.of(script, leftInput));
        right = Side.of(Rows.of(script, rightInput, Scope.RIGHT, Scope.RIGHT_KEY));
    }

    Relation lower(StreamType output) {
        for (Step.Match match : step.on()) {
            Type type = match.left().type().union(match.right().type());
            left.keys().add(left.add(match.left(), type));
            right.keys().add(right.add(match.right(), type));
        }
        step.asOf().ifPresent(this::matchTimes);
        String on = Sql.chain(
                "AND",
                IntStream.range(0, left.keys().size())
                        .mapToObj(i -> left.keys().get(i) + " = " + right.keys().get(i))
                        .toList());
        String rightCounts = right.counts("right_rows");
        int count = check(left.counts("left_rows"), rightCounts, on);
        JoinKind kind = step.kind();
        int cost = left.rows().cost() + Script.JOIN;
        if (kind.filters()) {
            return new Relation(
                    script.define(
                            "SELECT $0 FROM $1 LEFT JOIN $2 ON $3 WHERE right_rows IS $4NULL",
                            leftInput.all(),
                            left.rows().view(),
                            rightCounts,
                            on,
                            kind == JoinKind.SEMI ? "NOT " : ""),
                    output,
                    count,
                    cost);
        }
        List<String> renamed = IntStream.range(0, rightInput.columns().size())
                .mapToObj(i -> "c" + i + " AS d" + i)
                .toList();
        String joined = script.define(
                "SELECT * FROM $0 $1 JOIN $2 ON $3",
                script.define("SELECT *, true AS has_left FROM $0", left.rows().view()),
                kind == JoinKind.OUTER
                        ? "FULL"
                        : kind == JoinKind.RIGHT ? "RIGHT" : kind.keepsUnmatchedLeft() ? "LEFT" : "INNER",
                script.define(
                        "SELECT k AS right_key, $0, $1, true AS has_right FROM $2",
                        Sql.list(renamed),
                        Sql.list(right.keys()),
                        right.rows().view()),
                on);
        if (kind == JoinKind.OUTER) {
            refuseTwoNullKeys(joined);
        }
        Type keyType = output.key().orElseThrow();
        Term key = new Term(
                kind.pairsKeys()
                        ? sql.struct(keyType, List.of(Relation.KEY, "right_key"))
                        : kind == JoinKind.RIGHT ? "right_key" : Relation.KEY,
                keyType);
        Rows rows = new Rows(script, joined, Optional.of(key), count, cost);
        rows.bindRow(leftInput.type(), Scope.ROW, "c");
        rows.bindRow(rightInput.type(), Scope.RIGHT, "d");
        rows.bind(Scope.KEY, Relation.KEY);
        rows.bind(Scope.RIGHT_KEY, "right_key");
        rows.bind(Scope.HAS_LEFT, "(has_left IS NOT NULL)");
        rows.bind(Scope.HAS_RIGHT, "(has_right IS NOT NULL)");
        Node value = step.value().orElseThrow();
        List<Term> values = rows.prepare(value).spread(value);
        return rows.toRelation(rows.key(), values, output);
    }

    /** Unmatched rows whose own keys are null, one on each side, would share the key {left: null, right: null}. */
    private void refuseTwoNullKeys(String joined) {
        if (Stream.of(leftInput, rightInput)
                .allMatch(side -> side.key().orElseThrow().type().nullable())) {
            String twins = joined + " WHERE k IS NULL AND right_key IS NULL";
            script.report(
                    Level.ERROR,
                    Code.DUPLICATE_KEY
                            .because("Two rows have the same key.")
                            .withHelp(
                                    "Give the null group of each side a name, as in region.orElse(\"unknown\"), or filter it out."),
                    script.now(twins, List.of(Sql.when("count(*) > 1", "count(*)", 0)))
                            .get(0),
                    Optional.empty(),
                    sql.text(
                            "Each side has a row whose key is null. Nulls never match, so two rows would have the key {left: null, right: null}."),
                    twins,
                    List.of());
        }
    }

    /** Gives each left row the latest right time at or before its own, which then joins as one more key. */
    private void matchTimes(Step.Match times) {
        Type type = times.left().type().union(times.right().type());
        Term leftTime = left.add(times.left(), type);
        Term rightTime = right.add(times.right(), type);
        List<Term> keys = IntStream.range(0, left.keys().size())
                .mapToObj(i -> left.keys().get(i).with("f" + i))
                .toList();
        BiFunction<Side, Term, String> named = (side, time) ->
                Sql.list(IntStream.range(0, keys.size())
                                .mapToObj(i -> side.keys().get(i) + " AS f" + i)
                                .toList()) + ", " + time + " AS moment";
        String moments = script.define(
                "SELECT $0, moment, max(known) AS known FROM (SELECT $1, $2 AS known FROM $3 UNION ALL SELECT $4, $5 FROM $6) t WHERE moment IS NOT NULL GROUP BY $0, moment",
                Sql.list(keys),
                named.apply(right, rightTime),
                rightTime,
                right.rows().view(),
                named.apply(left, leftTime),
                sql.literal(type, null),
                left.rows().view());
        Term matched = new Term(sql.fresh("h"), type.orNull());
        String latest = script.store(
                script.define(
                        "SELECT $0, moment, max(known) OVER (PARTITION BY $0 ORDER BY moment) AS $1 FROM $2",
                        Sql.list(keys),
                        matched,
                        moments),
                script.slot());
        left.rows()
                .next(
                        Script.JOIN,
                        "SELECT l.*, r.$1 FROM $0 l LEFT JOIN $2 r ON $3 AND l.$4 = r.moment",
                        matched,
                        latest,
                        Sql.chain(
                                "AND",
                                IntStream.range(0, keys.size())
                                        .mapToObj(i -> "l." + left.keys().get(i) + " = r.f" + i)
                                        .toList()),
                        leftTime);
        left.keys().add(matched);
        right.keys().add(rightTime);
    }

    /** Refuses what the kind of join does not allow, and gives the slot of its row count. */
    private int check(String leftCounts, String rightCounts, String on) {
        JoinKind kind = step.kind();
        String lone = Sql.when("right_rows IS NULL", "left_rows", 0);
        String out =
                switch (kind) {
                    case SEMI -> Sql.when("right_rows IS NOT NULL", "left_rows");
                    case ANTI -> lone;
                    case INNER, LOOKUP, INNER_MANY, LEFT, LEFT_MANY, RIGHT, OUTER ->
                        (kind.keepsUnmatchedRight() ? "coalesce(left_rows, 1)" : "left_rows") + " * "
                                + (kind.keepsUnmatchedLeft() ? "coalesce(right_rows, 1)" : "right_rows");
                };
        List<Integer> slots = script.now(
                leftCounts + " FULL JOIN " + rightCounts + " ON " + on,
                Stream.of(
                                lone,
                                Sql.when("left_rows IS NULL", "right_rows"),
                                Sql.when("right_rows > 1", "left_rows"),
                                Sql.when("left_rows > 1", "right_rows"),
                                out)
                        .map(each -> "coalesce(sum(" + each + "), 0)")
                        .toList());
        script.figure("", "unmatched_left", slots.get(0));
        script.figure("", "unmatched_right", slots.get(1));
        String other = Failures.inert(step.stream());
        if (kind.oneRight()) {
            refuse(
                    Code.FAN_OUT.because("Several rows of " + other + " match $0."),
                    slots.get(2),
                    left,
                    rightCounts,
                    on,
                    "right_rows",
                    "> 1");
        }
        if (kind.oneLeft()) {
            refuse(
                    Code.FAN_OUT.because("Several rows match $0 of " + other + "."),
                    slots.get(3),
                    right,
                    leftCounts,
                    on,
                    "left_rows",
                    "> 1");
        }
        if (kind == JoinKind.LOOKUP) {
            refuse(
                    Code.NO_MATCH.because("No row of " + other + " matches $0."),
                    slots.get(0),
                    left,
                    rightCounts,
                    on,
                    "right_rows",
                    "IS NULL");
        }
        return slots.get(4);
    }

    private void refuse(
            Diagnostic problem, int count, Side side, String counts, String on, String matches, String test) {
        String message = Sql.fill(
                "concat('the join key ', concat_ws(', ', $0), ' has ', coalesce($1, 'no'), ' matches')",
                Sql.list(side.shown().stream().map(script.text()::json).toList()),
                sql.cast(matches, Type.STRING));
        Optional<Term> key = side.rows().key();
        script.report(
                Level.ERROR,
                problem,
                count,
                key,
                message,
                Sql.fill("$0 LEFT JOIN $1 ON $2 WHERE $3 $4", side.rows().view(), counts, on, matches, test),
                key.stream().toList());
    }
}
