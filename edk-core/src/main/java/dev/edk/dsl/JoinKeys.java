package dev.edk.dsl;

import dev.edk.diagnostic.Code;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.step.join.KeyMatch;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Lists;
import dev.edk.type.Kind;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;

/** Lines up the two keys of a join. */
final class JoinKeys {
    private JoinKeys() {}

    /** Pairs the parts of compound keys by position. A name that stands at two positions could also be meant to pair with itself. */
    static List<KeyMatch> paired(Node left, Node right) {
        if (left.type().kind() != Kind.STRUCT || right.type().kind() != Kind.STRUCT) {
            return List.of(new KeyMatch(left, right));
        }
        List<String> lefts = left.type().names();
        List<String> rights = right.type().names();
        String keys = "The keys " + Text.quoteAll(lefts) + " and " + Text.quoteAll(rights);
        if (lefts.size() != rights.size()) {
            throw Code.TYPE_MISMATCH.error(
                    keys + " do not line up.", "List the same number of parts, in the same order.");
        }
        if (lefts.stream().anyMatch(name -> rights.contains(name) && rights.indexOf(name) != lefts.indexOf(name))) {
            throw Code.TYPE_MISMATCH.error(
                    keys + " have the same names in another order, so they could pair by name or by position.",
                    "To pair equal names, write the right key as r -> " + alignedByName(lefts, rights)
                            + ". To pair by position, give its parts the left's names: r -> " + renamed(right, lefts)
                            + ".");
        }
        return Lists.zip(lefts, rights, (ours, theirs) -> paired(Nodes.get(left, ours), Nodes.get(right, theirs)))
                .stream()
                .flatMap(List::stream)
                .toList();
    }

    private static String alignedByName(List<String> lefts, List<String> rights) {
        Iterator<String> others =
                rights.stream().filter(name -> !lefts.contains(name)).iterator();
        return lefts.stream()
                .map(name -> "r." + (rights.contains(name) ? name : others.next()))
                .collect(Collectors.joining(", ", "Row.of(", ")"));
    }

    private static String renamed(Node key, List<String> names) {
        List<String> fields = Lists.zip(
                key.type().names(),
                names,
                (own, name) -> Calls.untyped(Nodes.get(key, own)).getClass().getSimpleName() + " " + name + " = r."
                        + own + "; ");
        return "new Row() { " + String.join("", fields) + "}";
    }
}
