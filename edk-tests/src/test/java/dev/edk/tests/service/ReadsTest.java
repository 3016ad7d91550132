package dev.edk.tests.service;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Expressions.*;
import static dev.edk.tests.Sandbox.*;
import static dev.edk.tests.service.Billing.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.*;
import dev.edk.deploy.Batch;
import dev.edk.deploy.Edk;
import dev.edk.deploy.QueryResult;
import dev.edk.deploy.RowChange;
import dev.edk.deploy.Snapshot;
import dev.edk.diagnostic.Code;
import dev.edk.dsl.*;
import dev.edk.dsl.PipelineBuilder;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.Types;
import dev.edk.tests.Sandbox;
import dev.edk.tests.Sandboxed;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.*;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Reads by key, parameters and changes. */
class ReadsTest extends Sandboxed {
    @BeforeEach
    void deploy() {
        start(box);
        box.edk.write(using(using(Batch.of(), "a", 10), "b", 1));
    }

    private List<List<?>> ask(String sql, Object... parameters) {
        try (Snapshot now = box.edk.snapshot();
                QueryResult result = now.query(sql, Arrays.asList(parameters))) {
            return result.values().toList();
        }
    }

    @Test
    void aParameterIsOnlyEverAValue() {
        String odd = "a' OR '1' = '1 ? $1 \\ é\0";
        assertThat(ask("SELECT 'é?' /* ? */, ?, count(*) FROM Pipeline.Bills WHERE tenant = ? -- ?", odd, odd))
                .containsExactly(List.of("é?", odd, 0L));
        assertThat(ask(
                        "SELECT tenant FROM Bills WHERE tenant IN $2 AND cents > 1 -$1 ORDER BY 1 LIMIT $3;",
                        -1,
                        List.of("a", "b"),
                        1))
                .containsExactly(List.of("a"));
        LocalDate day = LocalDate.of(2024, 2, 29);
        assertThat(ask(
                        "SELECT ?, ?, ?, ? IS NULL, ?",
                        day,
                        Instant.EPOCH,
                        new BigDecimal("1.50"),
                        null,
                        new UUID(1, 2)))
                .containsExactly(List.of(
                        day, Instant.EPOCH, new BigDecimal("1.50"), true, "00000000-0000-0001-0000-000000000002"));
        assertThat(problem(() -> ask("SELECT ?, ?", 1)).message()).contains("2 parameters", "1 value");
        assertThat(problem(() -> ask("SELECT ?", new Object())).code()).isEqualTo(Code.TYPE_MISMATCH);
    }

    @Test
    void aKeyOfTheWrongTypeIsNoMissingRow() {
        try (Snapshot now = box.edk.snapshot()) {
            assertThat(now.get(USES, UseFields.TYPE, 1)).contains(new Use("b", 1));
            assertThat(now.get(BILLS, BillFields.TYPE, "z")).isEmpty();
            assertThat(problem(() -> now.get(BILLS, BillFields.TYPE, 1)).message())
                    .contains("is not a String");
            assertThat(problem(() -> now.get(BILLS, BillFields.TYPE, List.of("a", "b")))
                            .message())
                    .contains("1 value");
            assertThat(problem(() -> now.get(BILLS, UseFields.TYPE, "a")).code())
                    .isEqualTo(Code.UNKNOWN_COLUMN);
        }
    }

    @Test
    void anOpenSnapshotKeepsItsRowsAndTellsTheChangesSince() {
        try (Snapshot early = box.edk.snapshot()) {
            for (int i = 0; i < 12; i++) {
                box.edk.write(using(Batch.of(), "a", 1));
            }
            try (Snapshot now = box.edk.snapshot()) {
                assertThat(now.get(BILLS, BillFields.TYPE, "a")).contains(new Bill("a", 44));
                assertThat(early.get(BILLS, BillFields.TYPE, "a")).contains(new Bill("a", 20));
                assertThat(now.changes(BILLS, BillFields.TYPE, early))
                        .containsExactly(
                                new RowChange<>(Optional.of(new Bill("a", 20)), Optional.of(new Bill("a", 44))));
                assertThat(problem(() -> now.changes(
                                        BILLS, BillFields.TYPE, early.commit().number()))
                                .message())
                        .contains("keeps no commit");
            }
        }
    }

    @Test
    void viewsValuesAndNewStreamsHaveChangesToo() {
        var uses = new SourceBuilder("Uses").feed(UseFields.TYPE).outputStream();
        long absent = box.workspace().head().number();
        box.deploy(
                bills(uses),
                new PipelineBuilder("Large").view().from(uses).filter(f -> f.units.greaterThan(5)),
                from("Total", uses).aggregate(f -> Sum(f.units)));
        box.edk.write(using(using(Batch.of(), "b", 6), "b", 1));
        try (Snapshot now = box.edk.snapshot()) {
            assertThat(now.changes("Pipeline.Large", UseFields.TYPE, absent + 1))
                    .containsExactly(new RowChange<>(Optional.empty(), Optional.of(new Use("b", 6))));
            assertThat(now.changes("Pipeline.Large", UseFields.TYPE, absent)).hasSize(2);
            assertThat(now.changes("Pipeline.Total", Types.INTEGER, absent + 1))
                    .containsExactly(new RowChange<>(Optional.of(11L), Optional.of(18L)));
            assertThat(now.changes("Pipeline.Total", Types.INTEGER, absent + 2)).isEmpty();
            assertThat(now.get("Pipeline.Large", UseFields.TYPE, 2)).contains(new Use("b", 6));
        }
    }

    @Test
    void aReaderSeesTheCommitsOfAnotherWriterAtOnce() {
        try (Edk other = Edk.open(box.place())) {
            for (long cents = 22; cents < 30; cents += 2) {
                other.write(using(Batch.of(), "a", 1));
                try (Snapshot now = box.edk.snapshot()) {
                    assertThat(now.get(BILLS, BillFields.TYPE, "a")).contains(new Bill("a", cents));
                }
            }
        }
    }

    @Schema
    record Leg(String from, String to) {}

    record Backwards(String to, String from) {}

    @Test
    void aRecordGivesAKeyByItsNames() {
        box = new Sandbox(box.root.resolve("legs"));
        box.deploy(new SourceBuilder("Legs").feed(LegFields.TYPE).keyBy(f -> Row.of(f.from, f.to)));
        box.edk.write(Batch.of()
                .append("Writeable.Legs", LegFields.TYPE, List.of(new Leg("a", "b"), new Leg("b", "a")))
                .remove("Writeable.Legs", List.of(new Backwards("a", "b"))));
        try (Snapshot now = box.edk.snapshot()) {
            assertThat(now.read("Writeable.Legs", LegFields.TYPE)).containsExactly(new Leg("a", "b"));
            assertThat(now.get("Writeable.Legs", LegFields.TYPE, new Backwards("b", "a")))
                    .contains(new Leg("a", "b"));
            assertThat(problem(() -> now.get("Writeable.Legs", LegFields.TYPE, new Use("a", 1)))
                            .message())
                    .contains("has no \"from\"");
        }
    }

    @Test
    void rowsThatAreSmallOnlyOnTheDiskAreStillFound() {
        String padding = "x".repeat(100_000);
        box.edk.write(Batch.of()
                .upsert(
                        PLANS,
                        PlanFields.TYPE,
                        IntStream.range(0, 90)
                                .mapToObj(i -> new Plan(i + padding, i))
                                .toList()));
        try (Snapshot now = box.edk.snapshot()) {
            for (int i : new int[] {0, 89}) {
                assertThat(now.get(PLANS, PlanFields.TYPE, i + padding).map(Plan::cents))
                        .contains((long) i);
            }
        }
    }

    @Test
    void exportsRunSideBySideAndAfterOneThatFailed() {
        try (Snapshot now = box.edk.snapshot()) {
            assertThat(problem(() -> now.export(List.of(BILLS, "Pipeline.Nothing"), box.root.resolve("none.duckdb")))
                            .code())
                    .isEqualTo(Code.UNKNOWN_STREAM);
            assertThat(IntStream.range(0, 4)
                            .mapToObj(i -> CompletableFuture.supplyAsync(
                                    () -> now.export(List.of(BILLS), box.root.resolve(i + ".duckdb")),
                                    work -> new Thread(work).start()))
                            .toList())
                    .allSatisfy(export ->
                            assertThat(export.join().tables().get(0).rows()).isEqualTo(2));
        }
    }
}
