package dev.edk.internal.plan;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.diagnostic.Problems;
import dev.edk.internal.format.text.Literals;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.step.Scope;
import dev.edk.internal.observe.Facts;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.stored.Conversion;
import dev.edk.internal.text.Text;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.Discards;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.type.StreamType;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Guards what nothing can rebuild: the values of {@code stream set}, the rows of feeds and landing folders, and the
 * versions that pipelines keep. Whether a new type loses any value is known only from the rows: see {@link Conversion}.
 */
public final class IrreplaceableData {
    private IrreplaceableData() {}

    /** Adds a problem for all such rows that a graph has no place for, unless they are discarded. */
    static void guard(Facts facts, Graph next, Discards discards, Problems problems) {
        refuseIdle(facts.head(), discards.streams(), problems);
        discards.parts().forEach((name, parts) -> {
            Optional<StoredStream> held =
                    facts.head().stream(name).irreplaceable().filter(any -> next.has(name));
            Set<String> changed = held.map(rows -> Conversion.changed(rows.layout(), layout(next, name)))
                    .orElse(Set.of());
            // A landing folder knows its own files.
            parts.stream()
                    .filter(part -> !changed.contains(part)
                            && held.filter(StoredStream::landed).isEmpty())
                    .forEach(part -> problems.add(Discards.nothingIn(name, part)));
        });
        facts.head().streams().stream()
                .filter(stream -> !discards.whole(stream.name()))
                .flatMap(stream -> stream.irreplaceable().stream())
                .forEach(held -> loss(held, facts, next, discards).ifPresent(problems::add));
    }

    /** Adds a problem for each stream that is to be discarded, and holds nothing that could be. */
    public static void refuseIdle(Commit head, Collection<String> discard, Problems problems) {
        discard.forEach(name -> problems.attempt(() -> {
            if (head.stream(name).irreplaceable().isEmpty() && !name.startsWith(StreamDefinition.WRITEABLE)) {
                throw Code.NOT_WRITEABLE.error(
                        name + " is not a writeable stream or a landing folder, and holds no versions.",
                        "It has nothing to discard, so leave it out of --discard.");
            }
        }));
    }

    private static Layout layout(Graph graph, String name) {
        return Layout.of(graph.stream(name), graph.type(name));
    }

    /** What written rows or versions need to have the graph's type, if they have another. */
    static Optional<Conversion> conversion(StoredStream held, Graph next, Discards discards) {
        StreamType type = next.type(held.name());
        boolean same = type.whole().equals(held.type().whole())
                && type.keyed() == held.type().keyed()
                && (!held.written() || type.keyCopies().equals(held.type().keyCopies()));
        return Optional.of(held)
                .filter(any -> !same)
                .map(any -> Conversion.of(
                        held.layout(),
                        layout(next, held.name()),
                        next.formerColumns(held.name()),
                        discards.partsOf(held.name())));
    }

    private static Optional<Diagnostic> loss(StoredStream held, Facts facts, Graph next, Discards discards) {
        String name = held.name();
        if (held.landed() && held.rows().orElseThrow() == 0) {
            return Optional.empty();
        }
        if (!next.has(name)) {
            Diagnostic problem = wouldDiscard(held, "this template removes it");
            return Optional.of(
                    name.startsWith(StreamDefinition.REJECTED)
                            ? problem
                            : problem.withHelp("If it has a new name, add .formerly("
                                    + Literals.of(name.substring(name.indexOf('.') + 1)) + ") to its builder. If not: "
                                    + problem.help()));
        }
        Optional<String> clause;
        if (held.landed()) {
            clause = Optional.ofNullable(facts.contents().get(name))
                    .filter(any -> !next.stream(name).keepsRemoved(next))
                    .map(present -> rowsNotAmong(held, Set.copyOf(present.values())))
                    .filter(rows -> rows > 0)
                    .map(rows -> "has it without keepRemoved(), which drops " + Text.count(rows, "row"));
        } else if (held.written()) {
            clause = conversion(held, next, discards)
                    .filter(conversion -> !conversion.givesKeys())
                    .map(conversion -> conversion.from().type().keyed()
                                    && conversion.to().type().keyed()
                            ? "changes its key"
                            : "changes its type");
        } else {
            clause = next.stream(name).keepsVersions()
                    ? changedVersionKey(held, facts, next, discards)
                    : Optional.of("has it without its `versions` step");
        }
        return clause.map(what -> wouldDiscard(held, "this template " + what));
    }

    private static long rowsNotAmong(StoredStream held, Set<String> contents) {
        return held.inputs()
                .filter(input -> !contents.contains(input.content()))
                .mapToLong(Segment.Input::rows)
                .sum();
    }

    /** Versions under another key or time cannot be added to those that are kept. A column of them may be renamed or widened. */
    private static Optional<String> changedVersionKey(StoredStream held, Facts facts, Graph next, Discards discards) {
        Node before = facts.versionKeys().get(held.name());
        Node after = next.versionKeys().get(held.name());
        if (before == null || after == null || before.equals(after)) {
            return Optional.empty();
        }
        UnaryOperator<String> renamed = conversion(held, next, discards)
                .<UnaryOperator<String>>map(conversion -> conversion::renamed)
                .orElse(name -> name);
        Map<String, Node> columns = new HashMap<>();
        Nodes.all(after).forEach(node -> {
            if (node instanceof Node.Variable column) {
                columns.put(column.name(), column);
            }
        });
        Function<Node, Optional<Node>> asNow =
                node -> node instanceof Node.Variable column && column.name().startsWith(Scope.ROW)
                        ? Optional.ofNullable(columns.get(
                                Scope.ROW + renamed.apply(column.name().substring(Scope.ROW.length()))))
                        : Optional.empty();
        Optional<String> change =
                Optional.of("changes their key or time from " + Formula.of(before) + " to " + Formula.of(after));
        try {
            return change.filter(
                    any -> !Nodes.spread(Nodes.rewrite(before, asNow)).equals(Nodes.spread(after)));
        } catch (EdkException noSuchExpressionNow) {
            return change;
        }
    }

    /** What a stream holds, for a message. */
    public static String held(StoredStream held) {
        return held.fed()
                ? "rows that were written to it"
                : held.written()
                        ? "a value written with `edk stream set`"
                        : held.landed()
                                ? "the rows of files that may be gone"
                                : "versions that cannot be computed again";
    }

    /** {@code loss} is a clause, as in "this template removes it". */
    public static Diagnostic wouldDiscard(StoredStream held, String loss) {
        return Code.WOULD_DISCARD
                .because(held.name() + " holds " + held(held) + ", and " + loss + ".")
                .withHelp("Save the " + (held.fed() || held.landed() ? "rows" : held.written() ? "value" : "history")
                        + " with `edk stream get` if you need it, then add --discard " + Text.quote(held.name()) + "."
                        + (held.fed()
                                ? " A deploy leaves the producers' positions, so replay under a new producer's name."
                                : ""))
                .withDetail("stream", held.name());
    }
}
