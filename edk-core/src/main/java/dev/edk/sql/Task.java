package dev.edk.sql;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.graph.Level;
import java.util.List;

/** One thing that an engine does for a pipeline. Counts and figures go to numbered slots. */
public sealed interface Task {
    /** Makes a stream's stored columns a view, and puts its row count in a slot. */
    record Scan(String view, String stream, int rows) implements Task {}

    /** Names a query, without running it. */
    record Define(String view, String sql) implements Task {}

    /** Runs a query into scratch files, and names those. */
    record Store(String view, String sql, int rows) implements Task {}

    /** Makes the author's code a function of one text. */
    record Register(String name, TextCode function) implements Task {}

    /** Folds each group of a view's rows in Java, into scratch files. See {@link Folding}. */
    record Fold(String view, String input, Folding folding) implements Task {}

    /** Runs a query of one row of text, with a column for each slot. */
    record Measure(String sql, List<Integer> slots) implements Task {}

    /**
     * If the count in a slot is not zero, runs a query for the first rows' keys as JSON and their messages. The problem's message
     * has $0 where the count goes.
     */
    record Report(Level level, Diagnostic problem, int count, String sql) implements Task {}
}
