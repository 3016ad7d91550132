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
import dev.edk.internal.value.Lists;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lowers groups with their totals, as several summaries of the same rows. */
record TotalsSql(Script script, Stage input, StreamType output) {
    Stage crosstab(CrosstabStep step) {

        BiFunction<String, List<String>, Stage> margin =
                (name, kept) -> summary(step.cell(), kept, List.of(Nodes.literal(Type.STRING, name)), step.value());
        return Stage.union(
                script,
                List.of(
                        margin.apply("cell", List.of("row", "column")),
                        margin.apply("column", List.of("column")),
                        margin.apply("grand", List.of()),
                        margin.apply("row", List.of("row"))));
    }

    Stage rollup(RollupStep step) {
        List<String> names = step.key().type().names();
        Stream<List<String>> choices = step.cube()
                ? IntStream.range(0, 1 << names.size())
                        .mapToObj(bits -> names.stream()
                                .filter(name -> (bits >> names.indexOf(name)) % 2 == 1)
                                .toList())
                : IntStream.rangeClosed(0, names.size()).mapToObj(count -> names.subList(0, count));
        List<Stage> levels = new ArrayList<>();
        for (List<String> kept : choices.toList()) {
            List<String> totalled =
                    names.stream().filter(name -> !kept.contains(name)).toList();
            List<Node> marks = new ArrayList<>(List.of(Nodes.literal(Type.INTEGER, (long) totalled.size())));
            if (step.cube()) {
                marks.add(Nodes.literal(Type.set(Type.STRING), totalled));
            }
            levels.add(summary(step.key(), kept, marks, step.value()));
        }
        return Stage.union(script, levels);
    }

    /** By some of the key's parts. In its own key the others are null, and the marks follow. */
    private Stage summary(Node key, List<String> kept, List<Node> marks, Node value) {
        Type keyType = output.key().orElseThrow();
        Optional<Node> grouped = Optional.of(kept)
                .filter(names -> !names.isEmpty())
                .map(names -> ImmutableNode.Struct.of(
                        names, names.stream().map(name -> Nodes.get(key, name)).toList()));
        List<Node> parts = key.type().names().stream()
                .map(name -> kept.contains(name)
                        ? Nodes.get(
                                Nodes.variable(
                                        Scope.GROUP, grouped.orElseThrow().type()),
                                name)
                        : Nodes.literal(keyType.field(name), null))
                .toList();
        Node own = ImmutableNode.Struct.of(keyType.names(), Lists.concat(parts, marks));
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
        List<String> names =
                IntStream.range(0, spanned.size()).mapToObj(i -> "f" + i).toList();
        GroupingSql.lower(listed, ImmutableNode.Struct.of(names, spanned));
        List<Term> rowKey = input.key().stream().toList();
        return input.over(Rows.of(script, input).joinNullSafe(Operation.JoinType.SEMI, listed, rowKey, rowKey));
    }
}
