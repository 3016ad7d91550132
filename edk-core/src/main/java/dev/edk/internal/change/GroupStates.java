package dev.edk.internal.change;

import dev.edk.internal.sql.Sql;
import dev.edk.internal.tree.Measure;
import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Operation.Aggregate;
import dev.edk.internal.tree.Operation.Project;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.Scalar;
import dev.edk.internal.value.Lists;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Brings the kept states of an aggregate's groups up to date. {@code state} computes them from all rows, and {@code earlier} has them as they were. */
record GroupStates(Changes changes, Relation state, Relation earlier) {
    private static final Measure ROWS = Measure.count("*");
    private static final Field DOUBT = new Field("in doubt", Type.BOOLEAN);

    /** The aggregate that gives the states: if all measures merge, with those that they need for it, and with each group's size. */
    static Aggregate of(Aggregate aggregate, Sql sql) {
        Map<String, Measure> all = new LinkedHashMap<>(aggregate.measures());
        all.replaceAll((name, measure) -> stored(measure, sql));
        if (all.values().stream().allMatch(Measure::merges)) {
            Stream.concat(
                            Stream.of(ROWS),
                            aggregate.measures().values().stream().flatMap(measure -> measure.needs().stream()))
                    .map(needed -> stored(needed, sql))
                    .forEach(needed -> {
                        if (find(all, needed).isEmpty()) {
                            all.put("needed " + all.size(), needed);
                        }
                    });
        }
        return new Aggregate(aggregate.keys(), all);
    }

    /** An engine's own type for a total may be one that files do not hold. */
    private static Measure stored(Measure measure, Sql sql) {
        boolean total = measure.kind() == Measure.Kind.SUM || measure.kind() == Measure.Kind.COUNT;
        return total
                ? new Measure(
                        Scalar.of(sql.cast(measure.whole().template(), measure.type())),
                        measure.type(),
                        measure.kind(),
                        measure.needs(),
                        measure.alone().map(value -> Scalar.of(sql.cast(value.template(), measure.type()))))
                : measure;
    }

    private static Optional<String> find(Map<String, Measure> measures, Measure wanted) {
        return measures.entrySet().stream()
                .filter(each -> each.getValue().kind() == wanted.kind()
                        && each.getValue()
                                .whole()
                                .template()
                                .equals(wanted.whole().template()))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    private Aggregate aggregate() {
        return (Aggregate) state.operation();
    }

    /** The states that go, and those that take their places. */
    Change change() {
        Relation input = state.input();
        List<String> keys = aggregate().keys();
        Optional<List<Relation>> gains =
                !aggregate().measures().values().stream().allMatch(Measure::merges)
                                || !changes.rounding.of(input).isEmpty()
                        ? Optional.empty()
                        : gains();
        if (gains.isEmpty()) {
            Optional<Relation> touched = keys.isEmpty() ? Optional.of(earlier) : changes.slices.touched(input, keys);
            return changes.net(input).none()
                    ? Change.NONE
                    : new Change(touched.map(this::before), touched.map(this::recomputed));
        }
        Change rows =
                Rule.of(state) == Rule.MERGE && changes.known(input).left().isPresent()
                        ? changes.net(input)
                        : changes.known(input);
        if (rows.none()) {
            return rows;
        }
        Relation merged = changes.store.hold(merged(rows, gains.get()), Long.MAX_VALUE);
        String doubt = Scalar.hole(DOUBT.name());
        String exists = keys.isEmpty() ? "true" : Scalar.hole(name(ROWS)) + " > 0";
        List<Relation> came = new ArrayList<>(
                List.of(Bags.only(Bags.where(merged, "(" + exists + " AND NOT " + doubt + ")"), state.columns())));
        if (Rule.of(state) == Rule.MERGE && rows.left().isPresent()) {
            Relation doubtful =
                    changes.store.hold(Bags.where(merged, "(" + exists + " AND " + doubt + ")"), Long.MAX_VALUE);
            if (changes.rowsOf(doubtful) > 0) {
                came.add(recomputed(doubtful));
            }
        }
        return new Change(Optional.of(before(merged)), Optional.of(Bags.union(came)));
    }

    /** For each count of different values, how many each group has gained. Empty if too many rows have those values to find out. */
    private Optional<List<Relation>> gains() {
        List<Relation> gains = new ArrayList<>();
        for (Map.Entry<String, Measure> each : aggregate().measures().entrySet()) {
            if (each.getValue().kind() == Measure.Kind.DISTINCT) {
                String column = each.getValue().whole().columns().get(0);
                Relation values = Bags.distinct(
                        Bags.where(state.input(), Scalar.hole(column) + " IS NOT NULL"),
                        Lists.append(aggregate().keys(), column).stream()
                                .distinct()
                                .toList());
                changes.keepNothingOf(values);
                Optional<Change> change = changes.of(values);
                if (change.isEmpty()) {
                    return Optional.empty();
                }
                Relation signed = change.get().none()
                        ? Bags.where(changes.known(state.input()).signed(), "false")
                        : change.get().signed();
                Measure gained = Measure.indivisible("sum(" + Scalar.hole(Change.SIGN) + ")", Type.INTEGER);
                gains.add(signed.then(
                        new Aggregate(aggregate().keys(), Map.of(MergedMeasure.GAINED + each.getKey(), gained))));
            }
        }
        return Optional.of(gains);
    }

    private Relation before(Relation groups) {
        return Keys.of(groups, aggregate().keys()).restrict(earlier);
    }

    private Relation recomputed(Relation groups) {
        return state.over(List.of(
                changes.slices.within(state.input(), Keys.of(groups, aggregate().keys()))));
    }

    private String name(Measure measure) {
        return find(aggregate().measures(), stored(measure, changes.sql)).orElseThrow();
    }

    /** For each group that was touched, its measures as merged, and whether they are in doubt. */
    private Relation merged(Change rows, List<Relation> gains) {
        List<String> keys = aggregate().keys();
        Map<String, Measure> halves = new LinkedHashMap<>();
        Map<Field, Scalar> old = new LinkedHashMap<>();
        Map<Field, Scalar> values = new LinkedHashMap<>();
        List<String> doubts = new ArrayList<>();
        MergedMeasure merging = new MergedMeasure(changes.sql, this::name);
        aggregate().measures().forEach((name, measure) -> {
            BiFunction<String, String, Measure> half = (test, column) -> Measure.indivisible(
                    "max(" + Sql.when(Scalar.hole(Change.SIGN) + test, Scalar.hole(column)) + ")",
                    measure.type().orNull());
            halves.put(MergedMeasure.CAME + name, half.apply(" > 0", name));
            halves.put(MergedMeasure.LEFT + name, half.apply(" < 0", name));
            old.put(new Field(MergedMeasure.OLD + name, measure.type()), Scalar.column(name));
            values.put(new Field(name, measure.type()), Scalar.of(merging.value(name, measure)));
            merging.doubt(name, measure).ifPresent(doubts::add);
        });
        values.put(DOUBT, Scalar.of(Sql.chain("OR", doubts)));
        Relation parts = rows.signed()
                .then(new Aggregate(Lists.append(keys, Change.SIGN), aggregate().measures()))
                .then(new Aggregate(keys, halves));
        Relation states = Bags.only(
                earlier.then(new Project(old)),
                Lists.concat(keys, old.keySet().stream().map(Field::name).toList()));
        Relation both = Bags.join(
                Operation.JoinType.LEFT, parts, states, Keys.of(states, keys).on());
        for (Relation gain : gains) {
            both = Bags.join(
                    Operation.JoinType.LEFT, both, gain, Keys.of(gain, keys).on());
        }
        return Bags.only(both.then(new Project(values)), Lists.append(state.columns(), DOUBT.name()));
    }
}
