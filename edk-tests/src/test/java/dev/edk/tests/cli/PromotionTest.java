package dev.edk.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.edk.tests.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A change on its way from a clone to production: history, its guards, and diff. */
class PromotionTest {
    private static final String SOURCE = """
            import dev.edk.dsl.*;
            public class Shop implements TemplateDefinition {
                @Schema record Sale(String shop, long qty) {}
                public Template define(Variables vars) {
                    return Template.of(new PipelineBuilder("Totals")
                            .from(new SourceBuilder("Sales").file(SaleFields.TYPE, vars.string("file", "a.csv")).outputStream())
                            .aggregate(f -> f.shop, f -> new Row() { IntegerExpr qty = Aggregations.Sum(f.qty); }));
                }
            }
            """;

    @TempDir
    Path folder;

    private Shell shell;
    private Path project;
    private Path channel;

    @BeforeEach
    void writeProject() throws IOException {
        shell = new Shell(folder);
        project = Files.createDirectories(folder.resolve("project"));
        Files.writeString(project.resolve("Shop.java"), SOURCE);
        Files.writeString(project.resolve("a.csv"), "shop,qty\nx,1\nx,2\ny,5\n");
        Files.writeString(project.resolve("b.csv"), "shop,qty\nz,1\nx,2\nx,2\n");
        channel = Files.writeString(project.resolve("prod.properties"), "file=a.csv\n");
    }

    private JsonNode data(Object... arguments) throws IOException {
        return new ObjectMapper()
                .readTree(shell.ok(
                        Stream.concat(Stream.of(arguments), Stream.of("--json")).toArray()))
                .get("data");
    }

    @Test
    void aCloneIsComparedWithItsOriginalAndAForgottenChannelStopsADeploy() throws IOException {
        assertThat(shell.ok("template", "deploy", project, "-ycw", "prod", "--channel", channel))
                .contains("\n  shop  String   key\n  qty   Integer\n");
        shell.fails(
                2,
                "--channel \"" + channel + "\" again, or --change-channel",
                "template",
                "deploy",
                project,
                "-yw",
                "prod");
        shell.ok("template", "build", project);
        shell.fails(2, "OTHER_CHANNEL", "template", "deploy", project.resolve("template.json"), "-yw", "prod");
        shell.ok("template", "build", project, "--channel", channel, "--overwrite");
        shell.ok("template", "deploy", project.resolve("template.json"), "-yw", "prod");

        shell.ok("workspace", "clone", "prod", "dev");
        shell.ok("template", "deploy", project, "-yw", "dev", "--var", "file=b.csv", "--change-channel");
        String diff = """
                  channel: prod.properties → (none)
                  variable file: a.csv → b.csv

                Source.Sales: 2 added, 2 removed, as whole rows
                     shop  qty
                  ─  ────  ───
                  +  x     2
                  +  z     1
                  -  x     1
                  -  y     5

                Pipeline.Totals: 1 added, 1 removed, 1 changed, by shop
                  changed: qty in 1 row
                     shop  qty
                  ─  ────  ─────
                  +  z     1
                  -  y     5
                  ~  x     3 → 4

                The same: 0 of 2 streams
                """;
        assertThat(shell.ok("workspace", "diff", "prod", "dev")).isEqualTo("prod@1 → dev@2\n" + diff);
        assertThat(shell.ok("workspace", "diff", "-w", "dev")).isEqualTo("dev@1 → dev@2\n" + diff);
        assertThat(data("workspace", "diff", "prod", "dev@1").get("same").asBoolean())
                .isTrue();
        assertThat(data("workspace", "diff", 2, 1, "-w", "dev", "--stream", "Totals")
                        .at("/streams/0/samples/2")
                        .toString())
                .isEqualTo(
                        "{'status':'changed','times':1,'before':{'shop':'x','qty':'4'},'after':{'shop':'x','qty':'3'}}"
                                .replace('\'', '"'));
        shell.fails(2, "name its workspace with -w", "workspace", "diff", 1, 2);
        shell.fails(2, "no earlier commit", "workspace", "diff", "-w", "prod");
        assertThat(shell.ok("workspace", "history", "dev"))
                .containsPattern("clone of prod@1 +Shop +prod.properties +file=a.csv\n");
    }

    private String git(String... arguments) throws IOException {
        List<String> command =
                new ArrayList<>(List.of(Programs.require("git", Stream.empty()).toString()));
        Stream.of("user.name=test", "user.email=test@example.com", "commit.gpgsign=false")
                .forEach(setting -> command.addAll(List.of("-c", setting)));
        command.addAll(List.of(arguments));
        return Programs.run(command, project).strip();
    }

    @Test
    void historyHasTheRevisionOfTheCode() throws IOException {
        git("init");
        git("add", ".");
        git("commit", "-m", "Start");
        Files.writeString(project.resolve("a.csv"), "shop,qty\nx,9\n");
        shell.ok("template", "deploy", project, "-ycw", "w");
        Files.writeString(
                project.resolve("Shop.java"),
                SOURCE.replace("Shop", "Store")
                        .replace("public class", "class")
                        .replace("IntegerExpr qty", "IntegerExpr sold"));
        shell.fails(
                2,
                "holds the template Shop, and this deploy would replace it by Store",
                "template",
                "deploy",
                project,
                "-yw",
                "w");
        assertThat(shell.ok("template", "deploy", project, "-w", "w", "--change-template", "--dry-run"))
                .contains("- qty   Integer\n", "+ sold  Integer\n");
        shell.ok("template", "deploy", project, "-yw", "w", "--change-template");
        String head = git("rev-parse", "HEAD");
        assertThat(data("workspace", "history", "w").findValuesAsText("revision"))
                .containsExactly(head + "-dirty", head);
    }
}
