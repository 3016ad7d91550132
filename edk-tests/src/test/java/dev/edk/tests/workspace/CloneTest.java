package dev.edk.tests.workspace;

import static dev.edk.tests.Sandbox.options;
import static dev.edk.tests.Sandbox.problem;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Action;
import dev.edk.deploy.CommitInfo;
import dev.edk.deploy.Edk;
import dev.edk.deploy.Report;
import dev.edk.deploy.Snapshot;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Level;
import dev.edk.dsl.*;
import dev.edk.internal.workspace.Patience;
import dev.edk.internal.workspace.record.DataFile;
import dev.edk.tests.Sandbox;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A workspace that is made from another's commit. */
class CloneTest extends Sandboxed {
    @Schema
    record Pallet(long n) {}

    private Template template(long n, String... files) {
        box.write("pallets.csv", "n\n" + n + "\n");
        var pallets = Sandbox.from(
                        "Pallets",
                        new SourceBuilder("Read")
                                .file(PalletFields.TYPE, "pallets.csv")
                                .outputStream())
                .outputStream();
        List<TemplatePart> parts =
                new ArrayList<>(List.of(pallets, new SourceBuilder("Least").value(Types.INTEGER, 0L)));
        Stream.of(files)
                .forEach(file ->
                        parts.add(new SinkBuilder("To " + file).file(file).from(pallets)));
        return Template.of(parts);
    }

    private Sandbox copy(Sandbox original, String name) {
        try (Snapshot snapshot = original.edk.snapshot()) {
            snapshot.cloneTo(Sandbox.place(box.root.resolve(name)));
        }
        return new Sandbox(box.root, Edk.open(Sandbox.place(box.root.resolve(name))));
    }

    private void deleteOriginal() {
        box.workspace().delete(new Patience(Duration.ZERO));
    }

    @Test
    @Tag("disk")
    void sharesItsFilesAndOutlivesTheOriginal() throws IOException {
        box.edk.deploy(template(1), box.root);
        box.edk.set("Writeable.Least", Types.INTEGER, 7L, options());
        Sandbox clone = copy(box, "clone");
        DataFile file = clone.stored("Pallets").files().get(0);
        assertThat(Files.isSameFile(clone.path(file), box.path(file))).isTrue();
        assertThat(clone.edk.deploy(template(1), box.root).streams())
                .extracting(Report.Change::action)
                .containsOnly(Action.UNCHANGED);
        assertThat(clone.edk.history()).extracting(CommitInfo::reason).endsWith("clone of workspace@2");

        clone.edk.deploy(template(2), box.root);
        assertThat(box.rows("Pallets")).containsExactly("1");
        assertThat(problem(() -> copy(box, "clone")).code()).isEqualTo(Code.WORKSPACE_EXISTS);
        box.write("mine/notes.txt", "mine");
        assertThat(problem(() -> copy(box, "mine")).code()).isEqualTo(Code.FILE_EXISTS);
        assertThat(problem(() -> copy(box, "workspace/within")).message()).contains("within the workspace");

        deleteOriginal();
        clone.edk.rollback(OptionalLong.empty(), options());
        assertThat(clone.rows("Pallets")).containsExactly("1");
        assertThat(clone.get("Writeable.Least")).isEqualTo("7");
    }

    @Test
    void publishesOnlyWhereNoOriginalDoes() throws IOException {
        box.edk.deploy(template(1, "out/a.csv"), box.root);
        Sandbox clone = copy(box, "clone");
        Sandbox second = copy(clone, "second");
        box.edk.deploy(template(1, "out/a.csv", "out/later.csv"), box.root);
        Files.createSymbolicLink(box.root.resolve("link"), box.root.resolve("out"));

        Report report = clone.edk.deploy(
                template(2, "link/a.csv", "out/later.csv", "out/own.csv"),
                box.root,
                options().withOverwrite(true));
        assertThat(report.published())
                .containsExactly(box.root.resolve("out/own.csv").toString());
        assertThat(report.at(Level.LOG))
                .extracting(Diagnostic::message)
                .hasSize(2)
                .allMatch(note -> note.endsWith("belongs to \"workspace\"."));
        assertThat(second.edk
                        .deploy(
                                template(3, "out/a.csv", "out/later.csv", "out/own.csv"),
                                box.root,
                                options().withOverwrite(true))
                        .published())
                .isEmpty();
        assertThat(box.root.resolve("out/later.csv")).hasContent("n\n1\n");

        deleteOriginal();
        Files.delete(box.root.resolve("out/a.csv"));
        assertThat(clone.edk.rollback(OptionalLong.empty(), options()).published())
                .isEmpty();

        // Under the original's name, a clone takes its place.
        copy(clone, "workspace").edk.deploy(template(4, "out/a.csv"), box.root);
        assertThat(box.root.resolve("out/a.csv")).hasContent("n\n4\n");
    }

    @Test
    void leavesTheOriginalsTablesAlone() {
        Jdbc database = Jdbc.at("jdbc:h2:mem:cloned;DB_CLOSE_DELAY=-1");
        Function<Long, Template> template = n -> Template.of(new SinkBuilder("Table")
                .table(database, "pallets")
                .from(Sandbox.source("Pallets", PalletFields.TYPE, List.of(new Pallet(n)))));
        assertThat(box.edk.deploy(template.apply(1L), box.root).published()).hasSize(1);
        assertThat(copy(box, "clone")
                        .edk
                        .deploy(template.apply(2L), box.root, options().withOverwrite(true))
                        .published())
                .isEmpty();
        // The original would refuse a table that was edited.
        assertThat(box.edk.deploy(template.apply(1L), box.root).published()).isEmpty();
    }
}
