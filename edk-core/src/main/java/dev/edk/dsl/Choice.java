package dev.edk.dsl;

import java.util.function.UnaryOperator;

/** A chain of conditions that {@link #otherwise} ends. */
public final class Choice<S extends Expr<S>> {
    private final UnaryOperator<S> around;

    Choice(UnaryOperator<S> around) {
        this.around = around;
    }

    public Choice<S> when(BooleanExpr condition, S then) {
        return new Choice<>(otherwise -> around.apply(Expressions.IfElse(condition.orElse(false), then, otherwise)
                .written("When", condition, then, otherwise)));
    }

    public S otherwise(S value) {
        return around.apply(value);
    }
}
