package dev.edk.tests.service;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Expressions.*;
import static dev.edk.tests.Sandbox.*;
import static dev.edk.tests.service.Billing.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.edk.deploy.*;
import dev.edk.deploy.Batch;
import dev.edk.deploy.Edk;
import dev.edk.deploy.Listener;
import dev.edk.deploy.QueryResult;
import dev.edk.deploy.Snapshot;
import dev.edk.dsl.*;
import dev.edk.dsl.Template;
import dev.edk.engine.Settings;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.duckdb.EmbeddedEngine;
import dev.edk.internal.store.SpillFolder;
import dev.edk.tests.ChildJvm;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.*;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.*;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One engine under many threads, and its end. */
class WarmEngineTest extends Sandboxed {
    private static void together(int threads, IntConsumer work) {
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            IntStream.range(0, threads)
                    .mapToObj(i -> CompletableFuture.runAsync(() -> work.accept(i), pool))
                    .toList()
                    .forEach(CompletableFuture::join);
        } finally {
            pool.shutdownNow();
        }
    }

    @Test
    void writersTakeTurnsAndReadersSeeWholeBatches() {
        start(box);
        together(8, thread -> {
            for (int i = 1; i <= 6; i++) {
                if (thread < 4) {
                    box.edk.write(using(using(Batch.from("writer " + thread, i), "a", 3), "b", 2));
                } else {
                    try (Snapshot now = box.edk.snapshot();
                            QueryResult all = now.query("SELECT count(*) * 3 FROM Writeable.Uses")) {
                        long cents = (Long) all.values().toList().get(0).get(0);
                        assertThat(List.of("a", "b"))
                                .allSatisfy(tenant -> assertThat(now.get(BILLS, BillFields.TYPE, tenant)
                                                .map(Bill::cents)
                                                .orElse(0L))
                                        .isEqualTo(cents));
                    }
                }
            }
        });
        assertThat(box.rows("Bills")).containsExactly("a,144", "b,144");
    }

    /** A name with a dot gives its session a catalog, which goes when the session ends. */
    @Test
    void queriesEndSideBySide() {
        start(box);
        box.edk.write(using(Batch.of(), "a", 3));
        try (Snapshot now = box.edk.snapshot()) {
            together(8, thread -> {
                for (int i = 0; i < 20; i++) {
                    try (QueryResult all = now.query("SELECT units FROM Writeable.Uses")) {
                        assertThat(all.values()).containsExactly(List.of(3L));
                    }
                }
            });
        }
    }

    @Test
    void aReaderDoesNotWaitForAWriter() {
        start(box);
        box.edk.write(using(Batch.of(), "a", 1));
        List<List<String>> seen = new ArrayList<>();
        box.edk.write(using(Batch.of(), "a", 1), options().withListener(new Listener() {
            @Override
            public void finished(String stream) {
                seen.add(CompletableFuture.supplyAsync(() -> box.rows("Bills")).join());
            }
        }));
        assertThat(seen).containsExactly(List.of("a,2"));
    }

    @Test
    void queriesThatEachNeedMostOfTheMemoryAllFinish() {
        try (Edk edk = Edk.temporary(Settings.defaults().withMemoryLimit(100_000_000))) {
            edk.deploy(Template.of(bills()), box.root);
            together(6, thread -> {
                try (Snapshot now = edk.snapshot();
                        QueryResult result = now.query("SELECT len(list(range)) FROM range(1500000)")) {
                    assertThat(result.values()).containsExactly(List.of(1_500_000L));
                }
            });
        }
    }

    @Test
    void anEngineStopsWhenItIsIdleAndStartsAgain() throws InterruptedException {
        Semaphore stops = new Semaphore(0);
        EmbeddedEngine engine = new EmbeddedEngine(
                Settings.defaults(),
                Duration.ofMillis(20),
                () -> new SpillFolder(box.root.resolve("spill"), stops::release));
        for (int i = 0; i < 2; i++) {
            try (DuckDb session = engine.connect()) {
                assertThat(stops.tryAcquire(50, TimeUnit.MILLISECONDS)).isFalse();
                assertThat(session.count("range(3)")).isEqualTo(3);
            }
            assertThat(stops.tryAcquire(1, TimeUnit.MINUTES)).isTrue();
        }
    }

    @Test
    void sessionsHaveFunctionsOfTheirOwn() {
        EmbeddedEngine engine = EmbeddedEngine.cold(Settings.defaults());
        try (DuckDb one = engine.connect();
                DuckDb other = engine.connect()) {
            one.registerNullable("f", text -> text + 1);
            other.registerNullable("f", text -> text + 2);
            assertThat(List.of(one, other))
                    .map(session -> session.query("SELECT f('x')").get(0).get(0))
                    .containsExactly("x1", "x2");
        }
    }

    @Test
    void closingLeavesOpenSnapshotsReadable() {
        start(box);
        try (Snapshot now = box.edk.snapshot()) {
            box.edk.close();
            assertThat(now.get(PLANS, PlanFields.TYPE, "b")).contains(new Plan("b", 3));
        }
        assertThatThrownBy(box.edk::snapshot).isInstanceOf(IllegalStateException.class);
    }

    @Test
    @Tag("disk")
    void aWriterDeletesOnlyTheSpillsOfEnginesThatAreGone() throws IOException {
        start(box);
        SpillFolder live = box.workspace().spillFolder();
        Path abandoned = box.write("workspace/spill/7/block", "");
        Files.createDirectories(live.path());
        box.edk.write(using(Batch.of(), "a", 1));
        assertThat(live.path()).exists();
        assertThat(abandoned).doesNotExist();
        live.release().run();
    }

    /** Otherwise each commit would read the whole feed, for ever. */
    @Test
    void aSummaryThatStartedEmptyComesToKeepItsSums() {
        Billing.start(box);
        List<Billing.Use> uses = Collections.nCopies(6_000, new Billing.Use("a", 1));
        for (int batch = 0; batch < 4; batch++) {
            box.edk.write(Batch.of().append(Billing.USES, UseFields.TYPE, uses));
        }
        assertThat(box.stored("Bills").kept().orElseThrow().tables()).isNotEmpty();
        assertThat(box.edk.write(Billing.using(Batch.of(), "a", 5)).action(Billing.BILLS))
                .isEqualTo(Action.MERGED);
        assertThat(box.rows("Bills")).containsExactly("a," + 2 * (4 * 6_000 + 5));
    }

    /** Never closes its workspace, and uses it while the JVM exits, as a service does that finishes its requests. */
    public static void main(String[] arguments) {
        Edk edk = Edk.temporary();
        edk.deploy(Template.of(bills()), Path.of(""));
        Snapshot now = edk.snapshot();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try (QueryResult result = now.query("SELECT count(*) + 7 FROM Bills")) {
                System.out.print(result.values().toList());
            }
        }));
    }

    @Test
    void aProgramEndsWithoutClosingAndReadsToTheLast() throws IOException, InterruptedException {
        Path temporary = box.root.resolve("tmp");
        Process program = ChildJvm.of(getClass(), temporary, List.of())
                .redirectErrorStream(true)
                .start();
        assertThat(program.getInputStream()).hasContent("[[7]]");
        assertThat(program.waitFor()).isZero();
        assertThat(temporary).isEmptyDirectory();
    }
}
