package dev.edk.tests.bucket;

import static dev.edk.tests.Sandbox.options;
import static dev.edk.tests.Sandbox.problem;
import static dev.edk.tests.Sandbox.problems;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.edk.deploy.Batch;
import dev.edk.deploy.Listener;
import dev.edk.deploy.Report;
import dev.edk.deploy.Snapshot;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.dsl.SinkBuilder;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.TemplatePart;
import dev.edk.engine.Settings;
import dev.edk.internal.workspace.Patience;
import dev.edk.tests.Sandbox;
import dev.edk.tests.s3.Relay.Fate;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests that are denied or lost, and writers that race or stall. */
class BucketFaultTest extends InBucket {
    private static final Batch ONCE = adding(Batch.from("queue", 1), 100);

    @BeforeEach
    void start() {
        box.deploy(total());
    }

    /** One request is denied, or like those of a dead process it and all after it. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFailureAtAnyRequest(boolean dies) {
        noGrace();
        box.edk.keep(1, 0);
        Set<Optional<Code>> outcomes = new HashSet<>();
        for (int step = 0; ; step++) {
            Batch batch = adding(Batch.from("queue", step), 1);
            AtomicInteger countdown = new AtomicInteger(step);
            bucket.always(request -> countdown.decrementAndGet() == -1 || (dies && countdown.get() < 0), Fate.DENY);
            EdkException failure = catchThrowableOfType(EdkException.class, () -> box.edk.write(batch));
            bucket.heal();
            outcomes.add(Optional.ofNullable(failure).map(EdkException::code));
            long total = Long.parseLong(box.get("Total"));
            if (failure == null) {
                assertThat(total).isEqualTo(step + 1);
            } else {
                assertThat(failure).hasMessageContainingAll(place, "Grant s3:");
                assertThat(total).isBetween((long) step, failure.code() == Code.OUTCOME_UNKNOWN ? step + 1L : step);
                box.edk.write(batch);
            }
            if (countdown.get() >= 0) {
                assertThat(totalOf(newMachine())).isEqualTo(step + 1);
                break;
            }
        }
        assertThat(outcomes)
                .containsOnly(Optional.empty(), Optional.of(Code.STORE_FAILURE), Optional.of(Code.OUTCOME_UNKNOWN));
        sweep();
        assertThat(keys()).filteredOn(key -> key.startsWith("data/")).hasSameElementsAs(needed());
    }

    @Test
    void aDeniedCommitLeavesTheWorkspaceAsItWas() {
        List<String> before = keys();
        bucket.always(InBucket::commits, Fate.DENY);
        assertThat(problem(() -> add(box, 1)).render("error"))
                .contains("STORE_FAILURE", "Cannot write " + place + "/log/2.json", "Grant s3:PutObject");
        assertThat(keys()).isEqualTo(before);
    }

    @ParameterizedTest
    @EnumSource(names = {"LOSE_REPLY", "DROP", "CONFLICT", "THROTTLE"})
    void aCommitThatIsTriedAgainCountsOnce(Fate fate) {
        bucket.once(InBucket::commits, fate);
        add(box, 1);
        assertThat(totalOf(program())).isEqualTo(1);
    }

    @Test
    void aWriterThatNeverHearsOfItsEntryReadsItBack() {
        bucket.always(InBucket::commits, Fate.LOSE_REPLY);
        add(box, 1);
        assertThat(totalOf(program())).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anUnknownOutcomeIsSettledByTheNextWriter(boolean arrivesFirst) throws IOException {
        bucket.always(InBucket::commits, Fate.HOLD);
        List<Diagnostic> problems = problems(() -> box.edk.write(ONCE));
        assertThat(problems).extracting(Diagnostic::code).containsExactly(Code.OUTCOME_UNKNOWN, Code.STORE_FAILURE);
        assertThat(problems.get(0).message()).contains(place + "/log/2.json", "commit 2");
        bucket.heal();
        if (arrivesFirst) {
            bucket.deliverHeld();
        }
        add(program(), 1);
        bucket.deliverHeld();
        assertThat(totalOf(newMachine())).isEqualTo(arrivesFirst ? 101 : 1);
        box.edk.write(ONCE);
        assertThat(totalOf(newMachine())).isEqualTo(101);
    }

    @Test
    void aDenialAfterAnUnansweredAttemptProvesNothing() throws IOException {
        AtomicInteger attempts = new AtomicInteger();
        bucket.rule(request -> !commits(request) ? Fate.PASS : attempts.getAndIncrement() == 0 ? Fate.HOLD : Fate.DENY);
        assertThat(problem(() -> add(box, 1)).code()).isEqualTo(Code.OUTCOME_UNKNOWN);
        bucket.deliverHeld();
        assertThat(totalOf(newMachine())).isEqualTo(1);
    }

    @Test
    void aFailureThatNoRivalCanCauseIsNotTakenForALostRace() {
        Sandbox rival = program();
        AtomicInteger uploads = new AtomicInteger();
        bucket.rule(request -> {
            if (request.writes("manifests") && uploads.getAndIncrement() == 0) {
                add(rival, 1);
                return Fate.DENY;
            }
            return Fate.PASS;
        });
        assertThat(problem(() -> add(box, 10)).help()).contains("s3:PutObject");
        assertThat(totalOf(box)).isEqualTo(1);
    }

    @Test
    void aWriterThatLosesPlansAgainAndClearsUp() {
        Sandbox rival = program();
        bucket.before(InBucket::commits, () -> add(rival, 1));
        add(box, 10);
        assertThat(totalOf(newMachine())).isEqualTo(11);
        assertThat(keys()).filteredOn(key -> key.startsWith("data/")).hasSameElementsAs(needed());
    }

    @Test
    void aWriterThatMayNotWaitIsBusy() {
        bucket.before(InBucket::commits, () -> add(box, 1));
        Sandbox impatient = program(place, Settings.defaults().withLockTimeout(Duration.ZERO));
        assertThat(problem(() -> add(impatient, 10)).code()).isEqualTo(Code.WORKSPACE_BUSY);
        assertThat(totalOf(box)).isEqualTo(1);
    }

    @Test
    void aTagThatLosesIsSetAllTheSame() {
        Sandbox rival = program();
        bucket.before(InBucket::commits, () -> add(rival, 1));
        box.edk.tag("empty", 1);
        assertThat(rival.edk.tags()).isEqualTo(Map.of("empty", 1L));
        assertThat(totalOf(box)).isEqualTo(1);
    }

    private void addFive(Sandbox rival) {
        LongStream.range(0, 5).forEach(any -> add(rival, 1));
    }

    /** Its own files are swept too, and its entry's number is free again. */
    @Test
    void aStalledWriterIsNotToldOfACommitThatNobodySees() {
        noGrace();
        box.edk.keep(1, 0);
        Sandbox rival = program();
        bucket.before(InBucket::commits, () -> addFive(rival));
        assertThat(problem(() -> box.edk.write(ONCE)).code()).isEqualTo(Code.OUTCOME_UNKNOWN);
        assertThat(keys()).contains("log/3.json");
        assertThat(totalOf(newMachine())).isEqualTo(5);
        box.edk.write(ONCE);
        assertThat(totalOf(newMachine())).isEqualTo(105);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStalledWriterLearnsFromTheKeptCommitsWhetherItWon(boolean won) {
        noGrace();
        box.edk.keep(6, 0);
        addFive(box);
        Sandbox rival = program();
        AtomicBoolean sent = new AtomicBoolean();
        bucket.before(
                request -> won ? sent.getAndSet(sent.get() || commits(request)) : commits(request),
                () -> addFive(rival));
        add(box, 100);
        // Its entry was the eighth.
        assertThat(keys()).contains("swept-10.txt");
        assertThat(totalOf(newMachine())).isEqualTo(110);
    }

    @Test
    void aWriterOfAWorkspaceThatIsMadeAnewMeanwhileLeavesNoEntryInIt() {
        add(box, 1);
        add(box, 2);
        Sandbox rival = program();
        bucket.before(InBucket::commits, () -> {
            rival.workspace().delete(new Patience(Duration.ZERO));
            rival.deploy(total());
        });
        add(box, 10);
        add(rival, 20);
        add(rival, 30);
        assertThat(totalOf(newMachine())).isEqualTo(60);
    }

    @Test
    void ofTwoClonesTheLoserLeavesTheWinnersFiles() {
        add(box, 5);
        String clone = bucket.url("clone");
        try (Snapshot one = box.edk.snapshot();
                Snapshot two = program().edk.snapshot()) {
            bucket.before(InBucket::commits, () -> two.cloneTo(clone));
            assertThat(problem(() -> one.cloneTo(clone)).code()).isEqualTo(Code.WORKSPACE_EXISTS);
        }
        newMachine();
        assertThat(totalOf(program(clone, Settings.defaults()))).isEqualTo(5);
    }

    private void publishing() {
        box.deploy(new SinkBuilder("Out").file(bucket.url("out.csv")).from(total()));
    }

    private String published() {
        return bucket.text("out.csv").lines().toList().get(1);
    }

    @Test
    void aWriterWaitsForAnotherToPublish() {
        publishing();
        CompletableFuture<Boolean> waiting = new CompletableFuture<>();
        AtomicReference<CompletableFuture<Report>> second = new AtomicReference<>();
        Sandbox rival = program();
        bucket.before(request -> request.completesUpload(), () -> {
            second.set(CompletableFuture.supplyAsync(() ->
                            rival.edk.write(ONCE, options().withListener(new Listener() {
                                @Override
                                public void waiting() {
                                    waiting.complete(true);
                                }
                            })))
                    .whenComplete((report, failure) -> waiting.complete(false)));
            waiting.join();
        });
        add(box, 1);
        second.get().join();
        assertThat(waiting).isCompletedWithValue(true);
        assertThat(published()).isEqualTo("101");
    }

    @Test
    void sinksThatTwoWritersPublishAtOnceAreSaidToBeBehindAndCatchUp() {
        publishing();
        Sandbox rival = program(place, Settings.defaults().withLockTimeout(Duration.ZERO));
        bucket.before(request -> request.completesUpload(), () -> add(rival, 100));
        assertThat(problem(() -> add(box, 1)).code()).isEqualTo(Code.NOT_PUBLISHED);
        assertThat(totalOf(box)).isEqualTo(101);
        publishing();
        assertThat(published()).isEqualTo("101");
    }

    @Test
    void aRivalThatPublishesNothingDoesNotDisturb() {
        publishing();
        Sandbox rival = program(place, Settings.defaults().withLockTimeout(Duration.ZERO));
        bucket.before(request -> request.completesUpload(), () -> rival.edk.tag("early", 1));
        add(box, 1);
        assertThat(box.edk.tags()).containsKey("early");
        assertThat(bucket.traffic(this::publishing).requests()).noneMatch(request -> request.completesUpload());
        assertThat(published()).isEqualTo("1");
    }

    @Test
    void aFileThatOneWriterDeletesWhileAnotherWantsItComesBack() {
        var deposits = new SourceBuilder("Deposits")
                .feed(DepositFields.TYPE)
                .keyBy(f -> f.cents)
                .outputStream();
        TemplatePart files =
                new SinkBuilder("Out").file(bucket.url("out/{cents}.csv")).from(deposits);
        Sandbox first = program(bucket.url("split"), Settings.defaults());
        first.deploy(files);
        add(first, 1);
        Sandbox rival = program(bucket.url("split"), Settings.defaults().withLockTimeout(Duration.ZERO));
        bucket.before(request -> request.deletes() && request.target().endsWith("1.csv"), () -> add(rival, 1));
        assertThat(problem(() -> first.edk.write(Batch.of().remove(FEED, List.of(1L))))
                        .code())
                .isEqualTo(Code.NOT_PUBLISHED);
        first.deploy(files);
        assertThat(bucket.keys()).contains("out/1.csv");
    }

    @Test
    void aCloneThatCannotReachItsOriginalPublishesNowhereNew() {
        String clone = root.resolve("clone").toString();
        try (Snapshot now = box.edk.snapshot()) {
            now.cloneTo(clone);
        }
        Sandbox copy = program(clone, Settings.defaults());
        assertThat(bucket.traffic(() -> add(copy, 1)).requests()).isEmpty();
        bucket.always(any -> true, Fate.DROP);
        assertThat(copy.failure(new SinkBuilder("Out").file("out.csv").from(total()))
                        .message())
                .contains("where its original publishes", place);
    }
}
