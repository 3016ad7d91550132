package dev.edk.tests.service;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Expressions.*;
import static dev.edk.tests.Sandbox.*;
import static dev.edk.tests.Sandbox.options;
import static dev.edk.tests.Sandbox.problem;
import static dev.edk.tests.service.Billing.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.*;
import dev.edk.deploy.Batch;
import dev.edk.deploy.Edk;
import dev.edk.deploy.Snapshot;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Level;
import dev.edk.dsl.*;
import dev.edk.dsl.SinkBuilder;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.Template;
import dev.edk.dsl.Types;
import dev.edk.tests.Sandbox;
import dev.edk.tests.Sandboxed;
import java.nio.file.Path;
import java.util.*;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Batches: what they write, what they refuse, and what guards their rows. */
@Tag("engine")
class FeedTest extends Sandboxed {
    @BeforeEach
    void deploy() {
        start(box);
    }

    @Test
    void aRetryCountsOnceAndEachProducerHasItsOwnPosition() {
        box.edk.write(using(Batch.from("queue", 5), "a", 10));
        long commit = box.workspace().head().number();
        for (long sequence : new long[] {5, 4}) {
            assertThat(box.edk
                            .write(using(Batch.from("queue", sequence), "a", 10))
                            .at(Level.LOG)
                            .toString())
                    .contains("at 5 already");
        }
        assertThat(box.workspace().head().number()).isEqualTo(commit);
        box.edk.write(using(Batch.from("other", 1), "a", 1));
        box.edk.write(Batch.from("queue", 6));
        box.deploy(bills());
        assertThat(position(box.edk)).hasValue(6);
        assertThat(box.rows("Bills")).containsExactly("a,22");
    }

    @Test
    void aBatchThatFailsACheckChangesNothingAndNamesItsRows() {
        Batch bad = using(using(Batch.from("queue", 2), "a", 1), "b", -7)
                .upsert(PLANS, PlanFields.TYPE, List.of(new Plan("a", 9)));
        assertThat(problem(() -> box.edk.write(bad)).message()).contains("negative", "-7");
        assertThat(problem(() -> box.edk.write(using(Batch.of(), "nobody", 1))).message())
                .contains("nobody");
        assertThat(position(box.edk)).hasValue(1);
        assertThat(box.rows(USES)).isEmpty();
        assertThat(box.rows(PLANS)).containsExactly("a,2", "b,3");
    }

    @Test
    void anAppendRefusesAKeyThatIsTakenAtThatMoment() {
        Function<List<String>, Batch> appending = names -> Batch.of()
                .append(
                        PLANS,
                        PlanFields.TYPE,
                        names.stream().map(name -> new Plan(name, 1)).toList());
        assertThat(problem(() -> box.edk.write(appending.apply(List.of("c", "a", "d", "d"))))
                        .message())
                .contains("2 rows", "row \"a\"", "row \"d\"")
                .doesNotContain("\"c\"");
        box.edk.write(Batch.of()
                .remove(PLANS, List.of("a", "never there"))
                .append(PLANS, PlanFields.TYPE, List.of(new Plan("a", 7))));
        assertThat(box.rows(PLANS)).containsExactly("a,7", "b,3");
    }

    @Test
    void theNumberOfARowThatLeftIsNotUsedAgain() {
        box.edk.write(using(using(Batch.of(), "a", 1), "a", 2));
        box.edk.write(Batch.of().remove(USES, List.of(1)));
        box.edk.write(using(Batch.of(), "a", 4));
        assertThat(box.values(USES)).containsExactly(List.of(0L, List.of("a", 1L)), List.of(2L, List.of("a", 4L)));
    }

    @Test
    void mistakesAreNamed() {
        assertThat(problem(() -> box.edk.write(Batch.of().upsert(USES, UseFields.TYPE, List.of(new Use("a", 1)))))
                        .help())
                .contains("keyBy");
        assertThat(problem(() -> box.edk.write(Batch.of().append(USES, BillFields.TYPE, List.of(new Bill("a", 1)))))
                        .code())
                .isEqualTo(Code.TYPE_MISMATCH);
        assertThat(problem(() -> box.edk.write(Batch.of().append(BILLS, BillFields.TYPE, List.of())))
                        .code())
                .isEqualTo(Code.NOT_WRITEABLE);
        assertThat(problem(() -> box.edk.write(
                                Batch.of().append(USES, UseFields.TYPE, List.of(new Use("a", 1), new Use(null, 1)))))
                        .message())
                .contains("Row 1", "\"tenant\"", "null");
        assertThat(problem(() -> box.edk.write(Batch.of().remove(PLANS, List.of(7))))
                        .message())
                .contains("is not a String");
        assertThat(problem(() -> Template.of(
                                new SourceBuilder("S").feed(UseFields.TYPE).keyBy(f -> f.units.plus(1))))
                        .help())
                .contains("column of its own");
        assertThat(problem(() -> box.edk.set(
                                PLANS,
                                Types.dict(Types.STRING, PlanFields.TYPE),
                                Map.of("a", new Plan("b", 1)),
                                options()))
                        .message())
                .contains("another key");
    }

    @Test
    void filesAreReadUnderTheirHeadersAndInOrderWithValues() {
        Path plans = box.write("plans.csv", "\uFEFFcents;Tenant name\r\n5;c\r\n6;a\r\n7;c\r\n");
        box.edk.write(Batch.of()
                .remove(PLANS, List.of("c"))
                .file(Batch.Verb.UPSERT, PLANS, plans)
                .file(Batch.Verb.REMOVE, PLANS, box.write("gone.jsonl", "{\"Tenant name\": \"b\"}\n"))
                .file(
                        Batch.Verb.APPEND,
                        USES,
                        box.write(
                                "uses.json",
                                "[{\"tenant\": \"a\", \"units\": 1}, {\"tenant\": \"c\", \"units\": 2}]")));
        assertThat(box.rows("Bills")).containsExactly("a,6", "c,14");
        box.edk.write(Batch.of().file(Batch.Verb.REMOVE, USES, box.write("numbers.csv", "key\n0\n")));
        assertThat(box.rows("Bills")).containsExactly("c,14");
        assertThat(problem(() -> box.edk.write(Batch.of()
                                .file(Batch.Verb.APPEND, USES, box.write("bad.csv", "tenant,units\na,1\na,x\n"))))
                        .location()
                        .line())
                .isEqualTo(3);
    }

    @Test
    void noDeployAndNoRollbackDropsRowsUnasked() {
        box.edk.write(using(Batch.from("queue", 2), "a", 10));
        var uses = new SourceBuilder("Uses").feed(UseFields.TYPE);
        assertThat(box.failure(uses).message()).contains(PLANS, "removes it");
        var plans = new SourceBuilder("Plans").feed(PlanFields.TYPE).keyBy(f -> f.tenant);
        assertThat(box.failure(uses, new SourceBuilder("Plans").feed(PlanFields.TYPE))
                        .message())
                .contains(PLANS, "changes its key");
        assertThat(problem(() -> box.edk.rollback(OptionalLong.empty(), options()))
                        .message())
                .contains(USES, "drops 1 row");
        box.edk.rollback(OptionalLong.empty(), options().withDiscard(USES));
        assertThat(position(box.edk)).hasValue(1);
        box.edk.write(using(Batch.from("queue", 2), "b", 1));
        assertThat(box.rows("Bills")).containsExactly("b,3");
    }

    @Test
    void aTrialHasTheRowsAndPositionsAndPublishesNothing() {
        box.edk.write(using(Batch.of(), "a", 10));
        Path file;
        try (Edk trial = box.edk.trial()) {
            trial.deploy(Template.of(new SinkBuilder("Out").file("new.csv").from(bills())), box.root);
            trial.write(Batch.of().upsert(PLANS, PlanFields.TYPE, List.of(new Plan("a", 100))));
            assertThat(new Sandbox(box.root, trial).rows("Bills")).containsExactly("a,1000");
            assertThat(position(trial)).hasValue(1);
            try (Snapshot then = trial.snapshot()) {
                file = then.files(BILLS).get(0);
            }
        }
        assertThat(file).doesNotExist();
        assertThat(box.root.resolve("new.csv")).doesNotExist();
        assertThat(box.rows("Bills")).containsExactly("a,20");
    }

    @Test
    void aFailingRowCanBeFoundInItsBatch() {
        box.edk.write(using(using(Batch.of(), "a", 1), "a", 2));
        Diagnostic problem = problem(() -> box.edk.write(using(using(Batch.of(), "a", 1), "b", -7)));
        assertThat(problem.message()).contains("row \"3\"");
        assertThat(problem.details()).containsEntry("first of " + USES, "2");
    }

    @Test
    void aValueReplacesRowsThatAreAllInChanges() {
        int count = 30_000;
        IntFunction<Map<String, Plan>> plans = cents -> IntStream.range(0, count)
                .mapToObj(i -> new Plan("t" + i, cents))
                .collect(Collectors.toMap(Plan::tenant, plan -> plan));
        box.edk.write(Batch.of()
                .remove(PLANS, List.of("a", "b"))
                .upsert(PLANS, PlanFields.TYPE, plans.apply(1).values()));
        box.edk.write(Batch.of().upsert(PLANS, PlanFields.TYPE, List.of(new Plan("t0", 2))));
        box.edk.set(PLANS, Types.dict(Types.STRING, PlanFields.TYPE), plans.apply(1), options());
        assertThat(box.rows(PLANS)).hasSize(count).allMatch(row -> row.endsWith(",1"));
    }
}
