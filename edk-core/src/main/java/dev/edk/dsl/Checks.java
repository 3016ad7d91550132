package dev.edk.dsl;

import dev.edk.diagnostic.Level;
import dev.edk.internal.function.scalar.LogicFunction;
import dev.edk.internal.function.scalar.TextFunction;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.step.check.CheckStep;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Makes the steps that report messages. */
final class Checks {
    private Checks() {}

    static <E extends Expr<?>> StreamDraft each(
            StreamDraft draft,
            Supplier<E> model,
            Level level,
            Function<E, BooleanExpr> condition,
            Function<E, StringExpr> message) {
        return WrittenChecks.note(
                draft.then(binder -> step(binder, binder.input(model.get(), draft), level, false, condition, message)));
    }

    /** A check of each row that the author did not write, and that another step such as {@code pivot} needs. */
    static <E extends Expr<?>> StreamDraft implied(
            StreamDraft draft,
            Supplier<E> model,
            Level level,
            Function<E, BooleanExpr> condition,
            Function<E, StringExpr> message) {
        return draft.then(binder -> step(binder, binder.input(model.get(), draft), level, false, condition, message)
                .explained("", Optional.empty()));
    }

    static <E extends Expr<?>> StreamDraft summary(
            StreamDraft draft,
            Supplier<E> model,
            Level level,
            Function<E, BooleanExpr> condition,
            Function<E, StringExpr> message) {
        return WrittenChecks.note(
                draft.then(binder -> step(binder, binder.input(model.get(), draft), level, true, condition, message)));
    }

    static <E> CheckStep step(
            Binder binder,
            E row,
            Level level,
            boolean summary,
            Function<E, BooleanExpr> condition,
            Function<E, StringExpr> message) {
        return new CheckStep(
                Caller.location(),
                level,
                summary,
                binder.close(condition.apply(row)),
                spellNulls(binder.close(message.apply(row))));
    }

    /** Prints each null part of a message as "null". Otherwise one null part would make the whole message null. */
    private static Node spellNulls(Node text) {
        if (text instanceof Node.Call call && call.function() == TextFunction.STRING_JOIN) {
            return call.rebuild(call.operands().stream().map(Checks::spellNulls).toList());
        }
        return text.type().nullable() ? Calls.call(LogicFunction.OR_ELSE, text, "null") : text;
    }
}
