package dev.edk.internal.program;

/** Why a pipeline runs again, and for which operator of which step. Step 0 stands for all steps. */
public record Retry(Reason reason, int step, String operator) {
    /** The engine's own arithmetic failed, perhaps only on the way to a result that fits. It does not say where. */
    public static final Retry WIDE_NUMBERS = new Retry(Reason.EXACT, 0, "integers and decimals");

    public static final Retry BLAME = new Retry(Reason.BLAME, 0, "");
    public static final Retry SPILL = new Retry(Reason.SPILL, 0, "");

    /** What the next run does otherwise. */
    public enum Reason {
        /** It takes the slower form of an operator, which is right for all values. */
        EXACT("exact arithmetic"),
        /** It evaluates each expression on its own rows only, and a failure names its line and its row. */
        BLAME("blaming a row"),
        /** It avoids the aggregates that hold their values in memory. */
        SPILL("spilling");

        private final String label;

        Reason(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }
    }
}
