package dev.edk.internal.lower.rows;

import dev.edk.internal.function.scalar.CollectionFunction;
import dev.edk.internal.function.summary.Grouper;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Operation;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Turns searches of a collection that is the same for all rows into joins. Each row gets a list of just the element that it looks
 * for, or of none. The search then runs on that list as on any other, and so keeps its meaning and fails where it did.
 */
record Lookups(Rows rows) {
    /** Whether the call is such a search, for a value that can be computed from the rows as they are. */
    boolean joins(Node.Call call) {
        if (call.function() != CollectionFunction.LOOKUP && call.function() != CollectionFunction.CONTAINS) {
            return false;
        }
        Node collection = call.operands().get(0);
        Node sought = call.operands().get(1);
        return Nodes.streamsRead(collection).findAny().isPresent()
                && !collection.type().nullable()
                && !Nodes.fallible(collection)
                && computable(collection, name -> false)
                && computable(sought, rows::binds)
                // Converting to the widest decimals could fail in a row that never searches.
                && (part(call).required().equals(sought.type().required())
                        || !part(call).union(sought.type()).holds(type -> type.precision() == Type.MAX_PRECISION));
    }

    /** What the elements are compared by. */
    private static Type part(Node.Call call) {
        Type collection = call.operands().get(0).type();
        return call.function() == CollectionFunction.LOOKUP ? collection.key() : collection.element();
    }

    private static boolean computable(Node node, Predicate<String> bound) {
        if (node instanceof Node.Variable variable) {
            return bound.test(variable.name());
        }
        if (node instanceof Node.Lambda lambda) {
            return computable(
                    lambda.body(),
                    bound.or(name -> lambda.parameters().stream()
                            .anyMatch(each -> each.name().equals(name))));
        }
        boolean looksFurther = node instanceof Node.Aggregate
                || node instanceof Node.Over
                || (node instanceof Node.Call call
                        && (call.function().runsCode() || call.function() instanceof Grouper || Nodes.analytic(call)));
        return !looksFurther && node.children().stream().allMatch(child -> computable(child, bound));
    }

    /** Gives the SQL of each row's list. */
    String join(Node.Call call) {
        Script script = rows.script();
        Sql sql = script.sql();
        Node collection = call.operands().get(0);
        Node sought = call.operands().get(1);
        boolean byKey = call.function() == CollectionFunction.LOOKUP;

        Rows elements;
        Term element;
        Optional<Stage> entries = Optional.of(collection)
                .filter(Node.StreamValue.class::isInstance)
                .map(stream -> rows.stream(((Node.StreamValue) stream).stream()))
                .filter(stage -> stage.type().keyed());
        if (entries.isPresent()) {
            elements = Rows.of(script, entries.get());
            element = entries.get().entry(sql);
        } else {
            elements = rows.single().prepare(collection);
            element = elements.unnest(elements.lower(collection)).element();
        }
        if (collection.type().kind() == Kind.ARRAY) {
            element = elements.column(sql.oneZero(element));
            elements.then(new Operation.Aggregate(List.of(Script.name(element)), Map.of()));
        }

        Type both = part(call).union(sought.type());
        Term compared = byKey ? entries.flatMap(Stage::key).orElse(sql.field(element, "key")) : element;
        Term list = new Term(sql.of(Idiom.LIST, element), Type.array(element.type()));
        List<Term> right = elements.copies(List.of(sql.oneZero(sql.widen(compared, both)), list));
        Term left = rows.column(sql.oneZero(sql.widen(rows.lowerOrNull(sought), both)));
        boolean nullsMatch = left.type().nullable() && compared.type().nullable();
        Operation.Match match = new Operation.Match(Script.name(left), Script.name(right.get(0)), nullsMatch);
        rows.join(new Operation.Join(Operation.JoinType.LEFT, List.of(match), true), elements);
        return sql.orEmpty(right.get(1).sql(), list.type());
    }
}
