package dev.edk.tests.workspace;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.tests.Sandbox.*;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Action;
import dev.edk.deploy.Cancellation;
import dev.edk.deploy.Edk;
import dev.edk.deploy.Listener;
import dev.edk.deploy.Report;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Level;
import dev.edk.dsl.*;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SinkBuilder;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.Template;
import dev.edk.dsl.Types;
import dev.edk.engine.Settings;
import dev.edk.internal.facade.LocalEdk;
import dev.edk.internal.workspace.Patience;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.disk.Disk;
import dev.edk.internal.workspace.disk.DiskWorkspace;
import dev.edk.internal.workspace.place.Places;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.DataFile;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.tests.Sandboxed;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever goes wrong, the last commit stays whole and the next command needs no repair. */
@Tag("disk")
class FaultTest extends Sandboxed {
    @Schema
    record Amount(long n) {}

    private static final Template TEMPLATE = template();

    private static Template template() {
        var extra = new SourceBuilder("Extra").value(0L).outputStream();
        var total = from(
                        "Total",
                        new SourceBuilder("Entries")
                                .file(AmountFields.TYPE, "in.csv")
                                .outputStream())
                .aggregate(f -> Sum(f.n).plus(extra.value()));
        return Template.of(new SinkBuilder("Out").file("out.csv").from(total.outputStream()));
    }

    /** Fails one step, or like a dead process that step and all after it. A failed write leaves half its bytes. */
    private static final class Failing implements Disk {
        private final boolean dies;
        private int countdown;

        Failing(int step, boolean dies) {
            this.countdown = step;
            this.dies = dies;
        }

        private synchronized void step() throws IOException {
            if (--countdown == -1 || (dies && countdown < 0)) {
                throw new IOException("No space left on device");
            }
        }

        @Override
        public void write(Path file, byte[] content) throws IOException {
            Files.write(file, Arrays.copyOf(content, content.length / 2));
            step();
            Disk.super.write(file, content);
        }

        @Override
        public void sync(Path path) throws IOException {
            step();
        }

        @Override
        public void rename(Path from, Path to) throws IOException {
            step();
            Disk.super.rename(from, to);
        }

        @Override
        public void create(Path from, Path to) throws IOException {
            step();
            Disk.super.create(from, to);
        }

        @Override
        public void delete(Path path) throws IOException {
            step();
            Disk.super.delete(path);
        }
    }

    private long deploy(long n) {
        box.write("in.csv", "n\n" + n + "\n");
        box.edk.deploy(TEMPLATE, box.root);
        return wholeTotal();
    }

    private long wholeTotal() {
        long total = Long.parseLong(box.get("Total"));
        assertThat(total)
                .isEqualTo(
                        Long.parseLong(box.rows("Source.Entries").get(0)) + Long.parseLong(box.get("Writeable.Extra")));
        return total;
    }

    private Path folder() {
        return box.root.resolve("workspace");
    }

    @ParameterizedTest
    @CsvSource({"deploy, true", "deploy, false", "set, true", "rollback, true"})
    void aFailureAtAnyWriteStep(String command, boolean dies) throws IOException {
        Set<Boolean> committed = new HashSet<>();
        deploy(0);
        for (int step = 0; ; step++) {
            long before = deploy(1000L * (step + 1));
            box.write("in.csv", "n\n7\n");
            Failing disk = new Failing(step, dies);
            Edk edk = new LocalEdk(new DiskWorkspace(folder(), disk), Settings.defaults());
            try {
                Report unused =
                        switch (command) {
                            case "deploy" -> edk.deploy(TEMPLATE, box.root);
                            case "set" -> edk.set("Writeable.Extra", Types.INTEGER, step + 1L, options());
                            default -> edk.rollback(OptionalLong.empty(), options());
                        };
            } catch (EdkException e) {
                assertThat(e.code()).isIn(Code.IO_FAILURE, Code.NOT_PUBLISHED);
            }
            long after = wholeTotal();
            committed.add(after != before);
            assertThat(Files.readAllLines(box.root.resolve("out.csv")).get(1)).isIn("" + before, "" + after);
            if (disk.countdown >= 0) {
                break;
            }
        }
        assertThat(committed).containsExactlyInAnyOrder(true, false);
        deploy(5);
        assertThat(folder().resolve("scratch")).doesNotExist();
        assertThat(folder().resolve("data").toFile().list())
                .containsOnlyElementsOf(box.workspace().history().stream()
                        .flatMap(commit -> Stream.concat(
                                commit.template().stream().map(Commit.Deployed::file),
                                commit.streams().stream().flatMap(StoredStream::allFiles)))
                        .map(DataFile::name)
                        .toList());
    }

    /** A deploy that only publishes makes no commit, so the claim on the sink's file needs an entry of its own. */
    @Test
    void aSinkThatShowsIsTheWorkspacesOwnWhereverTheDeployDies() throws IOException {
        deploy(1);
        for (int step = 0; ; step++) {
            Files.delete(box.root.resolve("out.csv"));
            try (Transaction change = box.workspace().begin(new Patience(Duration.ZERO))) {
                change.note("published", Map.of("files", Map.of()));
            }
            Failing disk = new Failing(step, true);
            try {
                new LocalEdk(new DiskWorkspace(folder(), disk), Settings.defaults()).deploy(TEMPLATE, box.root);
            } catch (EdkException e) {
                assertThat(e.code()).isEqualTo(Code.IO_FAILURE);
            }
            assertThat(deploy(1)).isEqualTo(1);
            if (disk.countdown >= 0) {
                break;
            }
        }
        assertThat(box.edk.history()).hasSize(1);
    }

    @Test
    void aSecondWriterWaitsOrIsBusyWhileReadersWork() {
        deploy(1);
        CountDownLatch waiting = new CountDownLatch(1);
        CompletableFuture<Report> patient;
        Transaction first = new DiskWorkspace(folder(), Disk.REAL).begin(new Patience(Duration.ZERO));
        try (first) {
            assertThat(problem(() -> Edk.open(folder(), Settings.defaults().withLockTimeout(Duration.ZERO))
                                    .deploy(TEMPLATE, box.root))
                            .code())
                    .isEqualTo(Code.WORKSPACE_BUSY);
            patient = CompletableFuture.supplyAsync(() ->
                    box.edk.set("Writeable.Extra", Types.INTEGER, 5L, options().withListener(new Listener() {
                        @Override
                        public void waiting() {
                            waiting.countDown();
                        }
                    })));
            while (waiting.getCount() > 0 && !patient.isDone()) {
                assertThat(wholeTotal()).isEqualTo(1);
            }
        }
        assertThat(patient.join().action("Pipeline.Total")).isEqualTo(Action.BUILT);
        assertThat(wholeTotal()).isEqualTo(6);
    }

    private Diagnostic interfering(String stream, Consumer<Cancellation> interference) {
        Cancellation cancellation = new Cancellation();
        box.write("in.csv", "n\n2\n");
        return problem(() -> box.edk.deploy(
                TEMPLATE, box.root, options().withCancellation(cancellation).withListener(new Listener() {
                    @Override
                    public void started(String name, Supplier<OptionalDouble> progress) {
                        if (name.equals(stream)) {
                            interference.accept(cancellation);
                        }
                    }
                })));
    }

    @Test
    void cancellationOrAChangingFileChangesNothing() {
        deploy(1);
        assertThat(interfering("Pipeline.Total", Cancellation::cancel).code()).isEqualTo(Code.CANCELLED);
        assertThat(interfering("Source.Entries", cancellation -> box.write("in.csv", "n\n3\n"))
                        .code())
                .isEqualTo(Code.FILE_CHANGED);
        assertThat(wholeTotal()).isEqualTo(1);
    }

    @Test
    void aDamagedOrMissingFileIsNamedAndRebuilt() throws IOException {
        deploy(1);
        Path total = folder().resolve("data")
                .resolve(box.stored("Total").files().get(0).name());
        byte[] bytes = Files.readAllBytes(total);
        bytes[25] ^= 1;
        Files.write(total, bytes);
        Path entries = folder().resolve("data")
                .resolve(box.stored("Source.Entries").files().get(0).name());
        Files.delete(entries);
        assertThat(problem(() -> box.get("Total")).message()).endsWith(total + " is damaged.");
        assertThat(problem(() -> box.get("Source.Entries")).message()).endsWith(entries + " is missing.");
        assertThat(box.edk.deploy(TEMPLATE, box.root).at(Level.WARNING)).hasSize(2);
        assertThat(wholeTotal()).isEqualTo(1);
    }

    @Test
    void aNewerOrDamagedMarkerIsRefusedUntouched() throws IOException {
        deploy(1);
        deploy(2);
        Path marker = folder().resolve("manifest.json");
        assertThat(marker).hasContent("{\"formatVersion\":3}");
        String[] data = folder().resolve("data").toFile().list();
        Map.of(
                        "{\"formatVersion\":4}", Code.NEWER_FORMAT,
                        "{\"formatVersion\":2}", Code.DAMAGED_DATA,
                        "{\"formatVer", Code.DAMAGED_DATA)
                .forEach((content, code) -> {
                    box.write("workspace/manifest.json", content);
                    assertThat(problem(() -> deploy(3)).code()).isEqualTo(code);
                    assertThat(marker).hasContent(content);
                });
        assertThat(folder().resolve("data").toFile().list()).containsExactlyInAnyOrder(data);
        box.write("workspace/manifest.json", "");
        assertThat(problem(() -> deploy(3)).help()).startsWith("Delete it.");
        Files.delete(marker);
        assertThat(wholeTotal()).isEqualTo(2);
        assertThat(deploy(2)).isEqualTo(2);
        assertThat(marker).hasContent("{\"formatVersion\":3}");
    }

    /** Does what the error's help says. */
    private void giveUp(Diagnostic damage) throws IOException {
        Matcher help =
                Pattern.compile("add the line (\\S+) to the file (.+\\.txt)\\.").matcher(damage.help());
        assertThat(help.find()).as(damage.help()).isTrue();
        Files.writeString(Path.of(help.group(2)), help.group(1) + "\n", CREATE, APPEND);
    }

    @Test
    void aDeployWorksOnceTheLostEntriesAreGivenUp() throws IOException {
        deploy(1);
        box.edk.set("Writeable.Extra", Types.INTEGER, 10L, options());
        deploy(2);
        // The last entry notes that the sink was published, and the one before it is the commit.
        Files.delete(folder().resolve("log/6.json"));
        box.write("workspace/log/5.json", "torn");
        Diagnostic lost = problem(() -> deploy(3));
        assertThat(lost.message()).isEqualTo("Entry 6 of the workspace's log is missing.");
        giveUp(lost);
        Diagnostic damaged = problem(() -> box.get("Total"));
        assertThat(damaged.message()).isEqualTo("Entry 5 of the workspace's log is damaged.");
        giveUp(damaged);
        assertThat(wholeTotal()).isEqualTo(11);
        // Only the lost entries knew what was last published.
        assertThat(problem(() -> deploy(3)).help()).contains("--overwrite");
        box.edk.deploy(TEMPLATE, box.root, options().withOverwrite(true));
        assertThat(wholeTotal()).isEqualTo(13);
    }

    @ParameterizedTest
    @CsvSource({"Source.Entries, 11", "Pipeline.Total, 11", "Writeable.Extra, 1"})
    void aDeployBuildsAStreamWhoseManifestIsGivenUp(String stream, long total) throws IOException {
        deploy(1);
        box.edk.set("Writeable.Extra", Types.INTEGER, 10L, options());
        for (File file : folder().resolve("manifests").toFile().listFiles()) {
            if (Files.readString(file.toPath()).startsWith("{\"name\":\"" + stream)) {
                Files.delete(file.toPath());
            }
        }
        Diagnostic lost = problem(() -> deploy(1));
        assertThat(lost.message()).isEqualTo("The manifest of " + stream + " is missing.");
        giveUp(lost);
        assertThat(problem(() -> box.get(stream)).code()).isEqualTo(Code.UNKNOWN_STREAM);
        assertThat(deploy(1)).isEqualTo(total);
    }

    @ParameterizedTest
    @ValueSource(strings = {"..", "../x", "a/b", "a\\b", ".hidden", "", "/tmp", "x."})
    void aWorkspacesNameCannotLeaveItsFolder(String name) {
        assertThat(problem(() -> Places.ofHome(box.root.toString()).named(name)).code())
                .isEqualTo(Code.INVALID_USAGE);
    }
}
