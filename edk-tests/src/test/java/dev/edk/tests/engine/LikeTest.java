package dev.edk.tests.engine;

import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.BooleanExpr;
import dev.edk.dsl.Expressions;
import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.tests.Sandbox;
import dev.edk.tests.Sandboxed;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code like}, against a matcher that walks code points. */
@Tag("engine")
class LikeTest extends Sandboxed {
    private static final List<String> LETTERS =
            List.of("a", "a", "A", "\n", "\r", "😀", "é", "\\", "%", "_", "!", "'", ".", "$");
    private static final List<String> PATTERNS = List.of(
            "", "%", "_", "__", "%__", "a%", "%a", "%a%", "a%a", "a_", "_\n", "%\n%", "😀", "😀%", "%😀", "%😀%",
            "😀%😀", "😀%a", "_😀", "%😀_", "%a%😀%", "\\", "\\%", "%\\_", "'%", ".", "%$", "é_%");

    @Schema
    record Fit(@Nullable String text, @Nullable String pattern) {}

    private static Boolean fits(String text, String pattern, int escape) {
        if (text == null || pattern == null) {
            return null;
        }
        if (pattern.isEmpty()) {
            return text.isEmpty();
        }
        int first = pattern.codePointAt(0);
        if (first == escape) {
            return text.startsWith(pattern.substring(1, 2)) && fits(rest(text), pattern.substring(2), escape);
        }
        if (first == '%') {
            return fits(text, rest(pattern), escape) || (!text.isEmpty() && fits(rest(text), pattern, escape));
        }
        return !text.isEmpty()
                && (first == '_' || first == text.codePointAt(0))
                && fits(rest(text), rest(pattern), escape);
    }

    private static String rest(String text) {
        return text.substring(text.offsetByCodePoints(0, 1));
    }

    private static List<Fit> rows() {
        Random random = new Random(1);
        List<String> texts = new ArrayList<>(Arrays.asList(null, "", "😀😀", "😀a", "a😀", "a\n", "a\0"));
        texts.addAll(LETTERS);
        for (int i = 0; i < 60; i++) {
            texts.add(Stream.generate(() -> pick(random, LETTERS))
                    .limit(2 + random.nextInt(2))
                    .collect(Collectors.joining()));
        }
        return texts.stream()
                .flatMap(text -> Stream.concat(PATTERNS.stream(), Stream.of((String) null))
                        .map(pattern -> new Fit(text, pattern)))
                .toList();
    }

    @Test
    void constantEscapedAndComputedPatternsFitByCodePoint() {
        List<Fit> rows = rows();
        Map<String, Function<FitFields, BooleanExpr>> tests = new LinkedHashMap<>();
        Map<String, Function<Fit, Boolean>> expected = new LinkedHashMap<>();
        tests.put("computed", f -> f.text.like(f.pattern));
        expected.put("computed", row -> fits(row.text(), row.pattern(), -1));
        for (String pattern : PATTERNS) {
            tests.put("c" + tests.size(), f -> f.text.like(pattern));
            expected.put("c" + expected.size(), row -> fits(row.text(), pattern, -1));
        }
        for (String escaped : List.of("!%!%%", "!%!__", "!!!", "!\\!%", "!😀%!_%", "\\\\%%", "\\%\\\\", "%%%_")) {
            tests.put("e" + tests.size(), f -> f.text.like(escaped.substring(1), escaped.charAt(0)));
            expected.put("e" + expected.size(), row -> fits(row.text(), escaped.substring(1), escaped.charAt(0)));
        }
        box.deploy(
                from("P", source("S", FitFields.TYPE, rows)).select(f -> {
                    Map<String, BooleanExpr> columns = new LinkedHashMap<>();
                    tests.forEach((name, test) -> columns.put(name, test.apply(f)));
                    return Row.of(columns);
                }),
                from("None", source("Empty", FitFields.TYPE, List.of())).filter(f -> f.text.like("%")));
        List<Map<String, Object>> found = box.records("P");
        List<String> wrong = new ArrayList<>();
        for (int i = 0; i < rows.size(); i++) {
            for (var test : expected.entrySet()) {
                if (!Objects.equals(
                        found.get(i).get(test.getKey()), test.getValue().apply(rows.get(i)))) {
                    wrong.add(test.getKey() + " of " + rows.get(i));
                }
            }
        }
        assertThat(wrong).isEmpty();
        assertThat(box.rows("None")).isEmpty();
    }

    @Test
    void aConstantPatternReachesTheEngineAsItIs() {
        var green = from(
                        "P",
                        source("S", FitFields.TYPE, List.of(new Fit("evergreen tree", null), new Fit("red", null))))
                .filter(f -> f.text.like("%green%"));
        assertThat(String.join("\n", Sandbox.queriesOf(() -> box.deploy(green))))
                .contains(" LIKE '%green%')");
        assertThat(box.rows("P")).containsExactly("evergreen tree,");
    }

    @Test
    void anEscapeBeforeAnythingElseIsRefusedAtItsLine() {
        for (String pattern : List.of("50!", "!a")) {
            Diagnostic problem = problem(() -> Expressions.Const("a").like(pattern, '!'));
            assertThat(problem.message()).contains(pattern, "must come before %, _ or itself");
            assertThat(problem.location().file()).isEqualTo("LikeTest.java");
        }
    }
}
