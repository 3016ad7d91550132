package dev.edk.tests.workspace;

import static dev.edk.dsl.Aggregations.Sum;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Edk;
import dev.edk.deploy.Listener;
import dev.edk.deploy.Snapshot;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.*;
import dev.edk.dsl.FileSource;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SinkBuilder;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.Template;
import dev.edk.dsl.TemplatePart;
import dev.edk.dsl.Types;
import dev.edk.dsl.ValueStream;
import dev.edk.engine.Settings;
import dev.edk.format.Printer;
import dev.edk.internal.facade.LocalEdk;
import dev.edk.internal.workspace.Patience;
import dev.edk.internal.workspace.Workspaces;
import dev.edk.internal.workspace.disk.Disk;
import dev.edk.internal.workspace.disk.DiskWorkspace;
import dev.edk.internal.workspace.place.Places;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing is deleted or replaced that EDK did not make. */
class OwnershipTest extends Sandboxed {
    @Schema
    record Cell(long v) {}

    private static final Template VALUE = Template.of(new SourceBuilder("V").value(1L));

    private List<Path> everyFile() throws IOException {
        try (Stream<Path> files = Files.walk(box.root)) {
            return files.sorted().toList();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"data/sales.csv", "scratch/1/notes.txt", "commits/1.json", "manifest.json", "README.md"})
    void aFolderThatIsNoWorkspaceIsRefusedUntouched(String file) throws IOException {
        Path mine = box.write("workspaces/mine/" + file, "{}");
        List<Path> before = everyFile();
        Workspaces workspaces = Places.ofHome(box.root.toString());
        for (Runnable command : List.<Runnable>of(
                () -> Edk.open(box.root.resolve("workspaces/mine")).deploy(VALUE, box.root),
                () -> workspaces.named("mine").create(new Patience(Duration.ZERO)),
                () -> workspaces.named("mine").delete(new Patience(Duration.ZERO)))) {
            assertThat(problem(command).message()).contains("mine is no workspace");
        }
        assertThat(workspaces.names()).isEmpty();
        assertThat(everyFile()).isEqualTo(before);
        assertThat(mine).hasContent("{}");
    }

    @Test
    void whatIsPutIntoAWorkspaceOutlivesSweepsAndStopsADelete() throws IOException {
        Workspaces workspaces = Places.ofHome(box.root.toString());
        Files.createDirectories(box.root.resolve("workspaces/w"));
        workspaces.named("w").create(new Patience(Duration.ZERO));
        List<Path> mine = Stream.of(
                        "data/sales.csv",
                        "data/2024.parquet",
                        "scratch/notes.txt",
                        "log/007.json",
                        "manifests/mine.json")
                .map(name -> box.write("workspaces/w/" + name, "mine"))
                .toList();
        Path debris = box.write("workspaces/w/data/" + UUID.randomUUID() + ".parquet", "");
        box.write("workspaces/w/unswept", "");
        Path neighbour = box.write("workspaces/.deleted-drafts/a.txt", "mine");
        Edk.open(box.root.resolve("workspaces/w")).deploy(VALUE, box.root);
        assertThat(debris).doesNotExist();
        assertThat(problem(() -> workspaces.named("w").delete(new Patience(Duration.ZERO)))
                        .message())
                .contains("2024.parquet", "4 more");
        for (Path file : mine) {
            assertThat(file).hasContent("mine");
            Files.delete(file);
        }
        workspaces.named("w").delete(new Patience(Duration.ZERO));
        assertThat(box.root.resolve("workspaces").toFile().list()).containsExactly(".deleted-drafts");
        assertThat(neighbour).exists();
    }

    private static ValueStream<IntegerExpr> total(FileSource<CellFields> source) {
        return from("Total", source.outputStream()).aggregate(f -> Sum(f.v)).outputStream();
    }

    private static final ValueStream<IntegerExpr> OF_FILE =
            total(new SourceBuilder("S").file(CellFields.TYPE, "in/a.csv"));

    private static TemplatePart sink(String path) {
        return new SinkBuilder(path).file(path).from(OF_FILE);
    }

    private Diagnostic refusal(TemplatePart... parts) {
        return problem(
                () -> box.edk.deploy(Template.of(parts), box.root, options().withOverwrite(true)));
    }

    @Test
    @Tag("disk")
    void noLinkLeadsASinkToASourceAnotherSinkOrTheWorkspace() throws IOException {
        Path source = box.write("in/a.csv", "v\n100\n");
        Files.createSymbolicLink(box.root.resolve("out"), Path.of("in"));
        Files.createSymbolicLink(box.root.resolve("alias.csv"), Path.of("in/a.csv"));
        Files.createSymbolicLink(box.root.resolve("inside"), Path.of("workspace"));
        var folder = total(new SourceBuilder("S").files(CellFields.TYPE, "in", "*.csv"));
        assertThat(refusal(new SinkBuilder("O").file("out/sum.csv").from(folder))
                        .message())
                .contains("also reads");
        assertThat(refusal(sink("out/a.csv")).message()).contains("also reads");
        assertThat(refusal(sink("alias.csv")).message()).contains("also reads");
        assertThat(refusal(sink("in/b.csv"), sink("out/b.csv")).message()).contains("also writes");
        assertThat(refusal(sink("inside/manifest.json")).message()).contains("within the workspace");
        assertThat(source).hasContent("v\n100\n");
    }

    @Test
    @Tag("disk")
    void anExportSparesSourcesAndTheWorkspace() throws IOException {
        Path source = box.write("in/a.csv", "v\n100\n");
        Files.createSymbolicLink(box.root.resolve("out"), Path.of("in"));
        box.deploy(from(
                "Copy",
                new SourceBuilder("S").files(CellFields.TYPE, "in", "*.csv").outputStream()));
        try (Snapshot snapshot = box.edk.snapshot()) {
            List<Path> before = everyFile();
            for (Path file : List.of(
                    source,
                    box.root.resolve("out/b.csv"),
                    box.root.resolve("workspace/manifest.json"),
                    snapshot.files("Source.S").get(0))) {
                assertThat(problem(() -> snapshot.materialize(List.of("Source.S"), file, List.of(), Printer.CSV))
                                .code())
                        .isEqualTo(Code.INVALID_USAGE);
            }
            assertThat(everyFile()).isEqualTo(before);
        }
    }

    @Test
    void aReplacedFileKeepsItsLinkAndItsPermissions() throws IOException {
        box.write("in/a.csv", "v\n1\n");
        Path link = Files.createSymbolicLink(box.root.resolve("latest.csv"), Path.of("shared/total.csv"));
        box.deploy(sink("latest.csv"));
        Path real = Files.setPosixFilePermissions(
                box.root.resolve("shared/total.csv"), PosixFilePermissions.fromString("rw-------"));
        box.write("in/a.csv", "v\n2\n");
        box.deploy(sink("latest.csv"));
        assertThat(link).isSymbolicLink();
        assertThat(real).hasContent("value\n2\n");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
                .isEqualTo("rw-------");
    }

    @Test
    void aFileThatIsEditedWhileStreamsAreBuiltStopsTheDeploy() {
        box.write("in/a.csv", "v\n1\n");
        box.deploy(sink("a.csv"));
        box.write("in/a.csv", "v\n2\n");
        Listener editor = new Listener() {
            @Override
            public void finished(String stream) {
                box.write("a.csv", "edited");
            }
        };
        assertThat(problem(() -> box.edk.deploy(
                                Template.of(sink("a.csv")), box.root, options().withListener(editor)))
                        .message())
                .contains("changed while this command ran");
        assertThat(box.root.resolve("a.csv")).hasContent("edited");
        assertThat(box.get("Total")).isEqualTo("1");
    }

    private interface Event {
        void run() throws IOException;
    }

    /** Deploys with something happening each time that an entry of the log has just begun to show. */
    private List<Diagnostic> afterTheCommit(Template template, Event event) {
        Disk disk = new Disk() {
            @Override
            public void sync(Path path) throws IOException {
                if (path.endsWith("log")) {
                    event.run();
                }
            }
        };
        return problems(() -> new LocalEdk(new DiskWorkspace(box.root.resolve("workspace"), disk), Settings.defaults())
                .deploy(template, box.root));
    }

    @Test
    @Tag("disk")
    void aFailureAfterTheCommitSaysSoAndNamesTheSinksThatAreBehind() throws IOException {
        Template template = Template.of(sink("a.csv"), sink("b.csv"));
        box.write("in/a.csv", "v\n1\n");
        box.edk.deploy(template, box.root);
        box.write("in/a.csv", "v\n2\n");
        List<Diagnostic> edited = afterTheCommit(template, () -> box.write("a.csv", "edited"));
        assertThat(edited).extracting(Diagnostic::code).containsExactly(Code.NOT_PUBLISHED, Code.FILE_EXISTS);
        assertThat(edited.get(0).message()).contains("committed, not published");
        assertThat(edited.get(0).details()).containsEntry("committed", "2").containsEntry("behind", "a.csv");
        assertThat(edited.get(1).message()).contains("changed while this command ran");
        assertThat(box.root.resolve("a.csv")).hasContent("edited");
        assertThat(box.root.resolve("b.csv")).hasContent("value\n2\n");

        Files.delete(box.root.resolve("a.csv"));
        box.write("in/a.csv", "v\n3\n");
        List<Diagnostic> failed = afterTheCommit(template, () -> {
            throw new IOException("Input/output error");
        });
        assertThat(failed.get(0).details()).containsEntry("committed", "3").containsEntry("behind", "a.csv\nb.csv");
        assertThat(box.get("Total")).isEqualTo("3");
        assertThat(box.edk.deploy(template, box.root).published()).hasSize(2);
        assertThat(box.root.resolve("a.csv")).hasContent("value\n3\n");
    }

    @Test
    void aRollbackDropsAWrittenValueOnlyWhenTold() {
        box.deploy(new SourceBuilder("Other").value(1L));
        box.deploy(new SourceBuilder("Budget").value("text"));
        box.deploy(new SourceBuilder("Budget").value(0L));
        box.edk.set("Writeable.Budget", Types.INTEGER, 42L, options());
        assertThat(problem(() -> box.edk.rollback(OptionalLong.of(1), options()))
                        .toString())
                .contains("removes it", "--discard");
        assertThat(problem(() -> box.edk.rollback(OptionalLong.of(2), options()))
                        .message())
                .contains("changes its type");
        assertThat(box.get("Writeable.Budget")).isEqualTo("42");
        box.edk.rollback(OptionalLong.of(1), options().withDiscard("Writeable.Budget"));
        assertThat(box.get("Writeable.Other")).isEqualTo("1");
    }
}
