package dev.edk.tests.workspace;

import static dev.edk.dsl.Aggregations.Sum;
import static dev.edk.dsl.Expressions.Const;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.edk.deploy.*;
import dev.edk.deploy.Action;
import dev.edk.deploy.Edk;
import dev.edk.deploy.Listener;
import dev.edk.deploy.Options;
import dev.edk.deploy.QueryResult;
import dev.edk.deploy.Snapshot;
import dev.edk.deploy.TaskState;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.dsl.*;
import dev.edk.dsl.CollectionStream;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SinkBuilder;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.Template;
import dev.edk.dsl.TemplatePart;
import dev.edk.engine.Settings;
import dev.edk.format.Printer;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.duckdb.EmbeddedEngine;
import dev.edk.internal.engine.QueryFailure;
import dev.edk.tests.Sandbox;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the library says of a change, and holds open, is so. */
class TrueStateTest extends Sandboxed {
    @Schema
    record Tally(long n) {}

    private final CollectionStream<TallyFields> rows =
            new SourceBuilder("S").file(TallyFields.TYPE, "a.csv").outputStream();
    private final TemplatePart good = from("Good", rows).filter(f -> f.n.greaterThan(0));
    private final TemplatePart strict =
            from("Strict", rows).errorEvery(f -> f.n.greaterThan(5), f -> Const("too large"));

    @BeforeEach
    void deploy() {
        box.write("a.csv", "n\n1\n2\n");
        box.deploy(good, strict);
    }

    private Map<String, String> statuses() {
        return box.edk.tasks().stream()
                .collect(Collectors.toMap(TaskState::name, task -> task.status().label()));
    }

    @Test
    void workThatWasNotCommittedHasNotSucceededAndEveryStartHasItsEnd() {
        List<String> heard = new ArrayList<>();
        Listener listener = new Listener() {
            @Override
            public void started(String stream, Supplier<OptionalDouble> progress) {
                heard.add("+" + stream);
            }

            @Override
            public void finished(String stream) {
                heard.add("-" + stream);
            }
        };
        box.write("a.csv", "n\n9\n");
        problem(() ->
                box.edk.deploy(Template.of(good, strict), box.root, options().withListener(listener)));
        assertThat(heard)
                .containsExactly(
                        "+Source.S",
                        "-Source.S",
                        "+Pipeline.Good",
                        "-Pipeline.Good",
                        "+Pipeline.Strict",
                        "-Pipeline.Strict");
        assertThat(statuses()).isEqualTo(Map.of("Pipeline.Good", "not committed", "Pipeline.Strict", "failed"));
        box.write("a.csv", "n\n3\n");
        box.deploy(good, strict);
        assertThat(statuses().values()).containsOnly("succeeded");
    }

    private static long threads() throws IOException {
        try (Stream<Path> tasks = Files.list(Path.of("/proc/self/task"))) {
            return tasks.count();
        }
    }

    @Test
    @SuppressWarnings("StreamResourceLeak")
    void closingASnapshotFreesAllThatItOpened() throws IOException {
        assumeTrue(Files.isDirectory(Path.of("/proc/self/task")), "Only Linux lists a process's native threads");
        Edk edk = Edk.open(
                Sandbox.place(box.root.resolve("workspace")),
                Settings.defaults().withThreads(8));
        long before = threads();
        for (int i = 0; i < 8; i++) {
            Iterator<Tally> unfinished;
            QueryResult result;
            try (Snapshot snapshot = edk.snapshot()) {
                assertThat(snapshot.read("Source.S", TallyFields.TYPE).toList()).hasSize(2);
                unfinished = snapshot.read("Source.S", TallyFields.TYPE).iterator();
                assertThat(unfinished.next()).isEqualTo(new Tally(1));
                result = snapshot.query("FROM S");
                assertThat(result.values().findFirst()).contains(List.of(1L));
            }
            assertThatThrownBy(unfinished::next).hasMessage("The snapshot is closed");
            assertThatThrownBy(result::values).hasMessageContaining("is closed");
        }
        // Each engine that stayed open would have kept seven.
        assertThat(threads() - before).isLessThan(25);
    }

    /** As a failing disk does it, which leaves the size and the time alone. */
    private void rot(String stream) throws IOException {
        Path file = box.path(box.stored(stream).files().get(0));
        byte[] bytes = Files.readAllBytes(file);
        bytes[10] ^= 1;
        Files.setLastModifiedTime(Files.write(file, bytes), FileTime.fromMillis(0));
    }

    @Test
    @Tag("disk")
    void aRunChecksWhatItReadsAndVerifyChecksAll() throws IOException {
        assertThat(box.edk.verify()).as("three streams and the template").isEqualTo(4);
        rot("Good");
        assertThat(box.deploy(good, strict).action("Pipeline.Good")).isEqualTo(Action.UNCHANGED);
        assertThat(problem(box.edk::verify).toString()).contains("DAMAGED_DATA", "Pipeline.Good", "Deploy again");
        box.edk.deploy(
                Template.of(good, strict, new SourceBuilder("Other").value(1)),
                box.root,
                options().withSelect("Other"));
        assertThat(box.deploy(good, strict).action("Pipeline.Good")).isEqualTo(Action.BUILT);
        assertThat(problem(box.edk::verify).help()).contains("Only commit 2");

        rot("Source.S");
        TemplatePart total = from("Total", rows).aggregate(f -> Sum(f.n));
        assertThat(box.failure(total).code()).isEqualTo(Code.DAMAGED_DATA);
        box.deploy(total);
        assertThat(box.values("Total")).containsExactly(3L);
    }

    @Test
    void anInterruptIsNamed() {
        box.write("a.csv", "n\n4\n");
        Thread.currentThread().interrupt();
        Diagnostic problem;
        try {
            problem = box.failure(good);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
        assertThat(problem.code()).isEqualTo(Code.CANCELLED);
        assertThat(box.rows("Good")).containsExactly("1", "2");
    }

    @Test
    void aFullDiskIsNamedAndBlamesNoInput() {
        Path full = Path.of("/dev/full");
        assumeTrue(Files.exists(full), "Only Linux has a device that is always full");
        try (DuckDb engine = EmbeddedEngine.cold(Settings.defaults()).connect()) {
            assertThatThrownBy(() -> engine.copy("SELECT * FROM range(500000)", full))
                    .isInstanceOfSatisfying(
                            EdkException.class,
                            failure -> assertThat(QueryFailure.mayBeOfInput(failure))
                                    .isFalse())
                    .hasMessageContaining("Cannot write to /dev/full: the disk is full")
                    .hasMessageNotContaining("{");
        }
    }

    @Test
    void aJavaCallerIsAdvisedInJava() {
        Template template = Template.of(new SinkBuilder("Out").file("mine.csv").from(rows));
        Edk fresh = Edk.open(Sandbox.place(box.root.resolve("fresh")));
        assertThat(problem(() -> fresh.deploy(template, box.root, Options.defaults()))
                        .help())
                .isEqualTo("Deploy to it first, with Options.withCreate(true).");
        Path mine = box.write("mine.csv", "mine");
        assertThat(problem(() -> fresh.deploy(template, box.root)).help())
                .contains("Options.withOverwrite(true)")
                .doesNotContain("--");
        try (Snapshot snapshot =
                Edk.open(Sandbox.place(box.root.resolve("workspace"))).snapshot()) {
            assertThat(problem(() -> snapshot.query("FROM S").materialize(mine, Printer.CSV))
                            .help())
                    .contains("REPLACE_EXISTING");
        }
    }
}
