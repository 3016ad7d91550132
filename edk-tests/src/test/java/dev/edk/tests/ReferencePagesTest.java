package dev.edk.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Code;
import dev.edk.internal.function.Manifest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The pages of the manual that are generated. Run with -Dedk.rewrite to write them anew. */
class ReferencePagesTest {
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

    private static String examples(String operator) {
        return Example.all().stream()
                .filter(example -> example.operator().equals(operator))
                .map(example -> "`" + example.code() + "` → `" + example.result() + "`")
                .collect(Collectors.joining("<br>"));
    }

    private static String table(String kind) {
        boolean aggregation = kind.equals("aggregation");
        return row("Operator", "Takes", "Gives", "Meaning", "When to use it", "Example") + "|---|---|---|---|---|---|\n"
                + Manifest.all().stream()
                        .filter(each -> each.kind().equals(kind))
                        .map(each -> row(
                                each.name(),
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
                                examples(each.name())))
                        .collect(Collectors.joining());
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
        for (String kind : List.of("aggregation", "grouper", "analytic", "function")) {
            page = page.replace("@" + kind, table(kind).strip());
        }
        assertCurrent("operators.md", page);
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
