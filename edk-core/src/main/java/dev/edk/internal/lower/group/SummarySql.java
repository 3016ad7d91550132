package dev.edk.internal.lower.group;

import dev.edk.internal.function.summary.Aggregation;
import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.step.Scope;
import dev.edk.internal.lower.aggregate.AggregateSql;
import dev.edk.internal.lower.aggregate.Summary;
import dev.edk.internal.lower.rows.AuditFigures;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.rows.Script;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.internal.program.Count;
import dev.edk.internal.program.Retry;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.value.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Lowers a summary of rows: its key, its aggregations and their audit figures. */
public record SummarySql(Script script) {
    /** One row for each group, on which the expressions can be lowered. */
    public Rows summarise(Stage input, Optional<Node> key, List<Node> expressions) {
        Sql sql = script.sql();
        List<Node.Aggregate> aggregates = expressions.stream()
                .flatMap(Nodes::all)
                .filter(Node.Aggregate.class::isInstance)
                .map(Node.Aggregate.class::cast)
                .distinct()
                .toList();
        Rows rows = Rows.of(script, input)
                .prepare(Stream.concat(key.stream(), aggregates.stream().flatMap(node -> node.children().stream()))
                        .toList());
        // A session's bounds are needed on each row by a message that names the group, by the author's code, and by
        // operands that read the group.
        Optional<Node> numbered = key.filter(node -> !script.takes(Retry.BLAME)
                        && aggregates.stream().flatMap(Nodes::all).noneMatch(SummarySql::needsGroup))
                .flatMap(GroupingSql::loneSession);
        key.ifPresent(node -> GroupingSql.lower(rows, node, numbered));

        List<Node> leaves = key.map(GroupingSql::leaves).orElse(List.of());
        List<Term> keys = rows.lowerToColumns(leaves);
        key.ifPresent(node -> {
            GroupingSql.dropRepeatsInGroup(rows, node, keys);
            bindGroup(rows, node, keys);
        });
        Map<Node.Aggregate, List<Term>> operands = AggregateSql.operands(rows, aggregates);
        operands.forEach((node, columns) -> audit(rows, keys, node, columns));

        Summary summary = new Summary(rows, keys);
        List<Term> parts = new ArrayList<>(keys);
        numbered.ifPresent(session -> {
            int place = leaves.indexOf(session);
            parts.set(place, parts.get(place).with(GroupingSql.bounds(summary, session, parts.get(place))));
        });
        Optional<Term> group = key.map(node -> new Term(assemble(node, parts.iterator()), node.type()));
        Map<Node, String> values = new HashMap<>();
        operands.forEach((node, columns) -> {
            AggregateSql aggregate = new AggregateSql(script.site(node.at(), group), summary, rows.key());
            values.put(node, sql.cast(aggregate.lower(node, columns), node.type()));
        });
        Rows groups = summary.finish();
        group.ifPresent(groups::keyBy);
        key.ifPresent(node -> bindGroup(groups, node, parts));
        // Each stays an expression, so that a branch which is not taken cannot overflow.
        values.forEach(groups::bind);
        return groups.prepare(
                expressions.stream().flatMap(SummarySql::streamValues).toList());
    }

    private static boolean needsGroup(Node node) {
        return (node instanceof Node.Variable variable && variable.name().equals(Scope.GROUP))
                || (node instanceof Node.Aggregate aggregate && aggregate.function() == Aggregation.CUSTOM);
    }

    /** The other streams that are read outside aggregations. */
    private static Stream<Node> streamValues(Node node) {
        return node instanceof Node.StreamValue
                ? Stream.of(node)
                : node instanceof Node.Aggregate
                        ? Stream.empty()
                        : node.children().stream().flatMap(SummarySql::streamValues);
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

    private void audit(Rows rows, List<Term> keys, Node.Aggregate node, List<Term> columns) {
        AuditFigures figures = script.figures();
        Optional<String> condition = node.where().map(each -> rows.lower(each).sql());
        Count offered = condition
                .map(each -> Count.values(rows.relation(), Sql.when(each, 1)))
                .orElse(rows.count());
        String subject = Formula.of(node);
        node.weight().ifPresent(weight -> {
            String missing = condition.map(each -> each + " AND ").orElse("") + rows.lower(weight.value()) + " IS NULL";
            figures.add(subject, "n_null_weight", Count.values(rows.relation(), Sql.when(missing, 1)));
        });
        Count admitted =
                node.weight().isPresent() ? Count.values(rows.relation(), columns.get(columns.size() - 1)) : offered;
        boolean countsNulls = node.function() == Aggregation.NULL_COUNT;
        boolean gaps =
                node.operands().stream().anyMatch(operand -> operand.type().nullable());
        List<Term> required = node.function() == Aggregation.COLLECT_ARRAY ? columns.subList(0, 1) : columns;
        Count counted = gaps || countsNulls ? Count.values(rows.relation(), Sql.unlessNull(required, "1")) : admitted;
        if (countsNulls) {
            figures.add(subject, "n", admitted, counted);
            figures.add(subject, "n_null", counted);
        } else {
            figures.add(subject, "n", counted);
            figures.add(subject, "n_null", admitted, counted);
        }
        if (node.function().holdsValues() && node.function().merge() == Aggregation.Merge.WHOLE_GROUP) {
            figures.add(subject, "values_held", counted);
        } else if (node.function().holdsValues()) {
            Term value = columns.get(0);
            Summary different = new Summary(rows.fork().dropNulls(value), Lists.append(keys, value));
            figures.add(subject, "values_held", Count.rows(different.finish().relation()));
        }
    }
}
