package dev.edk.sql;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Location;
import dev.edk.graph.Level;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A {@link Program} in the making. */
final class Script {
    /** What reading a view again costs, by the kind of work in it. At {@code HEAVY} it is cheaper to store it once. */
    static final int LIGHT = 4;

    static final int JOIN = 30;
    static final int HEAVY = 100;
    /** Past this cost, views nest too deeply for an engine's planner. */
    private static final int DEEP = 220;

    private final Sql sql;
    private final Care care;
    private final Failures failures;
    private final Function<String, Layout> layouts;
    private final List<Task> tasks = new ArrayList<>();
    private final List<Program.Figure> figures = new ArrayList<>();
    private final Map<String, Relation> scans = new HashMap<>();
    private final Map<Integer, Wanted> wanted = new LinkedHashMap<>();
    private Footprint footprint = new Footprint(0, 0);
    private int slots = Program.ZERO;
    private int step;
    private String operation = "";
    private Location at = Location.UNKNOWN;

    /** An aggregate over a view, to be measured at the end unless a write has counted it by then. */
    private record Wanted(String view, String aggregate) {}

    Script(Dialect dialect, Care care, Function<String, Layout> layouts) {
        this.sql = new Sql(dialect);
        this.care = care;
        this.failures = new Failures(sql, care);
        this.layouts = layouts;
    }

    Sql sql() {
        return sql;
    }

    TextSql text() {
        return new TextSql(sql);
    }

    boolean careful() {
        return care == Care.CAREFUL;
    }

    Site site(Location place, Optional<Term> key) {
        return new Site(sql, failures, care, place, key, this::add);
    }

    Location at() {
        return at;
    }

    void begin(int number, String name, Location place) {
        step = number;
        operation = name;
        at = place;
    }

    void add(Task task) {
        tasks.add(task);
    }

    void needs(int measures, int heldValues) {
        footprint =
                new Footprint(Math.max(footprint.measures(), measures), Math.max(footprint.heldValues(), heldValues));
    }

    int slot() {
        return ++slots;
    }

    void figure(String subject, String name, int slot, int less) {
        figures.add(new Program.Figure(step, operation, subject, name, slot, less));
    }

    void figure(String subject, String name, int slot) {
        figure(subject, name, slot, Program.ZERO);
    }

    /** Defines a view from a template and its arguments. */
    String define(String template, Object... arguments) {
        String view = sql.fresh("v");
        tasks.add(new Task.Define(view, Sql.fill(template, arguments)));
        return view;
    }

    /** The slot of an aggregate that only the audit needs. */
    int later(String view, String aggregate) {
        Wanted measure = new Wanted(view, aggregate);
        int slot = wanted.entrySet().stream()
                .filter(each -> each.getValue().equals(measure))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElseGet(this::slot);
        wanted.put(slot, measure);
        return slot;
    }

    /** The slots of aggregates that the next tasks need. */
    List<Integer> now(String from, List<String> aggregates) {
        List<Integer> filled = aggregates.stream().map(each -> slot()).toList();
        measure(from, aggregates, filled);
        return filled;
    }

    private void measure(String from, List<String> aggregates, List<Integer> filled) {
        tasks.add(new Task.Measure(
                "SELECT "
                        + Sql.list(aggregates.stream()
                                .map(each -> sql.cast(each, Type.STRING))
                                .toList()) + " FROM " + from,
                filled));
    }

    /** Stores a view whose row count has a slot. */
    String store(String view, int rows) {
        String stored = sql.fresh("v");
        tasks.add(new Task.Store(stored, "SELECT * FROM " + view, rows));
        wanted.remove(rows);
        return stored;
    }

    Relation store(Relation relation) {
        return relation.cost() == 0
                ? relation
                : new Relation(store(relation.view(), relation.rows()), relation.type(), relation.rows(), 0);
    }

    /** The relation, fit to be read more than once. */
    Relation reusable(Relation relation) {
        return relation.cost() >= HEAVY ? store(relation) : relation;
    }

    Relation shallow(Relation relation) {
        return relation.cost() >= DEEP ? store(relation) : relation;
    }

    /** A relation whose row count is not known yet. */
    Relation counted(String view, StreamType type, int cost) {
        return new Relation(view, type, later(view, "count(*)"), cost);
    }

    /** The view of a stream's files as they are stored. */
    String files(String stream, int rows) {
        String view = sql.fresh("v");
        tasks.add(new Task.Scan(view, stream, rows));
        return view;
    }

    Relation scan(String stream) {
        return scans.computeIfAbsent(stream, name -> {
            Layout layout = layouts.apply(name);
            int rows = slot();
            String files = files(name, rows);
            return new Relation(
                    define("SELECT $0 FROM $1", Relation.naming(layout.key(sql), layout.columns(sql)), files),
                    layout.type(),
                    rows,
                    0);
        });
    }

    /** Reports the rows of a query's FROM and WHERE, the first by an order. */
    void report(
            Level level,
            Diagnostic problem,
            int count,
            Optional<Term> key,
            String message,
            String rows,
            List<Term> order) {
        tasks.add(new Task.Report(
                level,
                problem.at(at),
                count,
                Sql.fill(
                        "SELECT $0, $1 FROM $2$3 LIMIT 10",
                        key.map(text()::json).orElse("''"),
                        message,
                        rows,
                        order.isEmpty()
                                ? ""
                                : " ORDER BY "
                                        + Sql.list(order.stream()
                                                .map(sql::ascending)
                                                .toList()))));
    }

    Program finish(Relation result) {
        return finish(
                result.view(),
                result.rows(),
                Layout.computed(result.type()).fields(),
                Stream.concat(result.key().stream(), result.columns().stream()).toList());
    }

    Program finish(String result, int rows, List<Field> fields, List<Term> values) {
        wanted.remove(rows);
        Map<String, List<Integer>> byView = new LinkedHashMap<>();
        wanted.forEach((slot, measure) -> byView.computeIfAbsent(measure.view(), view -> new ArrayList<>())
                .add(slot));
        byView.forEach((view, filled) -> measure(
                view,
                filled.stream()
                        .map(slot -> requireNonNull(wanted.get(slot)).aggregate())
                        .toList(),
                filled));

        String select = Sql.list(IntStream.range(0, fields.size())
                .mapToObj(
                        i -> sql.cast(sql.oneZero(values.get(i)), fields.get(i).type()) + " AS "
                                + sql.name(fields.get(i).name()))
                .toList());
        return new Program(
                List.copyOf(tasks),
                "SELECT " + select + " FROM " + result,
                fields,
                rows,
                List.copyOf(figures),
                failures,
                footprint);
    }
}
