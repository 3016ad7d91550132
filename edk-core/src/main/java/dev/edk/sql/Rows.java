package dev.edk.sql;

import dev.edk.diagnostic.Location;
import dev.edk.graph.Node;
import dev.edk.graph.Nodes;
import dev.edk.graph.Scope;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A view that grows columns while one step is lowered, and knows which column holds which variable or node. */
final class Rows {
    private static final int LAYER_DEPTH = 4;
    private static final Pattern COLUMN = Pattern.compile("\\b([cdghmp][0-9]+|k)\\b");

    private final Script script;
    private final Map<String, String> variables = new HashMap<>();
    private final Map<Node, String> columns = new HashMap<>();
    private Optional<Term> key;
    private String view;
    private int count;
    private int cost;

    Rows(Script script, String view, Optional<Term> key, int count, int cost) {
        this.script = script;
        this.view = view;
        this.key = key;
        this.count = count;
        this.cost = cost;
    }

    static Rows of(Script script, Relation relation) {
        return of(script, relation, Scope.ROW, Scope.KEY);
    }

    static Rows of(Script script, Relation relation, String prefix, String keyName) {
        Rows rows = new Rows(script, relation.view(), relation.key(), relation.rows(), relation.cost());
        rows.bindRow(relation.type(), prefix, "c");
        rows.bind(keyName, Relation.KEY);
        return rows;
    }

    /** The relation with only the columns that some expressions read, in case it has to be stored. */
    static Rows narrowed(Script script, Relation relation, List<Node> expressions) {
        Rows rows = of(script, relation);
        Stream<String> used = expressions.stream()
                .flatMap(Nodes::all)
                .flatMap(node -> node instanceof Node.Variable variable
                        ? Stream.ofNullable(rows.variables.get(variable.name()))
                        : Stream.empty());
        rows.view = script.define(
                "SELECT $0 FROM $1",
                Sql.list(Stream.concat(Stream.of(Relation.KEY), used).distinct().toList()),
                relation.view());
        return rows;
    }

    Script script() {
        return script;
    }

    String view() {
        return view;
    }

    /** The slot of the row count. */
    int count() {
        return count;
    }

    int cost() {
        return cost;
    }

    Optional<Term> key() {
        return key;
    }

    void keyBy(Term other) {
        key = Optional.of(other);
    }

    Site site(Location at) {
        return script.site(at, key);
    }

    void bind(String variable, String column) {
        variables.put(variable, column);
    }

    void bindRow(StreamType type, String prefix, String stem) {
        List<Field> fields = type.columns();
        for (int i = 0; i < fields.size(); i++) {
            bind(prefix + fields.get(i).name(), stem + i);
        }
    }

    void bind(Node node, String column) {
        columns.put(node, column);
    }

    boolean holds(Node node) {
        return columns.containsKey(node);
    }

    Term lower(Node node) {
        return new ExpressionSql(site(script.at()), variables, columns).lower(node);
    }

    /** The values of a row's columns, or the one value. */
    List<Term> spread(Node value) {
        if (value instanceof Node.Struct || !StreamType.single(value.type()).compound()) {
            return Nodes.spread(value).stream().map(this::lower).toList();
        }
        Term whole = column(lower(value));
        return value.type().names().stream()
                .map(name -> script.sql().field(whole, name))
                .toList();
    }

    /** Makes values columns. Sorting and grouping take only columns, since engines read a constant there as a position. */
    List<Term> columns(List<Term> values) {
        Map<String, String> names = new LinkedHashMap<>();
        List<Term> named = values.stream()
                .map(value -> COLUMN.matcher(value.sql()).matches()
                        ? value
                        : value.with(names.computeIfAbsent(
                                value.sql(), text -> script.sql().fresh("h"))))
                .toList();
        if (!names.isEmpty()) {
            next(
                    Script.LIGHT,
                    "SELECT *, $1 FROM $0",
                    Sql.list(names.entrySet().stream()
                            .map(each -> each.getKey() + " AS " + each.getValue())
                            .toList()));
        }
        return named;
    }

    /** As {@link #columns}, but each value gets a new column, even one that is a column already. */
    List<Term> copies(List<Term> values) {
        List<Term> named = values.stream()
                .map(value -> value.with(script.sql().fresh("h")))
                .toList();
        if (!values.isEmpty()) {
            next(
                    Script.LIGHT,
                    "SELECT *, $1 FROM $0",
                    Sql.list(IntStream.range(0, values.size())
                            .mapToObj(i -> values.get(i) + " AS " + named.get(i))
                            .toList()));
        }
        return named;
    }

    Term column(Term value) {
        return columns(List.of(value)).get(0);
    }

    Term column(String value, Type type) {
        return column(new Term(value, type));
    }

    List<Term> lowerToColumns(List<Node> nodes) {
        return columns(
                nodes.stream().map(node -> script.sql().oneZero(lower(node))).toList());
    }

    /** Moves on to a view of as many rows. In the template, $0 is the present view. */
    void next(int price, String template, Object... arguments) {
        view = script.define(
                template,
                Stream.concat(Stream.of(view), Arrays.stream(arguments)).toArray());
        cost += price;
    }

    /** Moves on to the rows in which a column is not null. */
    void dropNulls(Term column) {
        next(0, "SELECT * FROM $0 WHERE $1 IS NOT NULL", column);
    }

    /** Notes work that the last {@link #columns} did, such as a sort. */
    void charge(int price) {
        cost += price;
    }

    /** Notes that the last view has other rows than the one before. */
    void recount() {
        count = script.later(view, "count(*)");
    }

    /** Gives a row for each element of a list, and returns the element and its index. */
    List<Term> unnest(Term list) {
        Term items = column(list);
        Term element = new Term(script.sql().fresh("h"), list.type().element());
        String index = script.sql().fresh("h");
        next(Script.LIGHT, "SELECT *, $1 FROM $0", script.sql().of(Idiom.UNNEST, items, element, index));
        return List.of(element, new Term(script.sql().cast(index, Type.INTEGER), Type.INTEGER));
    }

    /** Makes the view fit to be read more than once. */
    void reusable() {
        if (cost >= Script.HEAVY) {
            store();
        }
    }

    void store() {
        view = script.store(view, count);
        cost = 0;
    }

    /** Another view over the same rows, that can grow apart from this one. */
    Rows fork() {
        Rows fork = new Rows(script, view, key, count, cost);
        fork.variables.putAll(variables);
        fork.columns.putAll(columns);
        return fork;
    }

    /** The same view, for side work whose row count nobody asks for. */
    Rows aside() {
        Rows aside = fork();
        aside.count = script.slot();
        return aside;
    }

    /** Gives each row some columns of another view that names the keys alike. A row comes once for each match, or once with nulls. */
    void attach(String other, List<Term> keys, Collection<?> wanted) {
        next(
                Script.JOIN,
                "SELECT l.*, $1 FROM $0 l LEFT JOIN $2 r ON $3",
                Sql.list(wanted.stream().map(name -> "r." + name).toList()),
                other,
                Sql.chain(
                        "AND",
                        keys.stream()
                                .distinct()
                                .map(each -> Sql.same(each.with("l." + each), each.with("r." + each)))
                                .toList()));
    }

    /** Makes a column of each stream's value and each analytic value that the expressions hold. */
    Rows prepare(List<Node> expressions) {
        List<Node> nodes = expressions.stream().flatMap(Nodes::all).toList();
        nodes.stream().filter(Node.StreamValue.class::isInstance).forEach(node -> {
            if (!holds(node)) {
                read((Node.StreamValue) node);
            }
        });
        WindowSql.lower(
                this,
                nodes.stream()
                        .filter(Node.Over.class::isInstance)
                        .map(Node.Over.class::cast)
                        .distinct()
                        .toList());
        return this;
    }

    /**
     * Computes a deep expression a few levels at a time, as columns: planners are slow on deeply nested SQL. A part that can fail
     * stays where it is if only some rows would reach it.
     */
    Rows layer(Node root) {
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

    Rows prepare(Node... expressions) {
        return prepare(List.of(expressions));
    }

    private void read(Node.StreamValue node) {
        Sql sql = script.sql();
        Relation other = script.scan(node.stream());
        StreamType type = other.type();
        String value = type.compound() ? sql.struct(type.value(), other.columns()) : "c0";
        if (type.keyed()) {
            value = AggregateSql.sortedList(
                    sql,
                    sql.of(Idiom.COLLECT, sql.struct(type.whole().element(), List.of(Relation.KEY, value))),
                    type.whole());
        }
        String name = sql.fresh("h");
        next(
                Script.LIGHT,
                "SELECT * FROM $0 CROSS JOIN $1",
                script.define("SELECT $0 AS $1 FROM $2", value, name, other.view()));
        bind(node, name);
    }

    /** Ends the step. */
    Relation toRelation(Optional<?> newKey, List<?> values, StreamType type) {
        // A planner that moves a later filter below this step copies each column's expression to every use, so repeats
        // multiply.
        long uses = values.stream()
                .flatMap(value -> COLUMN
                        .matcher(value.toString())
                        .results()
                        .collect(Collectors.groupingBy(found -> found.group(), Collectors.counting()))
                        .values()
                        .stream())
                .max(Long::compare)
                .orElse(1L);
        int price = Script.LIGHT + (int) Math.min(Script.JOIN, 10 * Math.log((double) uses) / Math.log(2));
        return new Relation(
                script.define("SELECT $0 FROM $1", Relation.naming(newKey, values), view), type, count, cost + price);
    }
}
