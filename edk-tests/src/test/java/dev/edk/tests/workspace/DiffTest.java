package dev.edk.tests.workspace;

import static dev.edk.dsl.Aggregations.Sum;
import static dev.edk.tests.Sandbox.duck;
import static dev.edk.tests.Sandbox.maybe;
import static dev.edk.tests.Sandbox.problem;
import static dev.edk.tests.Sandbox.source;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Diff;
import dev.edk.deploy.DiffOptions;
import dev.edk.deploy.Snapshot;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.*;
import dev.edk.dsl.Aggregations;
import dev.edk.dsl.Expressions;
import dev.edk.dsl.Row;
import dev.edk.internal.export.TypeTable;
import dev.edk.tests.Sandbox;
import dev.edk.tests.Sandboxed;
import dev.edk.type.ColumnChange;
import java.io.IOException;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** What differs between two commits. */
class DiffTest extends Sandboxed {
    @Schema
    record Bin(@Nullable Long id, @Nullable String note, double weight) {}

    @Schema
    record BinCount(long qty) {}

    private Diff lastChange(DiffOptions options) {
        try (Snapshot after = box.edk.snapshot();
                Snapshot before = box.edk.snapshot(after.commit().number() - 1)) {
            return before.diff(after, options);
        }
    }

    private Diff lastChange() {
        return lastChange(DiffOptions.defaults());
    }

    private static List<Long> counts(Diff diff, String stream) {
        Diff.Rows rows = diff.stream(stream).rows().orElseThrow();
        return List.of(rows.added(), rows.removed(), rows.changed());
    }

    private static CollectionStream<BinFields> bins(List<Bin> rows) {
        return source("Bins", BinFields.TYPE, rows);
    }

    private void deployKeyed(List<Bin> rows) {
        box.deploy(Sandbox.from("ById", bins(rows)).keyBy(f -> f.id));
    }

    @Test
    void countsAgreeWithMapsAndListsInJava() {
        Random random = new Random(15);
        List<Bin> old = List.of();
        deployKeyed(old);
        for (int round = 0; round < 5; round++) {
            Map<Long, Bin> now = new LinkedHashMap<>();
            for (int i = 0; i < 40; i++) {
                Long id = maybe(random, (long) random.nextInt(30));
                now.put(
                        id,
                        new Bin(
                                id,
                                maybe(random, random.nextBoolean() ? "null" : ""),
                                random.nextInt(4) == 0 ? Double.NaN : 1.5));
            }
            deployKeyed(List.copyOf(now.values()));

            Set<Long> ids = old.stream().map(Bin::id).collect(Collectors.toSet());
            List<Bin> kept =
                    old.stream().filter(bin -> now.containsKey(bin.id())).toList();
            long added = now.keySet().stream().filter(id -> !ids.contains(id)).count();
            long removed = (long) old.size() - kept.size();
            long changed =
                    kept.stream().filter(bin -> !bin.equals(now.get(bin.id()))).count();
            long notes = kept.stream()
                    .filter(bin -> !Objects.equals(bin.note(), now.get(bin.id()).note()))
                    .count();

            Diff diff = lastChange();
            assertThat(counts(diff, "Pipeline.ById")).containsExactly(added, removed, changed);
            assertThat(diff.stream("Pipeline.ById")
                            .rows()
                            .orElseThrow()
                            .columns()
                            .getOrDefault("note", 0L))
                    .isEqualTo(notes);
            assertThat(counts(diff, "Writeable.Bins")).containsExactly(added + changed, removed + changed, 0L);
            assertThat(counts(
                            lastChange(
                                    DiffOptions.defaults().withStreams("Bins").withKey("id")),
                            "Writeable.Bins"))
                    .containsExactly(added, removed, changed);
            old = List.copyOf(now.values());
        }
    }

    @Test
    void aRowAtTheTopOfAFileIsOneRowAndNoShiftOfAllOthers() {
        Bin first = new Bin(1L, "a", 1);
        Bin second = new Bin(2L, "a", 2);
        for (List<Bin> rows : List.of(List.of(first, second), List.of(second, second, first, second))) {
            var bins = bins(rows);
            var notes = Sandbox.from("Notes", bins)
                    .aggregate(f -> f.note, f -> new Row() {
                        final FloatExpr weight = Sum(f.weight);
                    })
                    .outputStream();
            box.deploy(
                    new PipelineBuilder("Heavy").view().from(bins).filter(f -> f.weight.greaterThan(0)),
                    Sandbox.from("Pairs", notes)
                            .innerJoinMany(
                                    bins, f -> Expressions.Const(1), r -> Expressions.Const(1), (f, r) -> new Row() {
                                        final FloatExpr own = r.weight;
                                    }),
                    Sandbox.from("Total", bins).aggregate(f -> Sum(f.weight)),
                    new SourceBuilder("Fixed").value(Types.INTEGER, 1L));
        }
        Diff diff = lastChange(DiffOptions.defaults().withKey("id"));
        for (String stream : List.of("Writeable.Bins", "Pipeline.Heavy", "Pipeline.Pairs")) {
            assertThat(counts(diff, stream)).as(stream).containsExactly(2L, 0L, 0L);
        }
        assertThat(diff.stream("Pipeline.Heavy").rows().orElseThrow().samples())
                .containsExactly(new Diff.Sample(
                        Diff.Status.ADDED, 2, Map.of(), Map.of("id", "2", "note", "a", "weight", "2.0")));
        assertThat(diff.stream("Pipeline.Total").rows().orElseThrow().samples())
                .containsExactly(
                        new Diff.Sample(Diff.Status.CHANGED, 1, Map.of("value", "3.0"), Map.of("value", "7.0")));
        assertThat(diff.stream("Writeable.Fixed").status()).isEqualTo(Diff.Status.SAME);
        assertThat(diff.warnings())
                .extracting(Diagnostic::code)
                .containsExactly(Code.DUPLICATE_KEY, Code.DUPLICATE_KEY);
        assertThat(problem(() -> lastChange(DiffOptions.defaults().withKey("idd")))
                        .message())
                .contains("No stream has \"idd\"");
    }

    @Test
    void aChangeOfTypeIsToldApartFromAChangeOfValues() {
        var counts = source("Counts", BinCountFields.TYPE, List.of(new BinCount(100), new BinCount(9007199254740993L)));
        box.deploy(
                Sandbox.from("Wide", counts).keyBy(f -> f.qty).select(f -> new Row() {
                    final IntegerExpr same = f.qty;
                    final IntegerExpr rounded = f.qty;
                    final IntegerExpr gone = f.qty;
                }),
                Sandbox.from("Old", counts),
                Sandbox.from("Other", counts));
        box.deploy(
                Sandbox.from("Wide", counts).keyBy(f -> f.qty).select(f -> new Row() {
                    final DecimalExpr same = f.qty.toDecimal(30, 2, RoundingMode.UNNECESSARY);
                    final FloatExpr rounded = f.qty.toFloat();
                    final StringExpr come = Expressions.Const("x");
                }),
                Sandbox.from("New", counts),
                Sandbox.from("Other", counts).select(f -> new Row() {
                    final IntegerExpr renamed = f.qty;
                }));
        Diff diff = lastChange();
        Diff.Entry wide = diff.stream("Pipeline.Wide");
        assertThat(wide.rows().orElseThrow().columns()).containsExactly(Map.entry("rounded", 1L));
        assertThat(wide.typeChanges())
                .extracting(ColumnChange::column)
                .containsExactly("gone", "same", "rounded", "come");
        assertThat(TypeTable.changes(
                        wide.typeBefore().orElseThrow(), wide.typeAfter().orElseThrow()))
                .containsExactly(
                        "- gone     Integer",
                        "~ same     Integer → Decimal(30, 2)",
                        "~ rounded  Integer → Float",
                        "+ come     String");
        assertThat(diff.stream("Pipeline.Old").status()).isEqualTo(Diff.Status.REMOVED);
        assertThat(counts(diff, "Pipeline.New")).containsExactly(2L, 0L, 0L);
        assertThat(counts(diff, "Pipeline.Other")).containsExactly(2L, 2L, 0L);
    }

    @Test
    void floatsAreExactUnlessThereIsATolerance() {
        deployKeyed(List.of(new Bin(1L, "", 1), new Bin(2L, "", 1), new Bin(3L, "", 0.0), new Bin(4L, "", 1)));
        deployKeyed(List.of(
                new Bin(1L, "", Math.nextUp(1.0)),
                new Bin(2L, "", 1.001),
                new Bin(3L, "", -0.0),
                new Bin(4L, "", Double.POSITIVE_INFINITY)));
        assertThat(counts(lastChange(), "Pipeline.ById")).containsExactly(0L, 0L, 3L);
        assertThat(counts(lastChange(DiffOptions.defaults().withTolerance(1e-9)), "Pipeline.ById"))
                .containsExactly(0L, 0L, 2L);
    }

    @Test
    void aStreamThatCannotBeReadIsUnknownAndTheRestIsCompared() throws IOException {
        String part = Files.createDirectories(box.root.resolve("lake"))
                .resolve("p.parquet")
                .toString()
                .replace("'", "''");
        for (int rows : List.of(2, 3)) {
            duck("COPY (SELECT range AS qty FROM range(" + rows + ")) TO '" + part + "'");
            box.deploy(Sandbox.from(
                    "Copy",
                    new SourceBuilder("Lake")
                            .external(BinCountFields.TYPE, "lake")
                            .outputStream()));
        }
        Diff diff = lastChange();
        assertThat(diff.stream("Source.Lake").status()).isEqualTo(Diff.Status.UNKNOWN);
        assertThat(diff.warnings())
                .singleElement()
                .extracting(Diagnostic::message)
                .asString()
                .startsWith("In workspace@1, ");
        assertThat(counts(diff, "Pipeline.Copy")).containsExactly(1L, 0L, 0L);
    }

    @Test
    void aValueInAKeyCountsBesideAPosition() {
        for (String note : List.of("North", "South")) {
            var rows = bins(List.of(new Bin(1L, note, 2)));
            var totals = rows.aggregate(f -> f.note, f -> Row.of(Map.of("weight", Aggregations.Sum(f.weight))));
            var plain = rows.select(f -> Row.of(f.weight));
            box.deploy(
                    Sandbox.from("Paired", totals).crossJoin(rows.alias(), (f, r) -> Row.of(r.weight)),
                    Sandbox.from("United", totals).union(plain),
                    Sandbox.from("Labelled", plain).concatenate("from", "a", Map.of("b", totals)),
                    Sandbox.from("Spread", rows)
                            .disaggregate(f -> Expressions.ArrayOf(f.note).toSet(), (f, item) -> Row.of(f.weight)));
        }
        for (String name : List.of("Paired", "United", "Labelled", "Spread")) {
            assertThat(counts(lastChange(), "Pipeline." + name)).as(name).containsExactly(1L, 1L, 0L);
        }
    }

    @Test
    void aPositionIsNoValueThoughAnotherInputsKeyHasItsType() {
        Bin known = new Bin(1L, "a", 1);
        for (List<Bin> rows : List.of(List.of(known), List.of(new Bin(2L, "b", 5), known))) {
            var all = bins(rows);
            var totals = all.filter(f -> f.id.equalTo(1))
                    .aggregate(f -> f.id, f -> Row.of(Map.of("weight", Aggregations.Sum(f.weight))));
            box.deploy(Sandbox.from("United", all).select(f -> Row.of(f.weight)).union(totals));
        }
        assertThat(counts(lastChange(), "Pipeline.United")).containsExactly(1L, 0L, 0L);
    }
}
