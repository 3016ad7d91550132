package dev.edk.sql;

import static java.util.Objects.requireNonNull;

import dev.edk.function.Aggregation;
import dev.edk.function.Grouper;
import dev.edk.graph.Formula;
import dev.edk.graph.ImmutableNode;
import dev.edk.graph.Node;
import dev.edk.graph.Nodes;
import dev.edk.graph.Scope;
import dev.edk.graph.Step;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lowers the steps that summarise rows. */
record SummarySql(Script script) {
    /** The input of a GROUP BY: the key's parts and the aggregations' operands, as columns. */
    record Prepared(Rows rows, List<Term> keys, Optional<Node> numbered, Map<Node.Aggregate, List<Term>> operands) {}

    static List<Node.Aggregate> aggregates(List<Node> expressions) {
        return expressions.stream()
                .flatMap(Nodes::all)
                .filter(Node.Aggregate.class::isInstance)
                .map(Node.Aggregate.class::cast)
                .distinct()
                .toList();
    }

    Prepared prepare(Relation input, Optional<Node> key, List<Node.Aggregate> aggregates) {
        List<Node> perRow = Stream.concat(key.stream(), aggregates.stream().flatMap(node -> node.children().stream()))
                .toList();
        Rows rows = Rows.narrowed(script, script.reusable(input), perRow).prepare(perRow);
        // Careful messages, the author's code and operands that read the group need a session's bounds on each row.
        Optional<Node> numbered = key.filter(node -> !script.careful()
                        && aggregates.stream().flatMap(Nodes::all).noneMatch(SummarySql::needsGroup))
                .flatMap(GroupingSql::loneSession);
        key.ifPresent(node -> GroupingSql.lower(rows, node, numbered));
        // Each part of the key gets a column of its own, so that grouping by a value and aggregating it never mix.
        List<Term> keys = rows.copies(key.map(GroupingSql::leaves).orElse(List.of()).stream()
                .map(leaf -> script.sql().oneZero(rows.lower(leaf)))
                .toList());
        key.ifPresent(node -> {
            GroupingSql.onceEach(rows, node, keys);
            bindGroup(rows, node, keys);
        });
        Map<Node.Aggregate, List<Term>> operands = AggregateSql.operands(rows, aggregates);
        if (script.careful()
                || operands.entrySet().stream()
                        .anyMatch(each -> !onePass(each.getKey().function())
                                || each.getValue().stream()
                                        .anyMatch(operand -> operand.type().nullable()))) {
            rows.reusable();
        }
        operands.forEach((node, columns) -> audit(rows, node, columns));
        return new Prepared(rows, keys, numbered, operands);
    }

    private static boolean needsGroup(Node node) {
        return (node instanceof Node.Variable variable && variable.name().equals(Scope.GROUP))
                || (node instanceof Node.Aggregate aggregate && aggregate.function() == Aggregation.CUSTOM);
    }

    /** One row for each group, on which the expressions can be lowered. */
    Rows summarise(Relation input, Optional<Node> key, List<Node> expressions) {
        Prepared prepared = prepare(input, key, aggregates(expressions));
        Summary summary = new Summary(prepared.rows(), prepared.keys());
        List<Term> parts = new ArrayList<>(prepared.keys());
        prepared.numbered().ifPresent(session -> {
            int place = GroupingSql.leaves(key.orElseThrow()).indexOf(session);
            parts.set(
                    place,
                    parts.get(place).with(GroupingSql.bounds(summary, prepared.rows(), session, parts.get(place))));
        });
        return groups(
                summary,
                parts,
                key,
                expressions,
                (node, site) -> new AggregateSql(site, summary, prepared.rows().key())
                        .lower(node, requireNonNull(prepared.operands().get(node))));
    }

    /** Finishes a summary, in which the key has these parts, with each aggregation lowered as given. */
    Rows groups(
            Summary summary,
            List<Term> parts,
            Optional<Node> key,
            List<Node> expressions,
            BiFunction<Node.Aggregate, Site, String> lowering) {
        Optional<Term> group = key.map(node -> new Term(assemble(node, parts.iterator()), node.type()));
        Map<Node, String> values = new HashMap<>();
        aggregates(expressions)
                .forEach(node -> values.put(
                        node, script.sql().cast(lowering.apply(node, script.site(node.at(), group)), node.type())));
        Rows groups = summary.finish();
        group.ifPresent(groups::keyBy);
        key.ifPresent(node -> bindGroup(groups, node, parts));
        // Each stays an expression, so that a branch which is not taken cannot overflow.
        values.forEach(groups::bind);
        groups.recount();
        return groups.prepare(
                expressions.stream().flatMap(SummarySql::streamValues).toList());
    }

    /** The other streams that are read outside aggregations. */
    private static Stream<Node> streamValues(Node node) {
        return node instanceof Node.StreamValue
                ? Stream.of(node)
                : node instanceof Node.Aggregate
                        ? Stream.empty()
                        : node.children().stream().flatMap(SummarySql::streamValues);
    }

    private static boolean onePass(Aggregation function) {
        return function.runs() && function != Aggregation.FIND_MAXIMUM;
    }

    private String assemble(Node key, Iterator<Term> leaves) {
        return key instanceof Node.Struct struct && !struct.values().isEmpty()
                ? script.sql()
                        .struct(
                                key.type(),
                                struct.values().stream()
                                        .map(value -> assemble(value, leaves))
                                        .toList())
                : leaves.next().sql();
    }

    private void bindGroup(Rows rows, Node key, List<Term> keys) {
        rows.bind(Scope.GROUP, assemble(key, keys.iterator()));
        bindParts(rows, key, Nodes.variable(Scope.GROUP, key.type()), keys.iterator());
    }

    private static void bindParts(Rows rows, Node part, Node fromKey, Iterator<Term> leaves) {
        if (part instanceof Node.Struct struct && !struct.values().isEmpty()) {
            struct.names().forEach(name -> bindParts(rows, Nodes.get(struct, name), Nodes.get(fromKey, name), leaves));
        } else {
            rows.bind(fromKey, leaves.next().sql());
        }
    }

    private void audit(Rows rows, Node.Aggregate node, List<Term> columns) {
        int admitted = node.where()
                .map(condition -> script.later(rows.view(), "count(" + Sql.when(rows.lower(condition), 1) + ")"))
                .orElse(rows.count());
        boolean gaps =
                node.operands().stream().anyMatch(operand -> operand.type().nullable());
        List<Term> required = node.function() == Aggregation.COLLECT_ARRAY ? columns.subList(0, 1) : columns;
        int counted = gaps || node.function() == Aggregation.NULL_COUNT
                ? script.later(rows.view(), "count(" + Sql.unlessNull(required, "1") + ")")
                : admitted;
        boolean countsNulls = node.function() == Aggregation.NULL_COUNT;
        script.figure(Formula.of(node), "n", countsNulls ? admitted : counted, countsNulls ? counted : Program.ZERO);
        script.figure(
                Formula.of(node), "n_null", countsNulls ? counted : admitted, countsNulls ? Program.ZERO : counted);
    }

    Relation aggregate(Relation input, Step.Aggregate step, StreamType output) {
        Rows groups = summarise(input, step.key(), List.of(step.value()));
        List<Term> values = groups.spread(step.value());
        return groups.toRelation(groups.key(), values, output);
    }

    Relation crosstab(Relation given, Step.Crosstab step, StreamType output) {
        Relation input = script.reusable(given);
        Sql sql = script.sql();
        Type keyType = output.key().orElseThrow();
        List<String> parts = new ArrayList<>();
        for (String margin : List.of("grand", "row", "column", "cell")) {
            Map<String, Node> sides = new LinkedHashMap<>();
            if (margin.equals("cell") || margin.equals("row")) {
                sides.put("row", step.row());
            }
            if (margin.equals("cell") || margin.equals("column")) {
                sides.put("column", step.column());
            }
            Rows groups = summarise(
                    included(input, step, sides.keySet()),
                    Optional.of(sides).filter(each -> !each.isEmpty()).map(Nodes::struct),
                    List.of(step.value()));
            Function<String, String> side = name -> sides.containsKey(name)
                    ? sql.field(groups.key().orElseThrow(), name).sql()
                    : sql.literal(keyType.field(name), null);
            List<Term> values = groups.spread(step.value());
            Relation part = groups.toRelation(
                    Optional.of(
                            sql.struct(keyType, List.of(side.apply("row"), side.apply("column"), sql.text(margin)))),
                    values,
                    output);
            parts.add("SELECT * FROM " + script.store(part).view());
        }
        return script.counted(script.define("$0", String.join(" UNION ALL ", parts)), output, Script.LIGHT);
    }

    /** A margin leaves out the rows that an inclusion list of the side which it spans leaves out of the cells. */
    private Relation included(Relation input, Step.Crosstab step, Set<String> grouped) {
        List<Node> spanned = Stream.of(Map.entry("row", step.row()), Map.entry("column", step.column()))
                .filter(side -> !grouped.contains(side.getKey()))
                .map(Map.Entry::getValue)
                .flatMap(side -> Nodes.groupers(side).stream())
                .filter(call -> call.function() == Grouper.INCLUDING)
                .map(Node.class::cast)
                .toList();
        if (spanned.isEmpty()) {
            return input;
        }
        Rows rows = Rows.of(script, input).prepare(spanned);
        GroupingSql.lower(
                rows,
                ImmutableNode.Struct.of(
                        IntStream.range(0, spanned.size())
                                .mapToObj(i -> "f" + i)
                                .toList(),
                        spanned));
        return script.counted(
                script.define("SELECT DISTINCT $0 FROM $1", input.all(), rows.view()), input.type(), Script.HEAVY);
    }
}
