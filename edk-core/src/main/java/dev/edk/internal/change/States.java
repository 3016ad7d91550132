package dev.edk.internal.change;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.sql.Dialect;
import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Operation.Aggregate;
import dev.edk.internal.tree.Operation.Limit;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.SortColumn;
import dev.edk.internal.tree.Trees;
import dev.edk.internal.value.Lists;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What is kept of nodes between runs: a state for each group of an aggregate that has few, and the first rows of a limit. */
final class States {
    /** So many more rows are kept than a limit wants, to take the places of those that leave. */
    private static final int SPARE_ROWS = 100;

    /** The {@code rows} to keep of a node, which are unique by the {@code keys}, and of which there are {@code most} at most. */
    private record State(
            Relation rows, List<String> keys, long most, Signature signature, Optional<ChangeStore.Table> earlier) {}

    private final Changes changes;
    private final Dialect dialect;
    private final Map<Relation, Optional<State>> states = new HashMap<>();
    private final Set<Relation> upToDate = new HashSet<>();
    private final Map<Relation, Relation> now = new HashMap<>();
    private boolean merged;

    States(Changes changes, Dialect dialect) {
        this.changes = changes;
        this.dialect = dialect;
    }

    boolean merged() {
        return merged;
    }

    private Optional<State> of(Relation node) {
        return states.computeIfAbsent(node, any -> {
            if (!changes.sizes.merges()) {
                return Optional.empty();
            }
            if (node.operation() instanceof Limit limit && Rule.of(node) == Rule.FIRST_ROWS) {
                long most = limit.count() + (changes.sizes.always() ? 1 : SPARE_ROWS);
                return state(
                        node.input().then(new Limit(limit.order(), most)),
                        limit.order().stream().map(SortColumn::name).distinct().toList(),
                        most);
            }
            // A list of a group's values is as large as the group.
            return node.operation() instanceof Aggregate aggregate
                            && aggregate.measures().values().stream()
                                    .noneMatch(measure -> !measure.merges()
                                            && measure.type().kind().sequence())
                    ? state(node.input().then(GroupStates.of(aggregate, changes.sql)), aggregate.keys(), Long.MAX_VALUE)
                    : Optional.empty();
        });
    }

    /** Nothing is kept of a pipeline's own earlier rows, since the next run reads others. */
    private Optional<State> state(Relation rows, List<String> keys, long most) {
        Signature signature = Signature.of(rows, dialect);
        return signature.streams().stream().anyMatch(changes.store::isOwn)
                ? Optional.empty()
                : Optional.of(new State(rows, keys, most, signature, changes.store.earlier(signature, rows)));
    }

    void keepNothingOf(Relation node) {
        states.put(node, Optional.empty());
    }

    /** Whether the last run kept the node's state. */
    boolean has(Relation node) {
        return of(node).flatMap(State::earlier).isPresent();
    }

    /** For a node whose inputs have not changed. */
    void carry(Relation node) {
        if (has(node)) {
            changes.store.carry(of(node).orElseThrow().signature());
            upToDate.add(node);
        }
    }

    /** Brings a node's kept state up to date, and gives the node's change. */
    Change update(Relation node) {
        State state = of(node).orElseThrow();
        ChangeStore.Table earlier = state.earlier().orElseThrow();
        if (node.operation() instanceof Limit limit) {
            return updateFirstRows(node, limit, state, earlier);
        }
        Relation before = earlier.rows().get();
        Change change = new GroupStates(changes, state.rows(), before).change();
        if (!change.none() && earlier.size() <= changes.sizes.rewritten()) {
            Relation came = change.came().orElseThrow();
            Relation left = change.left().orElseThrow();
            changes.store.replace(
                    state.signature(),
                    state.rows(),
                    Bags.union(List.of(
                            came,
                            Bags.join(
                                    Operation.JoinType.ANTI,
                                    before,
                                    left,
                                    Keys.of(left, state.keys()).on()))));
            upToDate.add(node);
            merged = true;
            return new Change(Optional.of(left), Optional.of(came)).map(rows -> Bags.only(rows, node.columns()));
        }
        return stored(node, change, false)
                .map(Change::ofSigned)
                .orElse(Change.NONE)
                .map(rows -> Bags.only(rows, node.columns()));
    }

    private Optional<Relation> stored(Relation node, Change change, boolean partial) {
        if (change.none()) {
            carry(node);
            return Optional.empty();
        }
        State state = of(node).orElseThrow();
        Optional<Relation> signed =
                changes.store.append(state.signature(), state.rows(), Bags.net(change, changes.sql), partial);
        upToDate.add(node);
        merged = true;
        return signed;
    }

    /** The kept rows that stay are the first of all that stay. So as many of them and of the rows that came are the first of all. */
    private Change updateFirstRows(Relation node, Limit limit, State state, ChangeStore.Table earlier) {
        Change input = changes.net(node.input());
        if (input.none()) {
            carry(node);
            return input;
        }
        Relation before = earlier.rows().get();
        Relation staying = input.left()
                .map(left -> changes.store.hold(
                        Bags.join(
                                Operation.JoinType.ANTI,
                                before,
                                left,
                                Keys.of(left, state.keys()).on()),
                        state.most()))
                .orElse(before);
        long room = earlier.partial() ? changes.rowsOf(staying) : state.most();
        if (room < limit.count()) {
            throw new Changes.Unknown();
        }
        Relation first = changes.store.hold(
                Bags.union(Lists.concat(List.of(staying), input.came().stream().toList()))
                        .then(new Limit(limit.order(), room)),
                room);
        Change kept = new Change(Optional.of(before), Optional.of(first));
        return stored(node, kept, changes.rowsOf(first) == room).isEmpty()
                ? Change.NONE
                : kept.map(rows -> node.over(List.of(rows)));
    }

    /** How many rows it takes to compute a node from the states that are up to date. */
    long rowsBehind(Relation root) {
        Set<Relation> needed = new HashSet<>(Set.of(root));
        long rows = 0;
        for (Relation node : Trees.inputsLast(List.of(root))) {
            if (needed.contains(node) && upToDate.contains(node)) {
                rows += changes.rowsOf(changes.store.current(
                        of(node).orElseThrow().signature(),
                        of(node).orElseThrow().rows()));
            } else if (needed.contains(node)) {
                rows += node.inputs().isEmpty() ? changes.rowsOf(node) : 0;
                needed.addAll(node.inputs());
            }
        }
        return rows;
    }

    /** Whether a node that has no state would get one in a full build. */
    boolean isMissing(Relation node) {
        return !has(node) && of(node).filter(state -> pays(node, state)).isPresent();
    }

    Relation now(Relation node) {
        return now(List.of(node)).get(0);
    }

    /** The nodes as they are now: from their states where those are up to date, and else with new states where those pay. */
    List<Relation> now(List<Relation> roots) {
        Set<Relation> needed = new HashSet<>(roots);
        for (Relation node : Trees.inputsLast(roots)) {
            if (needed.contains(node) && !now.containsKey(node)) {
                if (has(node) && changes.of(node).isPresent() && upToDate.contains(node)) {
                    State state = of(node).orElseThrow();
                    now.put(node, from(node, changes.store.current(state.signature(), state.rows())));
                } else {
                    needed.addAll(node.inputs());
                }
            }
        }
        for (Relation node : Trees.inputsFirst(roots)) {
            if (needed.contains(node) && !now.containsKey(node)) {
                List<Relation> inputs = node.inputs().stream()
                        .map(input -> requireNonNull(now.get(input)))
                        .toList();
                now.put(
                        node,
                        of(node).filter(state -> pays(node, state))
                                .map(state -> from(
                                        node,
                                        state.rows()
                                                .over(inputs)
                                                .then(changes.store.keep(
                                                        state.signature(),
                                                        List.copyOf(state.rows().columns()),
                                                        state.keys(),
                                                        state.most()))))
                                .orElseGet(() -> node.over(inputs)));
            }
        }
        return roots.stream().map(root -> requireNonNull(now.get(root))).toList();
    }

    private static Relation from(Relation node, Relation state) {
        return node.operation() instanceof Limit ? node.over(List.of(state)) : Bags.only(state, node.columns());
    }

    private boolean pays(Relation node, State state) {
        if (changes.rowsOf(node) <= changes.sizes.few()) {
            return false;
        }
        if (state.earlier().isPresent()
                || node.operation() instanceof Limit
                || state.keys().isEmpty()) {
            return true;
        }
        // Tests reach both ways with little data.
        return changes.sizes.always()
                ? state.signature().query().hashCode() % 3 != 0
                : changes.groupCount.isLow(node.input(), state.keys());
    }
}
