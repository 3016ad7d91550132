package dev.edk.tests.bucket;

import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Batch;
import dev.edk.deploy.Edk;
import dev.edk.dsl.SinkBuilder;
import dev.edk.dsl.Template;
import dev.edk.engine.Settings;
import dev.edk.internal.workspace.Patience;
import dev.edk.tests.Sandbox;
import dev.edk.tests.cli.Shell;
import dev.edk.tests.s3.S3Server;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;

/** The ways from a disk to a bucket and back that the manual shows. */
class BucketCommandTest extends InBucket {
    @Test
    void aWorkspaceIsClonedWrittenComparedAndClonedBack() {
        S3Server.shared().bucket("acme-edk");
        String shop = "s3://acme-edk/home/workspaces/shop";
        Shell shell = new Shell(root);
        program(shell.home().resolve("workspaces/shop").toString(), Settings.defaults())
                .deploy(total());
        shell.ok("workspace", "clone", "shop", shop);
        assertThat(shell.ok("workspace", "diff", "shop", shop, "--json")).contains("\"same\":true");
        assertThat(shell.ok("workspace", "diff", "shop", shop)).contains("/shop@1 → " + shop + "@1");
        List<Deposit> deposits = List.of(new Deposit(3), new Deposit(4));
        try (Edk edk = Edk.open("s3://acme-edk/home/workspaces/shop")) {
            edk.write(Batch.from("queue", 17).append("Writeable.Deposits", DepositFields.TYPE, deposits));
        }
        assertThat(shell.ok("workspace", "diff", shop + "@1", shop, "--json")).contains("\"added\":2");
        shell.ok("workspace", "clone", shop, "dev");
        assertThat(shell.ok("stream", "get", "Pipeline.Total", "-w", "dev").strip())
                .isEqualTo("\"7\"");
        assertThat(shell.ok("query", "-w", shop, "SELECT sum(cents) AS n FROM Deposits", "--format", "csv"))
                .contains("7");
        shell.fails(2, "exists at " + shop, "workspace", "clone", "dev", shop);
        shell.ok("workspace", "delete", shop, "-y");
        shell.fails(2, "There is no workspace", "stream", "list", "-w", shop);
    }

    @Test
    void aCopyOfAllItsFilesIsTheSameWorkspace() throws IOException {
        Sandbox disk = program(root.resolve("first").toString(), Settings.defaults());
        Template template = Template.of(new SinkBuilder("Out").file("out.csv").from(total()));
        disk.edk.deploy(template, root);
        disk.edk.tag("empty", 1);
        disk.edk.keep(1, 0);
        add(disk, 1);
        disk.edk.keep(10, 0);
        for (File file : FileUtils.listFiles(disk.folder().toFile(), null, true)) {
            bucket.put(PREFIX + "/" + disk.folder().relativize(file.toPath()), Files.readAllBytes(file.toPath()));
        }
        // A disk may lose this hint, and the log has a gap after the tag.
        bucket.delete(PREFIX + "/reached.txt");
        add(box, 2);
        sweep();
        keys().forEach(key -> box.write("second/" + key, bucket.bytes(PREFIX + "/" + key)));
        Sandbox back = program(root.resolve("second").toString(), Settings.defaults());
        add(back, 4);
        assertThat(totalOf(back)).isEqualTo(7);
        assertThat(root.resolve("out.csv")).content().contains("7");
        assertThat(back.edk.history()).hasSize(4);
        assertThat(back.edk.tags()).containsKey("empty");
        back.edk.verify();
        back.workspace().delete(new Patience(Duration.ZERO));
    }
}
