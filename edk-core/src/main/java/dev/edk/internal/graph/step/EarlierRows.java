package dev.edk.internal.graph.step;

import dev.edk.internal.graph.expression.Scope;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The variables by which a step reads the rows that its input came from. A stage is counted up by each step that makes new rows, and its
 * variables live on under its number, as in "earlier.2/row.amount", or "earlier.2r/row.amount" for the right side of its join.
 */
public final class EarlierRows {
    private static final String PREFIX = "earlier.";
    private static final Pattern STAGES = Pattern.compile("^(earlier\\.\\d+r?/)+");

    private EarlierRows() {}

    /** What a step does to the rows before it. */
    public enum Effect {
        /** It passes some of them on. */
        SAME,
        /** It makes each new row from one of them. */
        DERIVES,
        /** Its rows are of groups, or of several streams. */
        REPLACES
    }

    public static Effect effect(Step step) {
        if (step instanceof Step.Join join) {
            return join.value().isPresent() ? Effect.DERIVES : Effect.SAME;
        }
        if (step instanceof Step.Select || step instanceof Step.Disaggregate || step instanceof Step.KeyBy) {
            return Effect.DERIVES;
        }
        return step instanceof Step.Filter
                        || step instanceof Step.TopBy
                        || step instanceof Step.LatestBy
                        || step instanceof Step.Check
                        || step instanceof Step.Lateness
                        || step instanceof Step.OrderBy
                ? Effect.SAME
                : Effect.REPLACES;
    }

    public static boolean isEarlier(String variable) {
        return variable.startsWith(PREFIX);
    }

    /** The variable as its own stage has named it. */
    public static String original(String variable) {
        return STAGES.matcher(variable).replaceFirst("");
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

    /** Whatever is known of each earlier variable after a step, from that of all variables of its input and of its right side. */
    public static <T> Map<String, T> after(Step step, int stage, Map<String, T> input, Map<String, T> joined) {
        Map<String, T> earlier = new LinkedHashMap<>();
        Effect effect = effect(step);
        input.forEach((name, value) -> {
            if (effect == Effect.DERIVES || (effect == Effect.SAME && isEarlier(name))) {
                earlier.put(left(stage, name), value);
            }
        });
        if (effect == Effect.DERIVES) {
            joined.forEach((name, value) -> earlier.put(right(stage, name), value));
        }
        return earlier;
    }

    /** The variable that is null, after an outer join, where one side had no row. {@code side} is {@link Scope#HAS_LEFT} or its twin. */
    public static String marker(int stage, String side) {
        return left(stage, side);
    }
}
