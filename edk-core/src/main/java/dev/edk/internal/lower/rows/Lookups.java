package dev.edk.internal.lower.rows;

import dev.edk.internal.function.scalar.CollectionFunction;
import dev.edk.internal.function.summary.Grouper;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.program.Retry;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Measure;
import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.Scalar;
import dev.edk.internal.tree.Trees;
import dev.edk.internal.value.Lists;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Turns searches of a collection that is the same for all rows into joins. Each row gets a short list of the elements that it may look
 * for. The search then runs on that list as on any other, and so keeps its meaning and fails where it did.
 */
record Lookups(Rows rows) {
    /** The elements of a collection, one to a row, and the columns of each and of what it is compared by. */
    private record Elements(Rows rows, Term element, Term compared) {}

    /** Joins in the short lists for a call that is a search, or for those in its lambda. */
    void prepare(Node.Call call) {
        prepare(List.of(), call, rows::binds);
    }

    /** {@code within} are the calls in whose lambdas it lies, the outermost first, and {@code bound} tests the variables that it may read. */
    private void prepare(List<Node.Call> within, Node.Call call, Predicate<String> bound) {
        if (joins(call, bound)
                && rows.shortLists().of(within, call).isEmpty()
                && !wouldBlameDroppedRows(within, call)) {
            String list = within.isEmpty() ? joinOne(call) : joinSeveral(within, call);
            rows.shortLists()
                    .put(within, call, nullWithCollection(call.operands().get(0), list));
        }
        lambda(call)
                .filter(any -> computable(call.operands().get(0), bound)
                        && !makesSeries(call.operands().get(0)))
                .ifPresent(lambda -> callsOutsideLambdas(lambda.body())
                        .forEach(inner ->
                                prepare(Lists.append(within, call), inner, bound.or(element(lambda)::equals))));
    }

    /**
     * A join reads a column in every row, so one that can fail would do so in rows that a later step drops. The run that follows such a
     * failure searches without the join. It keeps the commonest kind, without which it might take hours to name a row.
     */
    private boolean wouldBlameDroppedRows(List<Node.Call> within, Node.Call search) {
        if (!rows.script().takes(Retry.BLAME)
                || (within.isEmpty() && !search.operands().get(0).type().nullable())) {
            return false;
        }
        Set<String> failing = new HashSet<>();
        for (Relation node : Trees.inputsFirst(List.of(rows.relation()))) {
            if (node.operation() instanceof Operation.Project project) {
                project.values().forEach((column, value) -> {
                    if (value.canFail() || !Collections.disjoint(value.columns(), failing)) {
                        failing.add(column.name());
                    }
                });
            }
        }
        return variables(within, search)
                .flatMap(variable -> Scalar.of(variable).columns().stream())
                .anyMatch(failing::contains);
    }

    /** The join would list its elements even in the rows where a condition keeps it from being huge. */
    private static boolean makesSeries(Node list) {
        return Nodes.all(list)
                .anyMatch(node ->
                        node instanceof Node.Call call && call.function() == CollectionFunction.INTEGERS_BETWEEN);
    }

    private static Optional<Node.Lambda> lambda(Node.Call call) {
        return call.operands().stream()
                .filter(Node.Lambda.class::isInstance)
                .map(Node.Lambda.class::cast)
                .findFirst();
    }

    /** The name of the parameter that takes each element. A fold's state comes before it. */
    private static String element(Node.Lambda lambda) {
        return lambda.parameters().get(lambda.parameters().size() - 1).name();
    }

    /** Operands come before what uses them. */
    private static Stream<Node.Call> callsOutsideLambdas(Node node) {
        return node instanceof Node.Lambda
                ? Stream.empty()
                : Stream.concat(
                        node.children().stream().flatMap(Lookups::callsOutsideLambdas),
                        node instanceof Node.Call call ? Stream.of(call) : Stream.empty());
    }

    /** Whether the call is such a search, for a value that can be computed ahead. */
    private static boolean joins(Node.Call call, Predicate<String> bound) {
        if (call.function() != CollectionFunction.LOOKUP && call.function() != CollectionFunction.CONTAINS) {
            return false;
        }
        Node collection = call.operands().get(0);
        Node sought = call.operands().get(1);
        return Nodes.streamsRead(collection).findAny().isPresent()
                && !canFail(collection)
                && computable(collection, name -> false)
                && computable(sought, bound)
                // Converting to the widest decimals could fail in a row that never searches.
                && (part(call).required().equals(sought.type().required())
                        || !part(call).union(sought.type()).holds(type -> type.precision() == Type.MAX_PRECISION));
    }

    private static boolean canFail(Node collection) {
        return Nodes.all(collection)
                .anyMatch(node -> node instanceof Node.Call call && Nodes.canFail(call) && !givesNullIfMissing(call));
    }

    /** Whether it is a {@code getOrNull}, which is how most collections that may be null come about. */
    private static boolean givesNullIfMissing(Node.Call call) {
        return (call.function() == CollectionFunction.LOOKUP || call.function() == CollectionFunction.ELEMENT)
                && Nodes.operands(call.operands()).flag(2);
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

    private Elements elements(Node.Call search) {
        Sql sql = rows.script().sql();
        Node collection = search.operands().get(0);
        Rows elements;
        Term element;
        Optional<Stage> entries = Optional.of(collection)
                .filter(Node.StreamValue.class::isInstance)
                .map(stream -> rows.stream(((Node.StreamValue) stream).stream()))
                .filter(stage -> stage.type().keyed());
        if (entries.isPresent()) {
            elements = Rows.of(rows.script(), entries.get());
            element = entries.get().entry(sql);
        } else {
            elements = rows.single().prepare(collection);
            element = elements.unnest(elements.lower(collection)).element();
        }
        if (collection.type().kind() == Kind.ARRAY) {
            element = elements.column(sql.oneZero(element));
            elements.then(new Operation.Aggregate(List.of(Script.name(element)), Map.of()));
        }
        Term compared = search.function() == CollectionFunction.LOOKUP
                ? entries.flatMap(Stage::key).orElse(sql.field(element, "key"))
                : element;
        return new Elements(
                elements,
                element,
                elements.copies(List.of(comparable(search, compared))).get(0));
    }

    private Term comparable(Node.Call search, Term value) {
        Sql sql = rows.script().sql();
        return sql.oneZero(
                sql.widen(value, part(search).union(search.operands().get(1).type())));
    }

    private static void join(Rows seeking, Operation.JoinType type, Term sought, Elements elements, Node.Call search) {
        boolean nullsMatch = sought.type().nullable() && part(search).nullable();
        Operation.Match match = new Operation.Match(Script.name(sought), Script.name(elements.compared()), nullsMatch);
        seeking.join(new Operation.Join(type, List.of(match), true), elements.rows());
    }

    /** Gives the SQL of each row's list, of one element or none. */
    private String joinOne(Node.Call search) {
        Sql sql = rows.script().sql();
        Elements elements = elements(search);
        Term list = elements.rows()
                .column(new Term(
                        sql.of(Idiom.LIST, elements.element()),
                        Type.array(elements.element().type())));
        Term sought = rows.column(
                comparable(search, rows.lowerOrNull(search.operands().get(1), List.of())));
        join(rows, Operation.JoinType.LEFT, sought, elements, search);
        return sql.orEmpty(list.sql(), list.type());
    }

    /** The same for a search within lambdas. Rows with the same hash of their {@link #variables} share a list, which a collision only makes longer. */
    private String joinSeveral(List<Node.Call> within, Node.Call search) {
        Sql sql = rows.script().sql();
        Node value = search.operands().get(1);
        // A hash depends on the engine's type of a value, so each is cast.
        Stream<String> hashed = Stream.concat(
                Stream.of(sql.integer(0)), variables(within, search).map(each -> sql.cast(each, each.type())));
        Term hash = rows.column("hash", sql.of(Idiom.HASH, Sql.list(hashed.toList())), Type.INTEGER);
        Rows seeking = rows.fork();
        for (int i = 0; i < within.size(); i++) {
            Term list = seeking.lowerOrNull(within.get(i).operands().get(0), within.subList(0, i));
            seeking.bind(
                    element(lambda(within.get(i)).orElseThrow()),
                    seeking.unnest(list).element().sql());
        }
        Term sought = seeking.column(comparable(search, seeking.lowerOrNull(value, within)));
        seeking.then(new Operation.Aggregate(Script.names(List.of(hash, sought)), Map.of()));
        Elements elements = elements(search);
        // An element may be null, and what is collected must not be.
        Type box = Type.struct(List.of(new Field("element", elements.element().type())));
        Term boxed = elements.rows().column("found", sql.struct(box, List.of(elements.element())), box);
        join(seeking, Operation.JoinType.INNER, sought, elements, search);
        Term found = rows.script().column("found", Type.array(box));
        Measure all =
                Measure.indivisible(sql.of(Idiom.COLLECT, boxed), found.type().orNull());
        seeking.then(new Operation.Aggregate(List.of(Script.name(hash)), Map.of(Script.name(found), all)));
        Term list = seeking.column(
                "elements",
                sql.each(Idiom.LIST_MAP, found.with(sql.sorted(found)), each -> sql.field(each, "element")),
                Type.array(elements.element().type()));
        rows.attach(seeking, List.of(hash));
        return sql.orEmpty(list.sql(), list.type());
    }

    /** All that decides which elements a row looks for. */
    private Stream<Term> variables(List<Node.Call> within, Node.Call search) {
        return Stream.concat(
                        within.stream().map(call -> call.operands().get(0)),
                        Stream.of(search.operands().get(1)))
                .flatMap(Nodes::all)
                .filter(node -> node instanceof Node.Variable variable && rows.binds(variable.name()))
                .distinct()
                .map(rows::lower);
    }

    private String nullWithCollection(Node collection, String list) {
        if (!collection.type().nullable()) {
            return list;
        }
        Rows single = rows.single().prepare(collection);
        Term present = single.column("present", "(" + single.lower(collection) + " IS NOT NULL)", Type.BOOLEAN);
        rows.join(new Operation.Join(Operation.JoinType.CROSS, List.of(), false), single);
        return Sql.when(present, list);
    }
}
