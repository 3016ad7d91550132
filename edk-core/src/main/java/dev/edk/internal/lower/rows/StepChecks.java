package dev.edk.internal.lower.rows;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Level;
import dev.edk.internal.program.Check;
import dev.edk.internal.program.Retry;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Operation.Guard;
import dev.edk.internal.tree.Scalar;
import dev.edk.internal.tree.SortColumn;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** The checks of a program in the making. Each method that adds one gives its index, or nothing within a view, whose own deploy has run it. */
public final class StepChecks {
    private static final int SAMPLES = 10;

    private final Script script;
    private final List<Check> checks = new ArrayList<>();

    private int group;

    StepChecks(Script script) {
        this.script = script;
    }

    List<Check> all() {
        return List.copyOf(checks);
    }

    /** Consecutive checks all run, so that one deploy reports every failure. This ends such a group: later checks run only if it passed. */
    public void endGroup() {
        group++;
    }

    /** Reports each of some rows with a message. Those that come first by an order are shown. */
    public OptionalInt add(
            Level level,
            Diagnostic problem,
            Rows offenders,
            String message,
            List<Term> order,
            Optional<Check.Premise> premise) {
        if (script.role() == Script.Role.VIEW) {
            return OptionalInt.empty();
        }
        Diagnostic placed = problem.at(script.origin().at());
        script.loweredSteps().check(placed, offenders, message);
        Rows first = offenders.fork();
        List<SortColumn> sorted =
                first.columns(order).stream().map(SortColumn::ascending).toList();
        if (!sorted.isEmpty()) {
            first.then(new Operation.Limit(sorted, SAMPLES));
        }
        Map<Field, Scalar> shown = new LinkedHashMap<>();
        shown.put(
                new Field("row_key", Type.STRING),
                Scalar.of(offenders.key().map(script.text()::json).orElse("''")));
        shown.put(new Field("message", Type.STRING.orNull()), Scalar.of(message));
        checks.add(new Check(
                group,
                level,
                placed,
                offenders.count(),
                first.then(new Operation.Output(shown, sorted)).relation(),
                premise));

        return OptionalInt.of(checks.size() - 1);
    }

    /** Fails the deploy if there are any such rows. */
    public OptionalInt refuse(Diagnostic problem, Rows offenders, String message, List<Term> order) {
        return refuse(problem, offenders, message, order, Optional.empty());
    }

    /** Later steps rely on a refusing check, so it ends the current group of checks. */
    public OptionalInt refuse(
            Diagnostic problem, Rows offenders, String message, List<Term> order, Optional<Check.Premise> premise) {
        OptionalInt check = add(Level.ERROR, problem, offenders, message, order, premise);
        endGroup();
        return check;
    }

    /** The guard of a check that refuses the rows where a condition is true. */
    public Guard guard(OptionalInt check, Object violated, Optional<String> known) {
        return new Guard(
                check,
                Scalar.of(Sql.when(violated, script.failures().retry(Retry.BLAME, Type.BOOLEAN), "true")),
                known.map(Scalar::of));
    }
}
