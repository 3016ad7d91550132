package dev.edk.internal.lower.rows;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.graph.step.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Notes, while steps are lowered, the rows that each step and each check sees, for a later search for those that failed. */
public final class LoweredSteps {
    /** A step with its rows before and after. {@code right} is a join's other side. */
    public record Lowered(Step step, Stage input, Optional<Stage> right, Stage output) {}

    /** The rows on which a check fires, with the SQL of their message. They are some of {@code among}, under the same keys. */
    public record Offence(Diagnostic problem, Stage among, Rows offenders, String message) {}

    private final List<Lowered> steps = new ArrayList<>();
    private final List<Offence> offences = new ArrayList<>();
    private final Deque<List<Stage>> sides = new ArrayDeque<>();

    /** Lowers one step. */
    public Stage watch(Step step, Stage input, Optional<Stage> right, Supplier<Stage> lowering) {
        sides.push(Stream.concat(Stream.of(input), right.stream()).toList());
        Stage output = lowering.get();
        sides.pop();
        steps.add(new Lowered(step, input, right, output));
        return output;
    }

    /** Records a check. One on a single value has no keyed rows to search, and is left out. */
    void check(Diagnostic problem, Rows offenders, String message) {
        offenders.key().ifPresent(key -> {
            List<Stage> both = sides.element();
            Stage among =
                    both.get(both.size() - 1).key().equals(Optional.of(key)) ? both.get(both.size() - 1) : both.get(0);
            if (among.key().flatMap(own -> own.type().tryUnion(key.type())).isPresent()) {
                offences.add(new Offence(problem, among, offenders.fork(), message));
            }
        });
    }

    public List<Lowered> steps() {
        return List.copyOf(steps);
    }

    public List<Offence> offences() {
        return List.copyOf(offences);
    }
}
