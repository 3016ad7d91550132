package dev.edk.internal.change;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.sql.Dialect;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.tree.Measure;
import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Operation.Aggregate;
import dev.edk.internal.tree.Operation.Scan;
import dev.edk.internal.tree.Operation.Union;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.Scalar;
import dev.edk.internal.tree.ScanInput;
import dev.edk.internal.tree.Trees;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Derives the changes of a finished tree's nodes, each by its {@link Rule}. It computes the few rows that a rule needs as it goes, and so
 * knows when nothing has changed, and when so much has that computing a node whole is quicker.
 */
public final class Changes {
    /** Gives up on a node's change, for one that is too large or cannot be told. */
    static final class Unknown extends RuntimeException {
        private static final long serialVersionUID = 1;

        Unknown() {
            super(null, null, false, false);
        }
    }

    final ChangeStore store;
    final Sizes sizes;
    final Sql sql;
    final States states;
    final Rounding rounding = new Rounding();
    final Slices slices = new Slices(this);
    final GroupCount groupCount = new GroupCount(this);

    private final Map<Relation, Optional<Change>> derived = new HashMap<>();
    private final Map<Relation, Change> nets = new HashMap<>();
    private boolean inputsChanged;

    public Changes(ChangeStore store, Sizes sizes, Dialect dialect) {
        this.store = store;
        this.sizes = sizes;
        sql = new Sql(dialect);
        states = new States(this, dialect);
    }

    /** The same nodes, which read their kept states where they have any, and keep new ones where that pays. */
    public List<Relation> whole(List<Relation> roots) {
        return new LoneGroups(this).apply(states.now(roots));
    }

    /** For a node that no later run will ask about. */
    public void keepNothingOf(Relation node) {
        states.keepNothingOf(node);
    }

    /** Whether rows that were none are certain to be none still. */
    public boolean staysEmpty(Relation rows) {
        try {
            return known(rows).came().map(this::isEmpty).orElse(true);
        } catch (Unknown e) {
            return false;
        }
    }

    /** Brings the stored rows of a root up to date by their key, if its change can be derived, and says whether it did. A few rows are quicker to compute from the merged states. */
    public boolean merge(Relation root, Signature signature, Optional<String> key) {
        Optional<ChangeStore.Table> stored = store.earlier(signature, root);
        Optional<Change> found = stored.flatMap(any -> of(root));
        if (found.filter(Change::none).isPresent()) {
            store.carry(signature);
            return true;
        }
        if (found.isEmpty()
                || key.isEmpty()
                || rounding.of(root).contains(key.get())
                || (states.merged()
                        && stored.orElseThrow().size() <= sizes.rewritten()
                        && states.rowsBehind(root) <= sizes.rewritten())) {
            return false;
        }
        Change change = found.get();
        if (!rounding.of(root).isEmpty()) {
            change = new Change(
                    change.left()
                            .map(left -> Keys.of(left, List.of(key.get()))
                                    .restrict(stored.orElseThrow().rows().get())),
                    change.came());
        }
        store.append(signature, root, Bags.net(change, sql), false);
        return true;
    }

    /** Whether any scan that was looked at has other rows in the columns that are read. */
    public boolean inputsChanged() {
        return inputsChanged;
    }

    /** Whether a change went into any kept state. */
    public boolean mergedStates() {
        return states.merged();
    }

    /** Empty if the node must be computed whole. */
    Optional<Change> of(Relation node) {
        if (!derived.containsKey(node)) {
            try {
                derived.put(node, Optional.of(derive(node)));
            } catch (Unknown e) {
                derived.put(node, Optional.empty());
            }
        }
        return requireNonNull(derived.get(node));
    }

    Change known(Relation node) {
        return of(node).orElseThrow(Unknown::new);
    }

    /** A node's change, computed once, and with no row in both halves. */
    Change net(Relation node) {
        Change net = nets.get(node);
        if (net == null) {
            net = node.inputs().isEmpty() ? known(node) : cancelled(known(node));
            nets.put(node, net);
        }
        return net;
    }

    private Change cancelled(Change change) {
        if (change.none()) {
            return change;
        }
        Relation rows = hold(Bags.net(change, sql));
        Change halves = Change.ofSigned(rows);
        return rowsOf(rows) == 0
                ? Change.NONE
                : new Change(
                        change.left().flatMap(any -> halves.left()),
                        change.came().flatMap(any -> halves.came()));
    }

    boolean isEmpty(Relation rows) {
        return rowsOf(store.hold(rows, 0)) == 0;
    }

    /** Computes a few rows once. */
    Relation hold(Relation rows) {
        Relation held = rows.operation() instanceof Scan scan && scan.input() instanceof ScanInput.View
                ? rows
                : store.hold(rows, sizes.mostHeld());
        if (rowsOf(held) > sizes.mostHeld()) {
            throw new Unknown();
        }
        return held;
    }

    /** How many rows it takes to compute a relation: all that it scans. */
    long rowsOf(Relation node) {
        return Trees.inputsFirst(List.of(node)).stream()
                .mapToLong(each -> each.operation() instanceof Scan scan
                        ? scan.input() instanceof ScanInput.View view
                                ? view.rows()
                                : scan.input().streamName().map(store::rows).orElse(1L)
                        : 0)
                .sum();
    }

    private Change derive(Relation node) {
        if (node.operation() instanceof Scan scan) {
            if (Rule.of(node) == Rule.WHOLE) {
                throw new Unknown();
            }
            return scan.input() instanceof ScanInput.Named ? scanned(node) : Change.NONE;
        }
        List<Change> inputs = new ArrayList<>();
        for (Relation input : node.inputs()) {
            inputs.add(known(input));
        }
        if (inputs.stream().allMatch(Change::none)) {
            states.carry(node);
            return Change.NONE;
        }
        if (rounding.decides(node)) {
            throw new Unknown();
        }
        if (states.has(node)) {
            return states.update(node);
        }
        if (sizes.doubled() && states.isMissing(node)) {
            throw new Unknown();
        }
        return switch (Rule.of(node)) {
            case ROWS ->
                node.operation() instanceof Union union
                        ? stacked(node, union, inputs)
                        : node.operation() instanceof Operation.Store
                                ? inputs.get(0).map(rows -> Bags.only(rows, node.columns()))
                                : inputs.get(0).through(node);
            case LEFT_ROWS, MATCHES -> new JoinChange(this, node).derive();
            case TOTALS, MERGE, KEYS -> recomputed(node);
            case FIRST_ROWS, WHOLE -> throw new Unknown();
        };
    }

    /** Replaced files are compared in the columns that are read, so a reader sees no more of a change than concerns it. */
    private Change scanned(Relation scan) {
        boolean earlier = inputsChanged;
        inputsChanged = true;
        Change parts = store.changeOf(scan).orElseThrow(Unknown::new);
        long left = parts.left().map(this::rowsOf).orElse(0L);
        long came = parts.came().map(this::rowsOf).orElse(0L);
        if (parts.left().isEmpty() && came > sizes.mostHeld() && came <= sizes.mostAdded()) {
            return parts;
        }
        if (Math.abs(came - left) > sizes.mostHeld()
                || (left + came > sizes.mostCompared() && (left != came || differ(parts)))) {
            throw new Unknown();
        }
        Change change = parts.halves().size() == 1 && left + came > 0 ? parts : cancelled(parts);
        inputsChanged = earlier || !change.none();
        return change;
    }

    /** Sums of hashes tell most changes at the cost of a scan. Only a comparison proves that there is none. */
    private boolean differ(Change parts) {
        List<String> columns =
                parts.halves().get(0).columns().stream().map(Scalar::hole).toList();
        if (columns.isEmpty()) {
            return false;
        }
        String hash = sql.of(Idiom.SUMMAND, sql.of(Idiom.HASH, Sql.list(columns)));
        Measure total = Measure.indivisible(Sql.fill("sum($0 * $1)", hash, Scalar.hole(Change.SIGN)), Type.INTEGER);
        Relation digest = parts.signed().then(new Aggregate(List.of(), Map.of("all hashes", total)));
        return !isEmpty(Bags.where(digest, Scalar.hole("all hashes") + " <> 0"));
    }

    private static Change stacked(Relation node, Union union, List<Change> inputs) {
        Function<Function<Change, Optional<Relation>>, Optional<Relation>> stack = half -> {
            List<Integer> present = IntStream.range(0, inputs.size())
                    .filter(i -> half.apply(inputs.get(i)).isPresent())
                    .boxed()
                    .toList();
            Map<Field, List<String>> parts = new LinkedHashMap<>(union.parts());
            parts.replaceAll((column, own) -> present.stream().map(own::get).toList());
            List<Relation> rows =
                    inputs.stream().flatMap(input -> half.apply(input).stream()).toList();
            return Optional.of(rows)
                    .filter(any -> !any.isEmpty())
                    .map(any -> node.narrowed(new Union(parts), rows, node.columns()));
        };
        return new Change(stack.apply(Change::left), stack.apply(Change::came));
    }

    /** The node over the groups that were touched, as they were and as they are. */
    private Change recomputed(Relation node) {
        if (node.operation() instanceof Operation.Fold fold) {
            return slices.groups(slices.named(node), List.of(fold.name())).through(node);
        }
        List<String> keys = node.operation() instanceof Aggregate aggregate
                ? aggregate.keys()
                : ((Operation.Window) node.operation()).partition();
        if (keys.isEmpty()) {
            throw new Unknown();
        }
        return slices.groups(node.input(), keys).through(node);
    }
}
