package dev.edk.internal.lower;

import dev.edk.internal.function.summary.Grouper;
import dev.edk.internal.graph.expression.ImmutableNode;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.rows.Script;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Operation;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lowers a cross table as four summaries of the same rows. */
record CrosstabSql(Script script, Stage input, Step.Crosstab step) {
    Stage lower(StreamType output) {
        return Stage.union(
                script,
                Stream.of("grand", "row", "column", "cell")
                        .map(margin -> part(margin, output))
                        .toList());
    }

    private Stage part(String margin, StreamType output) {
        Sql sql = script.sql();
        Type keyType = output.key().orElseThrow();
        Map<String, Node> sides = new LinkedHashMap<>();
        if (margin.equals("cell") || margin.equals("row")) {
            sides.put("row", step.row());
        }
        if (margin.equals("cell") || margin.equals("column")) {
            sides.put("column", step.column());
        }
        Rows groups = new SummarySql(script)
                .summarise(
                        included(sides.keySet()),
                        Optional.of(sides).filter(each -> !each.isEmpty()).map(Nodes::struct),
                        List.of(step.value()));
        Function<String, String> side = name -> sides.containsKey(name)
                ? sql.field(groups.key().orElseThrow(), name).sql()
                : sql.literal(keyType.field(name), null);
        List<Term> values = groups.spread(step.value());
        groups.keyBy(new Term(
                sql.struct(keyType, List.of(side.apply("row"), side.apply("column"), sql.text(margin))), keyType));
        return groups.toStage(values, output);
    }

    /** A margin leaves out the rows that an inclusion list of the side which it spans leaves out of the cells. */
    private Stage included(Set<String> grouped) {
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
        Rows kept = Rows.of(script, input).prepare(spanned);
        GroupingSql.lower(
                kept,
                ImmutableNode.Struct.of(
                        IntStream.range(0, spanned.size())
                                .mapToObj(i -> "f" + i)
                                .toList(),
                        spanned));
        List<Term> key = input.key().stream().toList();
        return input.over(Rows.of(script, input)
                .joinAlike(Operation.JoinType.SEMI, kept, key, key)
                .relation());
    }
}
