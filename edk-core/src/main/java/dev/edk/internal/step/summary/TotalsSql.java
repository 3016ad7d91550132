package dev.edk.internal.step.summary;

import dev.edk.internal.function.summary.Grouper;
import dev.edk.internal.graph.expression.ImmutableNode;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.step.Scope;
import dev.edk.internal.lower.group.GroupingSql;
import dev.edk.internal.lower.group.SummarySql;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.rows.Script;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Operation;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lowers groups with their totals, as several summaries of the same rows. */
record TotalsSql(Script script, Stage input, StreamType output) {
    Stage crosstab(CrosstabStep step) {
        Node key = step.cell();
        Map<String, List<String>> margins = new TreeMap<>(Map.of(
                "grand",
                List.of(),
                "row",
                List.of("row"),
                "column",
                List.of("column"),
                "cell",
                List.of("row", "column")));
        return Stage.union(
                script,
                margins.entrySet().stream()
                        .map(margin -> summary(
                                key,
                                margin.getValue(),
                                List.of(Nodes.literal(Type.STRING, margin.getKey())),
                                step.value()))
                        .toList());
    }

    Stage rollup(RollupStep step) {
        List<String> names = step.key().type().names();
        Stream<List<String>> choices = step.cube()
                ? IntStream.range(0, 1 << names.size())
                        .mapToObj(bits -> names.stream()
                                .filter(name -> (bits >> names.indexOf(name)) % 2 == 1)
                                .toList())
                : IntStream.rangeClosed(0, names.size()).mapToObj(count -> names.subList(0, count));
        return Stage.union(
                script,
                choices.map(kept -> {
                            List<Node> marks = new ArrayList<>(
                                    List.of(Nodes.literal(Type.INTEGER, (long) names.size() - kept.size())));
                            if (step.cube()) {
                                marks.add(Nodes.literal(
                                        Type.set(Type.STRING),
                                        names.stream()
                                                .filter(name -> !kept.contains(name))
                                                .toList()));
                            }
                            return summary(step.key(), kept, marks, step.value());
                        })
                        .toList());
    }

    /** By some of the key's parts. In its own key the others are null, and the marks follow. */
    private Stage summary(Node key, List<String> kept, List<Node> marks, Node value) {
        Type keyType = output.key().orElseThrow();
        Optional<Node> grouped = Optional.of(kept)
                .filter(names -> !names.isEmpty())
                .map(names -> ImmutableNode.Struct.of(
                        names, names.stream().map(name -> Nodes.get(key, name)).toList()));
        Node own = ImmutableNode.Struct.of(
                keyType.names(),
                Stream.concat(
                                key.type().names().stream()
                                        .map(name -> kept.contains(name)
                                                ? Nodes.get(
                                                        Nodes.variable(
                                                                Scope.GROUP,
                                                                grouped.orElseThrow()
                                                                        .type()),
                                                        name)
                                                : Nodes.literal(keyType.field(name), null)),
                                marks.stream())
                        .toList());
        Node row = Nodes.substitute(value, Map.of(Nodes.variable(Scope.GROUP, keyType), own));
        Rows groups = new SummarySql(script).summarise(included(key, kept), grouped, List.of(row));
        List<Term> values = groups.spread(row);
        groups.keyBy(groups.lower(own));
        return groups.toStage(values, output);
    }

    /** A total leaves out the rows that an inclusion list of a part which it spans leaves out of the groups. */
    private Stage included(Node key, List<String> kept) {
        List<Node> spanned = key.type().names().stream()
                .filter(name -> !kept.contains(name))
                .flatMap(name -> Nodes.groupers(Nodes.get(key, name)).stream())
                .filter(call -> call.function() == Grouper.INCLUDING)
                .map(Node.class::cast)
                .toList();
        if (spanned.isEmpty()) {
            return input;
        }
        Rows listed = Rows.of(script, input).prepare(spanned);
        GroupingSql.lower(
                listed,
                ImmutableNode.Struct.of(
                        IntStream.range(0, spanned.size())
                                .mapToObj(i -> "f" + i)
                                .toList(),
                        spanned));
        List<Term> rowKey = input.key().stream().toList();
        return input.over(Rows.of(script, input)
                .joinAlike(Operation.JoinType.SEMI, listed, rowKey, rowKey)
                .relation());
    }
}
