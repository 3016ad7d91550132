package dev.edk.internal.graph.step;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The variables by which a step reads the rows that its input came from. A stage is counted up by each step that makes new rows, and its
 * variables live on under its number, as in "earlier.2/row.amount", or "earlier.2r/row.amount" for the right side of its join.
 */
public final class EarlierRows {
    private static final String PREFIX = "earlier.";

    private EarlierRows() {}

    public static boolean isEarlier(String variable) {
        return variable.startsWith(PREFIX);
    }

    /** What a variable of a step's input is called after the step. */
    public static String left(int stage, String variable) {
        return isEarlier(variable) ? variable : PREFIX + stage + "/" + variable;
    }

    /** What a variable of a join's right side is called after the step. */
    public static String right(int stage, String variable) {
        return PREFIX + stage + "r/" + variable;
    }

    /** What a variable of a join's right side is called within the step. */
    public static String withinJoin(int stage, String variable) {
        return isEarlier(variable)
                ? right(stage, variable)
                : variable.equals(Scope.KEY) ? Scope.RIGHT_KEY : Scope.RIGHT + variable.substring(Scope.ROW.length());
    }

    /** Carries a fact about each variable, such as its type, over a step. It gives the facts of the step's input and right side under their earlier names. */
    public static <T> Map<String, T> after(
            RowMapping.Effect effect, int stage, Map<String, T> input, Map<String, T> joined) {
        Map<String, T> earlier = new LinkedHashMap<>();

        input.forEach((name, value) -> {
            if (effect == RowMapping.Effect.DERIVES || (effect == RowMapping.Effect.SAME && isEarlier(name))) {
                earlier.put(left(stage, name), value);
            }
        });
        if (effect == RowMapping.Effect.DERIVES) {
            joined.forEach((name, value) -> earlier.put(right(stage, name), value));
        }
        return earlier;
    }

    /** The variable that is null, after an outer join, where one side had no row. {@code side} is {@link Scope#HAS_LEFT} or its twin. */
    public static String marker(int stage, String side) {
        return left(stage, side);
    }
}
