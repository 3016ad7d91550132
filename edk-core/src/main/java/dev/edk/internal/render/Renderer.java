package dev.edk.internal.render;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.sql.Dialect;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.ColumnNames;
import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Operation.*;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.Scalar;
import dev.edk.internal.tree.ScanInput;
import dev.edk.internal.tree.SortColumn;
import dev.edk.internal.tree.Trees;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes each root as one plain query. What an earlier query of this renderer has scanned or stored is not done again. */
public final class Renderer {
    /** What may stand before a column's name: nothing, or a side of a join. */
    private static final Pattern OF_A_SIDE = Pattern.compile("([lr]\\d*\\.)?");

    private final Sql sql;
    private final Map<ScanInput, String> scans = new HashMap<>();
    private final Map<Relation, String> stored = new HashMap<>();
    private int views;

    /** Where names must not show: what stands for each column's. */
    private final Optional<Map<String, String>> serials;

    public Renderer(Dialect dialect) {
        this(dialect, Optional.empty());
    }

    private Renderer(Dialect dialect, Optional<Map<String, String>> serials) {
        this.sql = new Sql(dialect);
        this.serials = serials;
    }

    /** SQL that says what a root computes, and stays the same when streams or the program's own columns are named otherwise. */
    public static Statement anonymous(Relation root, Dialect dialect) {
        Map<String, String> serials = new HashMap<>();
        Trees.inputsFirst(List.of(root))
                .forEach(node -> Stream.concat(node.fields(), node.operation().added().stream())
                        .forEach(column -> serials.putIfAbsent(column.name(), "#" + serials.size())));
        return new Renderer(dialect, Optional.of(serials)).render(root);
    }

    private String quoted(String column) {
        return sql.name(serials.map(names -> names.get(column)).orElse(column));
    }

    public Statement render(Relation root) {
        List<Task> tasks = new ArrayList<>();
        for (Relation node : Trees.inputsFirst(List.of(root))) {
            if (node.operation() instanceof Scan scan && scan.input() instanceof ScanInput.Named named) {
                scans.computeIfAbsent(named, input -> {
                    String view = view(
                            serials.isPresent()
                                    ? "input"
                                    : named.stream().substring(named.stream().indexOf('.') + 1));
                    tasks.add(new Task.Scan(view, named.stream()));
                    return view;
                });
            } else if (node.operation() instanceof Scan scan && scan.input() instanceof ScanInput.Query query) {
                scans.computeIfAbsent(query, input -> {
                    String view = view("sql");
                    tasks.add(new Task.Query(view, query));
                    return view;
                });
            } else if (node.operation() instanceof Operation.Closure closure && !stored.containsKey(node)) {
                stored.put(node, view("ancestors"));
                Map<Field, Scalar> values = new LinkedHashMap<>();
                values.put(new Field("id", closure.ancestor().type()), Scalar.column(closure.id()));
                values.put(new Field("parent", closure.ancestor().type().orNull()), Scalar.column(closure.parent()));
                tasks.add(new Task.Closure(
                        viewOf(node),
                        new Query().text(node.input().then(new Output(values)), List.of("id", "parent"))));
            } else if (node.operation() instanceof Store store && !stored.containsKey(node)) {
                stored.put(node, view("stored"));
                tasks.add(new Task.Store(viewOf(node), new Query().text(node.input(), node.columns()), store.keptAs()));
            } else if (node.operation() instanceof Fold fold && !stored.containsKey(node)) {
                stored.put(node, view("folded"));
                Map<Field, Scalar> values = Map.of(
                        new Field("g", Type.STRING),
                        fold.group(),
                        new Field("o", Relation.SORT_KEY),
                        fold.order(),
                        new Field("v", Type.STRING.orNull()),
                        fold.value());
                tasks.add(new Task.Fold(
                        viewOf(node),
                        new Query().text(node.input().then(new Output(values)), List.of("g", "o", "v")),
                        fold.code()));
            }
        }
        return new Statement(tasks, new Query().text(root, root.columns()));
    }

    private String view(String hint) {
        return new ColumnNames().fresh(hint).toLowerCase(Locale.ROOT) + "_" + ++views;
    }

    private String viewOf(Relation node) {
        return requireNonNull(stored.get(node));
    }

    /** One query, with a named SELECT wherever the next operation cannot join the last. */
    private final class Query {
        private final Map<Relation, String> names = new HashMap<>();
        private final Map<Relation, Select> selects = new HashMap<>();
        private final List<String> named = new ArrayList<>();

        /** For each inner join, how many right sides its FROM has. */
        private final Map<Relation, Integer> chained = new HashMap<>();

        String text(Relation root, Collection<String> columns) {
            String last = text(select(root), columns);
            return (named.isEmpty() ? last : "WITH " + String.join(", ", named) + "\n" + last)
                    .replace(Select.BREAK, "\n");
        }

        private String text(Select select, Collection<String> columns) {
            return select.text(columns.stream()
                    .map(column -> item(select.sql(column), column))
                    .toList());
        }

        private String item(String value, String column) {
            String name = quoted(column);
            return value.endsWith(name)
                            && OF_A_SIDE
                                    .matcher(value)
                                    .region(0, value.length() - name.length())
                                    .matches()
                    ? value
                    : value + " AS " + name;
        }

        private Select select(Relation node) {
            Select select = selects.get(node);
            if (select == null) {
                select = node.operation().accept(new Writer(node));
                selects.put(node, select);
            }
            return select;
        }

        private String name(Relation node) {
            if (!names.containsKey(node)) {
                names.put(node, define(node, text(select(node), node.columns())));
            }
            return requireNonNull(names.get(node));
        }

        private String define(Relation node, String query) {
            String name = view(
                    node.operation() instanceof Scan || node.origin().step() == 0
                            ? "rows"
                            : node.origin().operation());
            named.add(
                    sql.of(Idiom.NAMED_QUERY, name, "\n  " + query.replace(Select.BREAK, Select.BREAK + "  ") + "\n"));
            return name;
        }

        private Select from(String name, Collection<String> columns) {
            return Select.from(
                    name, columns.stream().collect(Collectors.toMap(column -> column, Renderer.this::quoted)));
        }

        /** A new SELECT over a node's named query. */
        private Select subquery(Relation node) {
            return from(name(node), node.columns());
        }

        private final class Writer implements Operation.Visitor<Select> {
            private final Relation node;

            Writer(Relation node) {
                this.node = node;
            }

            /** The input, in a SELECT that this operation can be added to. */
            private Select input() {
                Select select = select(node.input());
                return select.admits(node.operation().reads()) ? select : subquery(node.input());
            }

            @Override
            public Select scan(Scan scan) {
                if (scan.input() instanceof ScanInput.OneRow) {
                    return Select.from("(SELECT 1 AS one) t", Map.of());
                }
                String view = scan.input() instanceof ScanInput.View defined
                        ? defined.name()
                        : requireNonNull(scans.get(scan.input()));
                Map<String, String> columns = new HashMap<>();
                // A stored name could be that of a lambda's parameter.
                scan.stored()
                        .forEach((column, own) -> columns.put(
                                column.name(),
                                (serials.isEmpty() && column.name().equals(own) ? "" : view + ".") + sql.name(own)));
                return Select.from(view, columns);
            }

            @Override
            public Select project(Project project) {
                return input().adding(project.values());
            }

            @Override
            public Select filter(Filter filter) {
                return input().where(filter.condition());
            }

            @Override
            public Select guard(Guard guard) {
                return input().where(guard.assertion());
            }

            /** Inner joins in a row share one FROM. DuckDB does not reorder them across subqueries. One that can fail keeps its place. */
            @Override
            public Select join(Join join) {
                Relation right = node.inputs().get(1);
                Select before = select(node.input());
                int earlier =
                        join.type() == JoinType.INNER && !node.canFail() ? chained.getOrDefault(node.input(), 0) : 0;
                if (join.type() == JoinType.INNER) {
                    chained.put(node, earlier + 1);
                }
                String side = earlier == 0 ? "r" : "r" + (earlier + 1);
                UnaryOperator<String> left = column -> earlier == 0 ? "l." + quoted(column) : before.sql(column);
                Map<String, String> columns = new HashMap<>();
                right.columns().forEach(column -> columns.put(column, side + "." + quoted(column)));
                node.input().columns().forEach(column -> columns.put(column, left.apply(column)));
                List<String> conditions = new ArrayList<>();
                for (Operation.Match match : join.on()) {
                    conditions.add(left.apply(match.left()) + (match.nullsMatch() ? " IS NOT DISTINCT FROM " : " = ")
                            + side + "." + quoted(match.right()));
                }
                join.condition()
                        .ifPresent(rest -> conditions.add(rest.render(column -> requireNonNull(columns.get(column)))));
                String on = Sql.chain("AND", conditions);
                return Select.from(
                        (earlier == 0 ? name(node.input()) + " l " : before.from() + Select.BREAK + "  ") + join.type()
                                + " JOIN " + name(right) + " " + side
                                + (join.type() == JoinType.CROSS ? "" : " ON " + on),
                        columns);
            }

            @Override
            public Select aggregate(Aggregate aggregate) {
                if (aggregate.keys().isEmpty() && aggregate.measures().isEmpty()) {
                    return from(define(node, input().text(List.of("count(*) AS one"))), List.of());
                }
                Select input = input();
                Map<Field, Scalar> measures = new HashMap<>();
                aggregate
                        .measures()
                        .forEach((name, measure) -> measures.put(new Field(name, measure.type()), measure.whole()));
                List<String> keys =
                        aggregate.keys().stream().map(input::sql).distinct().toList();
                return input.adding(measures).closedBy(keys.isEmpty() ? "" : "GROUP BY " + Sql.list(keys));
            }

            @Override
            public Select window(Window window) {
                Map<Field, Scalar> values = new HashMap<>();
                String partition = window.partition().isEmpty()
                        ? ""
                        : "PARTITION BY " + Sql.list(window.partition(), Scalar::hole);
                // Functions of one order get the same text for it, by which an engine sorts once.
                Map<List<SortColumn>, String> orders = new HashMap<>();
                window.calls().forEach((column, call) -> {
                    String frame = call.over()
                            .frame()
                            .map(bounds -> (bounds.byValue() ? " RANGE" : " ROWS") + " BETWEEN " + bounds.first()
                                    + " AND " + bounds.last())
                            .orElse("");
                    String clauses = (partition + " "
                                    + orders.computeIfAbsent(call.over().order(), this::orderBy))
                            .replaceAll("^ | $", "");
                    values.put(column, Scalar.of(call.function().template() + " OVER (" + clauses + frame + ")"));
                });
                return input().adding(values).closedBy("");
            }

            /** The clause as a template, or nothing for no order. */
            private String orderBy(List<SortColumn> order) {
                return order.isEmpty()
                        ? ""
                        : "ORDER BY "
                                + Sql.list(
                                        order,
                                        column -> sql.orderTerm(inputColumn(column.name()), column.descending()));
            }

            private Term inputColumn(String name) {
                return new Term(Scalar.hole(name), node.input().field(name).type());
            }

            @Override
            public Select spread(Operation.Spread spread) {
                return from(
                                sql.of(Idiom.SPREAD_BY_RANGE, name(node.input()), quoted(spread.column())),
                                node.input().columns())
                        .adding(Map.of(spread.range(), Scalar.of(sql.of(Idiom.RANGE_NUMBER))))
                        .closedBy("");
            }

            @Override
            public Select unnest(Unnest unnest) {
                Select input = input();
                Stream<String> kept = node.input().columns().stream()
                        .filter(node.columns()::contains)
                        .map(column -> item(input.sql(column), column));
                String elements = sql.of(
                        Idiom.UNNEST,
                        input.sql(unnest.list()),
                        quoted(unnest.element().name()),
                        quoted(unnest.index().name()));
                return from(
                        define(
                                node,
                                input.text(
                                        Stream.concat(kept, Stream.of(elements)).toList())),
                        node.columns());
            }

            @Override
            public Select limit(Limit limit) {
                Select input = input();
                return input.closedBy(input.sql(Scalar.of(orderBy(limit.order()))) + " LIMIT " + limit.count());
            }

            @Override
            public Select union(Union union) {
                List<String> parts = new ArrayList<>();
                for (int i = 0; i < node.inputs().size(); i++) {
                    Select part = select(node.inputs().get(i));
                    Select open = part.closed() ? subquery(node.inputs().get(i)) : part;
                    int index = i;
                    parts.add(open.text(union.parts().entrySet().stream()
                            .map(each -> item(
                                    open.sql(each.getValue().get(index)),
                                    each.getKey().name()))
                            .toList()));
                }
                return from(
                        define(node, String.join(Select.BREAK + "UNION ALL" + Select.BREAK, parts)),
                        union.parts().keySet().stream().map(Field::name).toList());
            }

            @Override
            public Select fold(Fold fold) {
                return Select.from(
                        viewOf(node), Map.of(fold.name(), viewOf(node) + ".g", fold.result(), viewOf(node) + ".r"));
            }

            @Override
            public Select closure(Operation.Closure closure) {
                String view = viewOf(node);
                return Select.from(
                        view,
                        Map.of(
                                closure.id(),
                                view + ".id",
                                closure.ancestor().name(),
                                view + ".ancestor",
                                closure.depth().name(),
                                view + ".depth"));
            }

            @Override
            public Select store(Store store) {
                return from(viewOf(node), node.columns());
            }

            @Override
            public Select output(Output output) {
                // An output's name could otherwise pass for a column in its order.
                String input = output.order().isEmpty() ? "" : name(node.input());
                Select rows = input.isEmpty()
                        ? input()
                        : Select.from(
                                input,
                                node.input().columns().stream()
                                        .collect(Collectors.toMap(
                                                column -> column, column -> input + "." + quoted(column))));
                return rows.adding(output.values()).closedBy(rows.sql(Scalar.of(orderBy(output.order()))));
            }
        }
    }
}
