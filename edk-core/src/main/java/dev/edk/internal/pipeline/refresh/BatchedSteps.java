package dev.edk.internal.pipeline.refresh;

import dev.edk.internal.graph.GraphJson;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.lower.rows.Batched;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.rows.Script;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.internal.pass.AffectedKeys;
import dev.edk.internal.program.Batching;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.step.check.CheckStep;
import dev.edk.internal.step.pick.KeyByStep;
import dev.edk.internal.step.pick.LatestByStep;
import dev.edk.internal.step.stack.ConcatenateStep;
import dev.edk.internal.step.stack.UnionStep;
import dev.edk.internal.step.summary.AggregateStep;
import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Relation;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Lowers the steps of rows that come in batches, each within what keeps its refresh to the rows that a change reaches. */
public final class BatchedSteps {
    private final Script script;
    private final Set<String> inputs = new LinkedHashSet<>();
    private final Set<String> readWhole = new HashSet<>();
    private final List<Relation> indexes = new ArrayList<>();
    private final List<String> code = new ArrayList<>();
    private final List<String> ways = new ArrayList<>();
    private Optional<String> obstacle = Optional.empty();

    public BatchedSteps(Script script) {
        this.script = script;
    }

    /** Only a collection comes in batches. */
    public Stage scan(String stream, Layout layout, boolean wanted) {
        boolean batched = wanted && layout.type().keyed();
        (batched ? inputs : readWhole).add(stream);
        return Stage.scan(script, stream, layout, batched);
    }

    /** {@code lowering} lowers the step itself, for an input. */
    public Stage lower(Step step, Stage input, UnaryOperator<Stage> lowering) {
        if (step.runsCode()) {
            code.add(GraphJson.anonymous(step));
        }
        if (input.batched().isEmpty()) {
            return lowering.apply(input).in(Optional.empty());
        }
        if (step instanceof UnionStep || step instanceof ConcatenateStep) {
            Stage all = lowering.apply(settled(input));
            if (all.batched().isEmpty()) {
                stop("the " + step.name() + " at " + step.at() + " adds rows that do not come file by file");
            }
            return all;
        }
        StepReach reach = StepReach.of(step, input.batched().get().inFileOrder());
        return switch (reach.extent()) {
            case ROW -> locally(input, lowering);
            case KEYS -> byKeys(step, input, reach.keys(), lowering);
            case GROUPS -> byGroups((AggregateStep) step, input, reach.keys(), lowering);
            case STATES, ALL -> summary(step, settled(input), reach, lowering);
        };
    }

    private Stage locally(Stage input, UnaryOperator<Stage> lowering) {
        return script.checks()
                .locally(input.batched(), () -> lowering.apply(input))
                .in(input.batched());
    }

    /** Rows that depend on their groups are kept, after which each batch stands for itself again. */
    public Stage settled(Stage rows) {
        return rows.batched()
                .filter(batched -> batched.group().isPresent())
                .map(batched -> rows.over(rows.relation().then(batched.keep(), script.origin()))
                        .in(Optional.of(batched.within(Optional.empty()))))
                .orElse(rows);
    }

    private Stage byKeys(Step step, Stage input, List<Node> keys, UnaryOperator<Stage> lowering) {
        note(step, "the affected keys");
        List<Term> columns = Rows.of(script, input).prepare(keys).lowerToColumns(keys);
        boolean withinGroup = input.batched()
                .flatMap(Batched::group)
                .filter(group -> columns.containsAll(group.keys()))
                .isPresent();
        Stage output = locally(withinGroup ? input : affected(step, settled(input), keys), lowering);
        return step instanceof KeyByStep
                ? output.in(output.batched().map(rows -> new Batched(rows.batch(), false, rows.group())))
                : output;
    }

    /** The rows of the keys that a change affects. An index says in which batches each key is. */
    private Stage affected(Step step, Stage input, List<Node> keys) {
        Batched batched = input.batched().orElseThrow();
        Rows rows = Rows.of(script, input).prepare(keys);
        List<Term> columns = rows.lowerToColumns(keys);
        Term hash = hash(rows, columns);
        Rows index = rows.fork();
        // Such keys seldom repeat within a batch.
        if (!(step instanceof LatestByStep || step instanceof KeyByStep)) {
            index.then(new Operation.Aggregate(Script.names(List.of(batched.batch(), hash)), Map.of()));
        }
        indexes.add(index.then(new Operation.Output(
                        new Batched(batched.batch(), false, Optional.of(new Batched.Group(columns, hash))).stored()))
                .relation());
        return input.over(AffectedKeys.only(
                        rows.relation(),
                        Script.name(hash),
                        indexes.size() - 1,
                        Script.name(script.column("affected", Type.INTEGER))))
                .in(Optional.of(batched.within(Optional.of(new Batched.Group(columns, hash)))));
    }

    /** Keys that share a hash are merely refreshed together. */
    private Term hash(Rows rows, List<Term> keys) {
        Sql sql = script.sql();
        return rows.column(
                "key_hash",
                sql.of(
                        Idiom.HASH,
                        Sql.list(keys.stream()
                                .map(key -> sql.cast(key, key.type()))
                                .toList())),
                Type.INTEGER);
    }

    private Stage byGroups(AggregateStep step, Stage input, List<Node> keys, UnaryOperator<Stage> lowering) {
        note(step, "the affected groups");
        Stage output = locally(affected(step, settled(input), keys), lowering);
        Map<Node, Term> parts = new HashMap<>();
        findParts(step.key().orElseThrow(), output.key().orElseThrow(), parts);
        Rows groups = Rows.of(script, output);
        Term hash = hash(groups, keys.stream().map(parts::get).toList());
        return output.over(groups.then(new Operation.Keep(Optional.empty(), Optional.of(Script.name(hash))))
                        .relation())
                .in(Optional.empty());
    }

    private void findParts(Node key, Term value, Map<Node, Term> parts) {
        parts.putIfAbsent(key, value);
        if (key instanceof Node.Struct struct) {
            struct.names()
                    .forEach(name ->
                            findParts(Nodes.get(struct, name), script.sql().field(value, name), parts));
        }
    }

    /** A check looks at the rows from the side, and leaves them in their batches. */
    private Stage summary(Step step, Stage input, StepReach reach, UnaryOperator<Stage> lowering) {
        Relation rows = input.relation();
        if (reach.extent() == StepReach.Extent.STATES) {
            note(step, "a merge of partial results");
            rows = rows.then(
                    new Operation.ByBatch(
                            Script.name(input.batched().orElseThrow().batch())),
                    script.origin());
        } else if (step instanceof CheckStep) {
            note(step, "all rows");
        } else {
            stop(reach.why());
        }
        Stage output = lowering.apply(input.over(rows).in(Optional.empty()));
        return step instanceof CheckStep check && check.summary()
                ? output.over(input.relation()).in(input.batched())
                : output.in(Optional.empty());
    }

    private void note(Step step, String cost) {
        ways.add(cost + " for the " + step.name() + " at " + step.at());
    }

    private void stop(String why) {
        obstacle = obstacle.or(() -> Optional.of(why));
    }

    public Batching finish(Stage result) {
        Optional<String> twice = inputs.stream().filter(readWhole::contains).findFirst();
        twice.ifPresent(stream -> stop("it also reads all of " + stream + " at once"));
        return new Batching(
                twice.isPresent() ? List.of() : List.copyOf(inputs),
                List.copyOf(indexes),
                script.checks().localChecks(),
                result.batched().isPresent(),
                List.copyOf(code),
                List.copyOf(ways),
                obstacle);
    }
}
