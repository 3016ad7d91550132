package dev.edk.internal.lower.rows;

import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.step.EarlierRows;
import dev.edk.internal.lower.scalar.CallSite;
import dev.edk.internal.lower.scalar.ExpressionSql;
import dev.edk.internal.lower.scalar.ShortLists;
import dev.edk.internal.program.Count;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Measure;
import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Operation.*;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.Scalar;
import dev.edk.internal.value.Lists;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A relation that grows while one step is lowered, and knows which column holds which variable or node. */
public final class Rows {
    private static final int LAYER_DEPTH = 4;

    private final Script script;
    private final Map<String, String> variables = new HashMap<>();
    private final Map<Node, String> columns = new HashMap<>();

    private final ShortLists shortLists = new ShortLists();

    private final Map<String, Stage> streams = new HashMap<>();
    private Optional<Term> key;
    private Relation relation;

    public Rows(Script script, Relation relation, Optional<Term> key) {
        this.script = script;
        this.relation = relation;
        this.key = key;
    }

    /** Rows without a key. */
    public Rows(Script script, Relation relation) {
        this(script, relation, Optional.empty());
    }

    public static Rows of(Script script, Stage stage) {
        Rows rows = new Rows(script, stage.relation(), stage.key());
        stage.variables().forEach((name, column) -> rows.bind(name, column.sql()));
        return rows;
    }

    /** The rows of a join's right side, at a stage of the left. */
    public static Rows ofRight(Script script, int stage, Stage right) {
        return new Rows(script, right.relation(), right.key()).bindRight(stage, right);
    }

    public Script script() {
        return script;
    }

    public Relation relation() {
        return relation;
    }

    public Count count() {
        return Count.rows(relation);
    }

    /** Adds an audit figure for each named value: its total over these rows. */
    public void addTotals(String subject, Map<String, String> values) {
        values.forEach((name, value) -> script.figures().add(subject, name, Count.total(relation, value)));
    }

    public Optional<Term> key() {
        return key;
    }

    public void keyBy(Term other) {
        key = Optional.of(other);
    }

    public void bind(String variable, String column) {
        variables.put(variable, column);
    }

    public Rows bindRight(int stage, Stage right) {
        right.variables().forEach((name, column) -> bind(EarlierRows.withinJoin(stage, name), column.sql()));
        return this;
    }

    public void bind(Node node, String column) {
        columns.put(node, column);
    }

    public boolean holds(Node node) {
        return columns.containsKey(node);
    }

    public Term lower(Node node) {
        return expressions().lower(node);
    }

    /** As {@link #lower}, for a WHERE or an ON alone. */
    public String condition(Node node) {
        return expressions().condition(node);
    }

    private ExpressionSql expressions() {
        return new ExpressionSql(script.site(script.origin().at(), key), variables, columns, shortLists, List.of());
    }

    ShortLists shortLists() {
        return shortLists;
    }

    /** As {@link #lower}, but null where that would fail. The node lies in the lambdas of the calls {@code within}. */
    Term lowerOrNull(Node node, List<Node.Call> within) {
        CallSite site = script.site(script.origin().at(), key);
        return new ExpressionSql(
                        Nodes.fallible(node) ? site.nullOnFailure() : site, variables, columns, shortLists, within)
                .lower(node);
    }

    boolean binds(String variable) {
        return variables.containsKey(variable);
    }

    /** The values of a row's columns, or the one value. */
    public List<Term> spread(Node value) {
        if (value instanceof Node.Struct || !StreamType.single(value.type()).compound()) {
            return Nodes.spread(value).stream().map(this::lower).toList();
        }
        Term whole = column(lower(value));
        return value.type().names().stream()
                .map(name -> script.sql().field(whole, name))
                .toList();
    }

    /** Adds one operation. */
    public Rows then(Operation operation) {
        relation = relation.then(operation, script.origin());
        return this;
    }

    /**
     * Makes a column of each value that is not one yet. Sorting and grouping take only columns, since engines read a
     * constant there as a position.
     */
    public List<Term> columns(List<Term> values, IntFunction<String> hints) {
        Map<String, Term> made = new HashMap<>();
        Map<Field, Scalar> added = new LinkedHashMap<>();
        List<Term> named = new ArrayList<>();
        for (Term value : values) {
            Scalar scalar = Scalar.of(value);
            if (scalar.asColumn().isEmpty() && !made.containsKey(value.sql())) {
                Term column = script.column(hints.apply(named.size()), value.type());
                made.put(value.sql(), column);
                added.put(Script.field(column), scalar);
            }
            named.add(value.with(made.getOrDefault(value.sql(), value).sql()));
        }
        if (!added.isEmpty()) {
            then(new Project(added));
        }
        return named;
    }

    public List<Term> columns(List<Term> values) {
        return columns(values, i -> hint(values.get(i)));
    }

    /** A name for a value, after the first column that it reads. */
    public static String hint(Object value) {
        return Scalar.of(value).columns().stream()
                .findFirst()
                .map(name -> name.replaceFirst("_\\d+$", ""))
                .orElse("value");
    }

    /** A name for an aggregate or a window function, as in "sum_amount". */
    public static String hintOfCall(String call) {
        return call.substring(0, call.indexOf('(')) + (Scalar.of(call).columns().isEmpty() ? "" : "_" + hint(call));
    }

    /** As {@link #columns}, but each value gets a new column, even one that is a column already. */
    public List<Term> copies(List<Term> values) {
        Map<Field, Scalar> added = new LinkedHashMap<>();
        List<Term> named = new ArrayList<>();
        for (Term value : values) {
            Term column = script.column(hint(value), value.type());
            added.put(Script.field(column), Scalar.of(value));
            named.add(column);
        }
        if (!added.isEmpty()) {
            then(new Project(added));
        }
        return named;
    }

    public Term column(Term value) {
        return columns(List.of(value)).get(0);
    }

    public Term column(String hint, String value, Type type) {
        return columns(List.of(new Term(value, type)), i -> hint).get(0);
    }

    public List<Term> lowerToColumns(List<Node> nodes) {
        return columns(
                nodes.stream().map(node -> script.sql().oneZero(lower(node))).toList());
    }

    public Rows filter(Object condition) {
        return then(new Filter(Scalar.of(condition)));
    }

    /** Drops the rows in which a column is null. */
    public Rows dropNulls(Term column) {
        return filter(column + " IS NOT NULL");
    }

    /** The columns of a list's element and of its index, from 0. */
    public record Unnested(Term element, Term index) {}

    /** Gives a row for each element of a list. */
    public Unnested unnest(Term list) {
        Term items = column(list);
        Term element = script.column("element", list.type().element());
        Term index = script.column("index", Type.INTEGER);
        then(new Unnest(Script.name(items), Script.field(element), Script.field(index)));
        return new Unnested(element, index.with(script.sql().cast(index, Type.INTEGER)));
    }

    /** Repeats each row at least once, and returns the column that numbers the copies from 0. */
    public Term repeat(Object times) {
        return unnest(script.sql().range(times)).element();
    }

    /** An independent copy: operations added to one do not affect the other. */
    public Rows fork() {
        Rows fork = new Rows(script, relation, key);
        fork.variables.putAll(variables);
        fork.columns.putAll(columns);
        fork.shortLists.putAll(shortLists);
        fork.streams.putAll(streams);
        return fork;
    }

    public Rows join(Join join, Rows right) {

        relation = Relation.of(join, List.of(relation, right.relation), script.origin());
        return this;
    }

    /** A join in which null keys match each other. */
    public Rows joinNullSafe(JoinType type, Rows right, List<Term> keys, List<Term> rightKeys) {
        List<Match> on = Lists.zip(
                keys,
                rightKeys,
                (key, other) -> new Match(
                        Script.name(key), Script.name(other), key.type().nullable()));
        return join(new Join(type, on.stream().distinct().toList(), false), right);
    }

    /** Left-joins rows that have the same key columns. Null keys match each other. */
    public Rows attach(Rows other, List<Term> keys) {
        return joinNullSafe(JoinType.LEFT, other, keys, keys);
    }

    /** The rows of several relations, under new columns. Each part lists its own columns in the order of those. */
    public static Rows union(List<Rows> parts, List<List<Term>> values, List<Term> columns) {
        List<List<Term>> named = Lists.zip(parts, values, Rows::columns);
        Map<Field, List<String>> made = new LinkedHashMap<>();
        IntStream.range(0, columns.size())
                .forEach(i -> made.put(
                        Script.field(columns.get(i)),
                        named.stream().map(part -> Script.name(part.get(i))).toList()));
        Script script = parts.get(0).script;
        return new Rows(
                script,
                Relation.of(new Union(made), parts.stream().map(Rows::relation).toList(), script.origin()));
    }

    /**
     * Joins in the other streams that the expressions read, and turns searches of them into {@link Lookups}. A stream's
     * value that only those searches use is pruned later.
     */
    public Rows prepare(List<Node> expressions) {
        expressions.stream().flatMap(Nodes::all).forEach(node -> {
            if (node instanceof Node.StreamValue value && !holds(node)) {
                read(value);
            } else if (node instanceof Node.Call call) {
                new Lookups(this).prepare(call);
            }
        });
        return this;
    }

    public Rows prepare(Node... expressions) {
        return prepare(List.of(expressions));
    }

    /** Another stream's rows, under new names each time. */
    Stage stream(String name) {
        Stage known = streams.get(name);
        return known != null ? known.renamed(script) : streams.computeIfAbsent(name, script.inputs()::read);
    }

    /** One row without columns, for values that are the same for all of these. */
    Rows single() {
        Rows single = of(script, Stage.oneRow(script));
        single.streams.putAll(streams);
        return single;
    }

    private void read(Node.StreamValue node) {
        Sql sql = script.sql();
        Stage stream = stream(node.stream());
        Rows other = of(script, stream);
        String value = stream.value(sql);
        if (stream.type().keyed()) {
            Term entries = script.column("entries", stream.type().whole());
            Measure all = Measure.indivisible(
                    sql.of(Idiom.COLLECT, stream.entry(sql)), entries.type().orNull());
            other.then(new Aggregate(List.of(), Map.of(Script.name(entries), all)));
            value = sql.sortedOrEmpty(entries);
        }
        bind(node, other.column(Script.hint(node.stream()), value, node.type()).sql());
        join(new Join(JoinType.CROSS, List.of(), false), other);
    }

    /**
     * Computes a deep expression a few levels at a time, as columns: planners are slow on deeply nested SQL. A part that can fail
     * stays where it is if only some rows would reach it.
     */
    public Rows layer(Node root) {
        Map<Integer, Set<Node>> layers = new TreeMap<>();
        if (root.extent().depth() > 2 * LAYER_DEPTH) {
            findLayers(root, true, layers);
        }
        for (Set<Node> layer : layers.values()) {
            Iterator<Term> named =
                    columns(layer.stream().map(this::lower).toList()).iterator();
            layer.forEach(node -> bind(node, named.next().sql()));
        }
        return this;
    }

    private void findLayers(Node node, boolean always, Map<Integer, Set<Node>> layers) {
        if (node instanceof Node.Lambda || holds(node)) {
            return;
        }
        boolean chooses =
                node instanceof Node.Call call && !call.function().descriptor().strict();
        for (int i = 0; i < node.children().size(); i++) {
            findLayers(node.children().get(i), always && (i == 0 || !chooses), layers);
        }
        if (node instanceof Node.Call
                && node.extent().depth() % LAYER_DEPTH == 0
                && (always || !Nodes.fallible(node))) {
            layers.computeIfAbsent(node.extent().depth(), depth -> new LinkedHashSet<>())
                    .add(node);
        }
    }

    /** Ends a step that gives new rows, under the present key. */
    public Stage toStage(List<Term> values, StreamType type) {
        List<Field> fields = type.columns();
        List<Term> all =
                new ArrayList<>(Lists.zip(fields, values, (field, value) -> new Term(value.sql(), field.type())));
        type.key().ifPresent(whole -> all.add(new Term(key.orElseThrow().sql(), whole)));
        List<Term> named = columns(all, i -> i < fields.size() ? fields.get(i).name() : "key");
        return new Stage(
                relation, type, named.stream().skip(fields.size()).findFirst(), named.subList(0, fields.size()));
    }
}
