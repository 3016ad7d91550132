package dev.edk.testkit;

import dev.edk.internal.value.ValueJson;
import dev.edk.internal.value.Values;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Where two lists of rows differ. */
record Diff(Type type, double tolerance, List<@Nullable Object> expected, List<@Nullable Object> actual) {
    /** How far ahead a row is looked for before it counts as changed, and how many differences are shown. */
    private static final int REACH = 50;

    String text(List<@Nullable Object> rows) {
        return rows.stream().map(row -> ValueJson.text(type, row)).collect(Collectors.joining("\n"));
    }

    List<String> lines() {
        List<String> lines = new ArrayList<>();
        int e = 0;
        int a = 0;
        while ((e < expected.size() || a < actual.size()) && lines.size() < REACH) {
            boolean expectedComesLater = e < expected.size() && ahead(actual, a, expected.get(e));
            boolean actualIsExpectedLater = a < actual.size() && ahead(expected, e, actual.get(a));
            if (e < expected.size() && a < actual.size() && same(expected.get(e), actual.get(a))) {
                e++;
                a++;
            } else if (e == expected.size() || (expectedComesLater && !actualIsExpectedLater)) {
                lines.add(line("+", a, actual.get(a++)));
            } else if (a == actual.size() || actualIsExpectedLater) {
                lines.add(line("-", e, expected.get(e++)));
            } else {
                String columns = columns(expected.get(e), actual.get(a));
                lines.addAll(List.of(line("-", e, expected.get(e++)), line("+", a, actual.get(a++)) + columns));
            }
        }
        return lines;
    }

    private String line(String sign, int index, @Nullable Object row) {
        return sign + " row " + index + ": " + ValueJson.text(type, row);
    }

    private String columns(@Nullable Object wanted, @Nullable Object found) {
        return type.kind() != Kind.STRUCT || wanted == null || found == null
                ? ""
                : IntStream.range(0, type.fields().size())
                        .filter(i -> !same(
                                Values.parts(wanted).get(i), Values.parts(found).get(i)))
                        .mapToObj(i -> type.fields().get(i).name())
                        .collect(Collectors.joining(", ", "  (differs in ", ")"));
    }

    private boolean ahead(List<@Nullable Object> rows, int from, @Nullable Object row) {
        return rows.stream().skip(from).limit(REACH).anyMatch(other -> same(row, other));
    }

    private boolean same(@Nullable Object wanted, @Nullable Object found) {
        if (wanted instanceof Double x && found instanceof Double y && Double.isFinite(x)) {
            return Math.abs(x - y) <= tolerance * Math.max(1, Math.abs(x));
        }
        if (wanted instanceof List<?> xs && found instanceof List<?> ys) {
            return xs.size() == ys.size() && IntStream.range(0, xs.size()).allMatch(i -> same(xs.get(i), ys.get(i)));
        }
        return Objects.equals(wanted, found);
    }
}
