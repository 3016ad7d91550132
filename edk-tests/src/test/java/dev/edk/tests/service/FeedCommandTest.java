package dev.edk.tests.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.dsl.Template;
import dev.edk.internal.facade.Templates;
import dev.edk.internal.template.TemplateJson;
import dev.edk.tests.cli.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files written to feeds from the command line. The plans start as a at 2 and b at 3. */
class FeedCommandTest {
    private Path folder;
    private Shell shell;

    @BeforeEach
    void deploy(@TempDir Path root) throws IOException {
        folder = root;
        shell = new Shell(root);
        String json = new TemplateJson(Templates.graph(Template.of(Billing.bills())), ".").text();
        shell.ok("template", "deploy", file("template.json", json), "-ycw", "w");
        shell.ok("stream", "append", Billing.PLANS, file("plans.csv", "Tenant name,cents\na,2\nb,3\n"), "-w", "w");
    }

    private Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private String bills() {
        return shell.ok("stream", "get", Billing.BILLS, "-w", "w", "--format", "csv");
    }

    @Test
    void aNumberedFileCountsOnce() throws IOException {
        Path uses = file("uses.jsonl", "{\"tenant\":\"a\",\"units\":10}\n{\"tenant\":\"b\",\"units\":1}\n");
        for (int sequence : new int[] {1, 1, 2}) {
            shell.ok("stream", "append", Billing.USES, uses, "-w", "w", "--producer", "meter", "--sequence", sequence);
        }
        assertThat(bills()).isEqualTo("tenant,cents\na,40\nb,6\n");
        shell.fails(2, "--sequence", "stream", "append", Billing.USES, uses, "-w", "w", "--producer", "meter");
    }

    @Test
    void rowsAreReplacedAndRemovedByKey() throws IOException {
        shell.ok("stream", "append", Billing.USES, file("uses.csv", "tenant,units\na,10\nb,1\na,5\n"), "-w", "w");
        Path dearer = file("dearer.csv", "Tenant name,cents\na,7\n");
        shell.fails(3, "Upsert to replace", "stream", "append", Billing.PLANS, dearer, "-w", "w");
        shell.ok("stream", "upsert", Billing.PLANS, dearer, "-w", "w");
        shell.ok("stream", "remove", Billing.USES, file("numbers.csv", "key\n0\n1\n"), "-w", "w");
        shell.ok("stream", "remove", Billing.PLANS, file("gone.csv", "Tenant name\nb\n"), "-w", "w");
        assertThat(bills()).isEqualTo("tenant,cents\na,35\n");
        assertThat(shell.ok("stream", "get", Billing.PLANS, "-w", "w", "--format", "csv"))
                .endsWith("\na,7\n")
                .hasLineCount(2);
    }
}
