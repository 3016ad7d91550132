package dev.edk.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.VariableTree;
import dev.edk.diagnostic.Code;
import dev.edk.internal.function.Manifest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The pages of the manual that are generated. Run with -Dedk.rewrite to write them anew. */
class ReferencePagesTest {
    /** The operators that an author calls by another name. */
    private static final Map<String, String> TYPED = Map.of(
            "PenalizedRegression",
            "penalized",
            "CustomKey",
            "Buckets",
            "CustomTwoPass",
            "Buckets",
            "Fitted",
            "fitted",
            "Residual",
            "residual",
            "Leverage",
            "leverage");

    /** Those of Expr that make summaries and orders. */
    private static final Set<String> NOT_FUNCTIONS =
            Set.of("Now", "Today", "descending", "where", "weightedBy", "surveyWeightedBy", "over", "Key", "FileOf");

    private static void assertCurrent(String name, String content) throws IOException {
        Path page = Path.of("../docs", name);
        if (System.getProperty("edk.rewrite") != null) {
            Files.writeString(page, content);
        }
        assertThat(Files.readString(page))
                .as(page + " is out of date; run this test with -Dedk.rewrite")
                .isEqualTo(content);
    }

    private static String row(String... cells) {
        return Stream.of(cells).map(cell -> cell.replace("|", "\\|")).collect(Collectors.joining(" | ", "| ", " |\n"));
    }

    private static String shown(Stream<Example> examples) {
        return examples.map(example -> "`" + example.code() + "` → `" + example.result() + "`")
                .collect(Collectors.joining("<br>"));
    }

    private static String table(String kind) {
        boolean aggregation = kind.equals("aggregation");
        return row("Operator", "Takes", "Gives", "Meaning", "When to use it", "Example") + "|---|---|---|---|---|---|\n"
                + Manifest.all().stream()
                        .filter(each -> each.kind().equals(kind))
                        .map(each -> row(
                                TYPED.getOrDefault(each.name(), each.name()),
                                each.signature(),
                                each.result().replace("<", "&lt;"),
                                each.description()
                                        + (aggregation
                                                ? " With no values: " + each.whenEmpty() + ". Merge class: "
                                                        + each.merge() + "."
                                                : each.figures().isEmpty()
                                                        ? ""
                                                        : " Audit figures: `" + String.join("`, `", each.figures())
                                                                + "`."),
                                each.use(),
                                shown(Example.all().stream()
                                        .filter(example -> example.operator().equals(each.name())))))
                        .collect(Collectors.joining());
    }

    /** A row for each name of a method of expressions, with what the Javadoc says of its first form in each class that does not inherit it. */
    private static String functions() throws IOException {
        Map<String, Map<String, DslMember>> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        DslMember.all().stream()
                .filter(member -> member.file().matches("\\w*Expr|Expressions|Extremes")
                        && member.method().isPresent()
                        && !NOT_FUNCTIONS.contains(member.name())
                        && !member.name().equals("<init>"))
                .forEach(member -> byName.computeIfAbsent(member.name(), name -> new TreeMap<>())
                        .putIfAbsent(member.file(), member));
        StringBuilder table = new StringBuilder(row("Name", "Meaning", "Example") + "|---|---|---|\n");
        byName.forEach((name, forms) -> table.append(row(
                "`" + name + "`",
                forms.values().stream()
                        .filter(form -> forms.keySet().stream().noneMatch(other -> inherits(form.file(), other)))
                        .map(ReferencePagesTest::form)
                        .collect(Collectors.joining("<br>")),
                shown(calling(name).stream()))));
        return table.toString();
    }

    private static boolean inherits(String type, String other) {
        try {
            return !type.equals(other)
                    && Class.forName("dev.edk.dsl." + other).isAssignableFrom(Class.forName("dev.edk.dsl." + type));
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String form(DslMember member) {
        String owner = member.file().endsWith("Expr") ? member.file() + "." : "";
        return member.method().orElseThrow().getParameters().stream()
                        .map(VariableTree::getName)
                        .collect(Collectors.joining(", ", "`" + owner + member.name() + "(", ")` "))
                + member.meaning();
    }

    /** The examples whose last call, but for a rounding, is of this name, or else the shortest that calls it. */
    private static List<Example> calling(String name) {
        List<Example> all = Example.all().stream()
                .filter(example ->
                        example.kind().equals("function") && example.code().matches("(.*\\W)?" + name + "\\(.*"))
                .toList();
        assertThat(all).as("the examples of " + name).isNotEmpty();
        List<Example> last = all.stream()
                .filter(example -> {
                    String outer = example.code();
                    while (outer.contains("(")) {
                        outer = outer.replaceAll("\"[^\"]*\"", "").replaceAll("\\([^()]*\\)", "");
                    }
                    return outer.matches("(.*\\.)?" + name + "(\\.round)?");
                })
                .toList();
        return last.isEmpty()
                ? List.of(Collections.min(
                        all, Comparator.comparing(example -> example.code().length())))
                : last;
    }

    @Test
    void operators() throws IOException {
        String page = Example.resource("operators-page.txt")
                .replace(
                        "@composed",
                        Example.all().stream()
                                .filter(example -> example.operator().equals("Composed"))
                                .map(example -> "- `" + example.code() + "` → `" + example.result() + "`\n")
                                .collect(Collectors.joining())
                                .strip());
        for (String kind : List.of("aggregation", "grouper", "analytic")) {
            page = page.replace("@" + kind, table(kind).strip());
        }
        assertCurrent("operators.md", page.replace("@function", functions().strip()));
    }

    @Test
    void errors() throws IOException {
        assertCurrent(
                "errors.md",
                "# Error codes\n\nGenerated from the code. `edk errors lookup CODE` prints an entry.\n\n"
                        + row("Code", "Exit code", "Meaning", "Usual fix") + "|---|---|---|---|\n"
                        + Stream.of(Code.values())
                                .map(code -> row(
                                        "`" + code + "`",
                                        code == Code.LOGGED
                                                ? ""
                                                : "" + code.category().exitCode(),
                                        code.meaning().replace("<", "&lt;"),
                                        code.fix()))
                                .collect(Collectors.joining()));
    }
}
