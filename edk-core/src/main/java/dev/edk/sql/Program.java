package dev.edk.sql;

import dev.edk.type.Field;
import java.util.ArrayList;
import java.util.List;

/** A pipeline as plain data: tasks, then the query of its result, which has these fields and whose row count goes to slot {@code rows}. */
public record Program(
        List<Task> tasks,
        String result,
        List<Field> fields,
        int rows,
        List<Figure> figures,
        Failures failures,
        Footprint footprint) {
    /** The slot that always holds 0. */
    public static final int ZERO = 0;

    /** An audit figure of a step, counted from 1: one slot less another. The subject is an aggregation or a grouper, or empty. */
    public record Figure(int step, String operation, String subject, String name, int slot, int less) {}

    /** The SQL, for people. */
    public List<String> statements() {
        List<String> lines = new ArrayList<>();
        for (Task task : tasks) {
            if (task instanceof Task.Scan scan) {
                lines.add(scan.view() + " = the files of " + scan.stream());
            }
            if (task instanceof Task.Define define) {
                lines.add(define.view() + " = " + define.sql());
            }
            if (task instanceof Task.Store store) {
                lines.add(store.view() + " = stored " + store.sql());
            }
            if (task instanceof Task.Fold fold) {
                lines.add(fold.view() + " = each group of " + fold.input() + " folded in Java");
            }
            if (task instanceof Task.Measure measure) {
                lines.add("count: " + measure.sql());
            }
        }
        lines.add("result = " + result);
        return lines;
    }
}
