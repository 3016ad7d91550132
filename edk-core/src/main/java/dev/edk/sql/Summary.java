package dev.edk.sql;

import dev.edk.type.Type;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One GROUP BY over some rows, with side relations for what needs further passes. */
final class Summary implements Measures {
    private final Rows input;
    private final List<Term> keys;
    private final Sql sql;
    private final Map<String, String> measures = new LinkedHashMap<>();
    private final Map<String, String> groupwise = new LinkedHashMap<>();
    private final Set<String> held = new HashSet<>();
    private final Map<String, List<Term>> sides = new LinkedHashMap<>();
    private Optional<String> complete = Optional.empty();

    /** The keys are columns of the input, which must be fit for reuse if a side or a groupwise value is asked for. */
    Summary(Rows input, List<Term> keys) {
        this.input = input;
        this.keys = keys.stream().distinct().toList();
        this.sql = input.script().sql();
    }

    @Override
    public Sql sql() {
        return sql;
    }

    List<Term> keys() {
        return keys;
    }

    /** The input, to build a side relation from. */
    Rows aside() {
        return input.aside();
    }

    @Override
    public String of(String aggregate) {
        return measures.computeIfAbsent(aggregate, text -> sql.fresh("m"));
    }

    @Override
    public String small(String aggregate) {
        return of(sql.tryCast(aggregate, Type.INTEGER));
    }

    /** As {@link #of}, for an aggregate that keeps all its values in memory. */
    String holding(String aggregate) {
        held.add(aggregate);
        return of(aggregate);
    }

    /** A column that gives each input row an aggregate of its group, for use in a measure. */
    String groupwise(String aggregate) {
        return groupwise.computeIfAbsent(aggregate, text -> sql.fresh("g"));
    }

    @Override
    public String keyAtGreatest(Term key, Term value) {
        return of(AggregateSql.extreme(
                sql,
                "min",
                key.with(Sql.when(value + " = " + groupwise(AggregateSql.extreme(sql, "max", value)), key))));
    }

    @Override
    public String byBand(Term band, Term value, BandText text) {
        Rows rows = aside();
        Term column = rows.column(band);
        rows.dropNulls(column);
        Summary perBand = within(rows, column);
        String each = text.of(perBand, column, value);
        return joined(perBand.finish(), each);
    }

    /** Joins a text of rows that have these keys with commas, in any order. It is null for a group without one. */
    String joined(Rows other, String text) {
        Summary texts = within(other);
        String all = texts.commaSeparated(text);
        return side(texts.finish(), all, Type.STRING);
    }

    /** Drops the input's rows in which a text is null, and joins the rest of each group. */
    String commaSeparated(String text) {
        Term column = input.column(text, Type.STRING);
        input.dropNulls(column);
        return "nullif(" + sql.of(Idiom.LIST_JOIN, of(sql.of(Idiom.COLLECT, column)), "','") + ", '')";
    }

    /** Takes a value from rows that have these keys, at most one for each group. It is null for a group without one. */
    String side(Rows other, String value, Type type) {
        Term column = other.column(value, type);
        sides.put(other.view(), List.of(column));
        return column.sql();
    }

    /** As {@link #side}, from rows that have every group. A summary without measures then needs no pass of its own. */
    String completeSide(Rows other, String value, Type type) {
        String column = side(other, value, type);
        complete = Optional.of(other.view());
        return column;
    }

    /** A summary of other rows by these keys and more. */
    Summary within(Rows other, Term... more) {
        return new Summary(
                other, Stream.concat(keys.stream(), Arrays.stream(more)).toList());
    }

    /** One row for each group, with the keys and every column asked for. */
    Rows finish() {
        Script script = input.script();
        Rows rows = input.aside();
        if (!groupwise.isEmpty()) {
            rows.attach(grouped(input.view(), groupwise), keys, groupwise.values());
        }
        if (measures.isEmpty() && keys.isEmpty()) {
            of("count(*)");
        }
        String base = complete.filter(side -> measures.isEmpty()).orElseGet(() -> grouped(rows.view(), measures));
        Rows groups = new Rows(script, base, Optional.empty(), script.slot(), Script.HEAVY);
        sides.forEach((view, columns) -> {
            if (!view.equals(base)) {
                groups.attach(view, keys, columns);
            }
        });
        return groups;
    }

    private String grouped(String view, Map<String, String> aggregates) {
        input.script().needs(aggregates.size(), held.size());
        return input.script()
                .define(
                        "SELECT $0 FROM $1$2",
                        Sql.list(Stream.concat(
                                        keys.stream().map(Term::sql),
                                        aggregates.entrySet().stream()
                                                .map(each -> each.getKey() + " AS " + each.getValue()))
                                .toList()),
                        view,
                        keys.isEmpty() ? "" : " GROUP BY " + Sql.list(keys));
    }
}
