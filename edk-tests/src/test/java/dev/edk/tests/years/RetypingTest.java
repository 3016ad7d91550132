package dev.edk.tests.years;

import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Action;
import dev.edk.deploy.Batch;
import dev.edk.deploy.DiffOptions;
import dev.edk.deploy.Edk;
import dev.edk.deploy.ImmutableOptions;
import dev.edk.deploy.Report;
import dev.edk.deploy.Snapshot;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.dsl.Column;
import dev.edk.dsl.DataType;
import dev.edk.dsl.DateExpr;
import dev.edk.dsl.Decimal;
import dev.edk.dsl.Expr;
import dev.edk.dsl.PipelineBuilder;
import dev.edk.dsl.Row;
import dev.edk.dsl.RowType;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.StringExpr;
import dev.edk.dsl.Template;
import dev.edk.dsl.TemplatePart;
import dev.edk.dsl.Types;
import dev.edk.tests.Sandbox;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Versions, feeds and written values take a new type or name that loses nothing, and refuse any other. */
@Tag("engine")
class RetypingTest extends Sandboxed {
    @Schema
    record Old(long id, LocalDate day, long amt, @Nullable String note) {}

    @Schema
    record Wider(
            @Column(formerly = "id") String code,
            LocalDate day,

            @Column(formerly = "amt") @Decimal(precision = 6, scale = 2)
            BigDecimal amount,

            @Nullable String note,
            Long extra) {}

    @Schema
    record Less(long id, LocalDate day, long amt) {}

    @Schema
    record Stricter(
            long id,
            LocalDate day,
            @Decimal(precision = 2, scale = 0) BigDecimal amt,
            String note,
            long extra) {}

    @Schema
    record Part(long n) {}

    @Schema
    record WiderPart(
            @Decimal(precision = 20, scale = 1) BigDecimal n,
            @Nullable String why) {}

    @Schema
    sealed interface Two {
        @Schema
        record Cash() implements Two {}

        @Schema
        record Card(long fee) implements Two {}
    }

    @Schema
    sealed interface Three {
        @Schema
        record Bank(String code) implements Three {}

        @Schema(name = "LaterCash")
        record Cash() implements Three {}

        @Schema(name = "LaterCard")
        record Card(Long fee) implements Three {}
    }

    private static final String HISTORY = "Pipeline.History";
    private static final String FEED = "Writeable.Feed";
    private static final String ROWS = "id,day,amt,note\n1,2024-01-01,5,\n2,2024-01-01,700,kept\n";

    private static <R extends Row> TemplatePart[] template(
            RowType<R, ?> type, Function<R, Expr<?>> key, Function<R, DateExpr> day) {
        var rows = new SourceBuilder("Rows").file(type, "a.csv").outputStream();
        return new TemplatePart[] {
            from("History", rows).versions(key, day),
            new SourceBuilder("Feed").feed(type).keyBy(key)
        };
    }

    private static TemplatePart[] wider() {
        return template(WiderFields.TYPE, f -> f.code, f -> f.day);
    }

    private static TemplatePart[] less() {
        return template(LessFields.TYPE, f -> f.id, f -> f.day);
    }

    private Report deploy(ImmutableOptions options, TemplatePart... parts) {
        return box.edk.deploy(Template.of(parts), box.root, options);
    }

    /** Afterwards only the workspace has the rows. */
    private void load() {
        Path rows = box.write("a.csv", ROWS);
        box.deploy(template(OldFields.TYPE, f -> f.id, f -> f.day));
        box.edk.write(Batch.from("queue", 7).file(Batch.Verb.APPEND, FEED, rows));
        box.write("a.csv", "id,day,amt,note,extra\n");
    }

    @Test
    void columnsAreAddedRenamedAndWidened() {
        load();
        box.deploy(wider());
        assertThat(box.rows(FEED)).containsExactly("1,2024-01-01,5.00,,", "2,2024-01-01,700.00,kept,");
        assertThat(box.deploy(wider()).streams()).allMatch(change -> change.action() == Action.UNCHANGED);

        // Nothing has come that the old type lacks.
        box.edk.rollback(OptionalLong.of(2), options());
        assertThat(box.rows(FEED)).containsExactly("1,2024-01-01,5,", "2,2024-01-01,700,kept");
        box.edk.rollback(OptionalLong.empty(), options());

        Path later = box.write("a.csv", "code,day,amount,note,extra\n1,2024-02-01,5.50,,9\n");
        box.deploy(wider());
        box.edk.write(Batch.from("queue", 8).file(Batch.Verb.UPSERT, FEED, later));
        assertThat(box.rows(HISTORY))
                .containsExactly(
                        "1,2024-01-01,5.00,,,2024-01-01,2024-02-01",
                        "1,2024-02-01,5.50,,9,2024-02-01,",
                        "2,2024-01-01,700.00,kept,,2024-01-01,");
        assertThat(box.rows(FEED)).containsExactly("1,2024-02-01,5.50,,9", "2,2024-01-01,700.00,kept,");
        assertThat(problems(() -> box.edk.rollback(OptionalLong.of(2), options())))
                .extracting(Diagnostic::code)
                .containsExactly(Code.WOULD_DISCARD, Code.WOULD_DISCARD);
    }

    @Test
    void aLossIsCountedInAPlanTooAndOneColumnCanBeLetGo() {
        load();
        assertThat(problems(() -> box.edk.plan(Template.of(less()), box.root, options())))
                .hasSize(2)
                .allSatisfy(problem -> assertThat(problem.render("error"))
                        .contains("drops the column \"note\", which has 1 value", ":note\""));
        assertThat(problems(() -> deploy(options().withDiscard(HISTORY + ":note"), less())))
                .singleElement()
                .extracting(problem -> problem.details().get("stream"))
                .isEqualTo(FEED);
        assertThat(problem(() -> deploy(options().withDiscard(HISTORY + ":day"), less()))
                        .code())
                .isEqualTo(Code.INVALID_USAGE);
        deploy(options().withDiscard(HISTORY + ":note", FEED + ":note"), less());
        assertThat(box.rows(FEED)).containsExactly("1,2024-01-01,5", "2,2024-01-01,700");
        assertThat(box.rows(HISTORY)).containsExactly("1,2024-01-01,5,2024-01-01,", "2,2024-01-01,700,2024-01-01,");

        // The first type again has other rows than it had, and a diff must not take them for the same.
        box.deploy(template(OldFields.TYPE, f -> f.id, f -> f.day));
        try (Snapshot first = box.edk.snapshot(2);
                Snapshot now = box.edk.snapshot()) {
            assertThat(first.diff(now, DiffOptions.defaults().withStreams(FEED, HISTORY))
                            .streams())
                    .allMatch(entry -> entry.rows().orElseThrow().changed() == 1);
        }
        box.deploy(less());
        assertThat(box.rows(FEED)).hasSize(2);
    }

    @Test
    void aStricterTypeIsRefusedForEachColumn() {
        load();
        assertThat(problems(() -> box.deployHard(template(StricterFields.TYPE, f -> f.id, f -> f.day))))
                .filteredOn(problem -> problem.details().get("stream").equals(FEED))
                .extracting(problem -> problem.details().get("column") + " "
                        + problem.details().get("count"))
                .containsExactly("amt 1", "note 1", "extra 2");
    }

    @Test
    void aFeedTakesAnotherKeyThatKeepsItsRowsApart() {
        load();
        var history = template(OldFields.TYPE, f -> f.id, f -> f.day)[0];
        var feed = new SourceBuilder("Feed").feed(OldFields.TYPE);
        assertThat(box.failure(history, feed.keyBy(f -> f.day)).message()).contains("changes its key", "1 row");
        assertThat(box.failure(history, feed).message()).contains("changes its key");
        box.deploy(history, feed.keyBy(f -> Row.of(f.day, f.amt)));
        box.edk.write(Batch.of().remove(FEED, List.of(List.of(LocalDate.of(2024, 1, 1), 5L))));
        assertThat(box.rows(FEED)).containsExactly("2,2024-01-01,700,kept");
    }

    @Test
    void aStreamThatIsLeftOutOrWaitsIsConvertedLater() {
        load();
        deploy(options().withSelect("Rows"), wider());
        assertThat(box.stored(FEED).stale()).isPresent();
        assertThat(box.rows(FEED)).contains("1,2024-01-01,5,");

        var gate = new SourceBuilder("Gate").writeable(Types.BOOLEAN).outputStream();
        var rows = new SourceBuilder("Rows").file(WiderFields.TYPE, "a.csv").outputStream();
        var waits = from("History", rows).filter(f -> gate.value()).versions(f -> f.code, f -> f.day);
        assertThat(box.deploy(from("Reader", waits), wider()[1]).action("Pipeline.Reader"))
                .isEqualTo(Action.WAITING);
        box.edk.set("Writeable.Gate", Types.BOOLEAN, true, options());
        assertThat(box.rows(HISTORY))
                .containsExactly("1,2024-01-01,5.00,,,2024-01-01,", "2,2024-01-01,700.00,kept,,2024-01-01,");
        assertThat(box.rows(FEED)).contains("1,2024-01-01,5.00,,");
    }

    @Test
    void streamsKeepTheirRowsUnderANewName() {
        load();
        var rows = new SourceBuilder("Rows").file(OldFields.TYPE, "a.csv").outputStream();
        TemplatePart[] renamed = {
            new PipelineBuilder("Past").formerly("Older", "History").from(rows).versions(f -> f.id, f -> f.day),
            new SourceBuilder("Events").formerly("Feed").feed(OldFields.TYPE).keyBy(f -> f.id)
        };
        assertThat(box.failure(from("Past", rows).versions(f -> f.id, f -> f.day), renamed[1])
                        .help())
                .contains(".formerly(\"History\")");
        Report report = deploy(options().withSelect("Rows"), renamed);
        assertThat(report.streams()).noneMatch(change -> change.action() == Action.REMOVED);
        box.deploy(renamed);
        assertThat(box.rows("Past")).hasSize(2);
        assertThat(box.rows("Writeable.Events")).hasSize(2);
        try (Snapshot before = box.edk.snapshot(2);
                Snapshot now = box.edk.snapshot()) {
            assertThat(before.diff(now, DiffOptions.defaults().withStreams("Past", "Events"))
                            .same())
                    .isTrue();
        }
        box.edk.rollback(OptionalLong.of(2), options());
        assertThat(box.rows(FEED)).hasSize(2);
        box.edk.rollback(OptionalLong.empty(), options());
        assertThat(box.rows("Past")).hasSize(2);
    }

    @Schema
    record Product(
            long id, @Column(formerly = "note") @Nullable String title) {}

    @Test
    void aFormerNameUpstreamTakesNoColumnThatTheVersionsStillHave() {
        load();
        box.write("products.csv", "id,title\n");
        var products = new SourceBuilder("Products")
                .file(ProductFields.TYPE, "products.csv")
                .outputStream();
        var rows = new SourceBuilder("Rows").file(OldFields.TYPE, "a.csv").outputStream();
        box.deploy(
                template(OldFields.TYPE, f -> f.id, f -> f.day)[1],
                from("History", rows)
                        .leftJoin(products, f -> f.id, p -> p.id, (f, p) -> new OldFields(f) {
                            StringExpr title = p.title;
                        })
                        .versions(f -> f.id, f -> f.day));
        assertThat(box.rows(HISTORY)).contains("2,2024-01-01,700,kept,,2024-01-01,");
    }

    @Test
    void versionsThatAreToBeDiscardedAreNotLeftUnderAnotherKey() throws IOException {
        load();
        Files.delete(box.root.resolve("a.csv"));
        TemplatePart[] rekeyed = template(OldFields.TYPE, f -> f.id, f -> f.day.plusDays(1));
        assertThat(problem(() -> deploy(options().withKeepGoing(true).withDiscard(HISTORY), rekeyed))
                        .code())
                .isEqualTo(Code.FILE_NOT_FOUND);
        box.write("a.csv", ROWS);
        assertThat(box.failure(rekeyed).message()).contains("changes their key or time");
    }

    /** The value's JSON under the second type, or "refused". */
    private <T> String retyped(DataType<?, T> from, T value, DataType<?, ?> to) {
        try (Edk edk = Edk.temporary()) {
            edk.deploy(Template.of(new SourceBuilder("V").writeable(from)), box.root);
            edk.set("Writeable.V", from, value, options());
            edk.deploy(Template.of(new SourceBuilder("V").writeable(to)), box.root);
            return new Sandbox(box.root, edk).get("Writeable.V");
        } catch (EdkException e) {
            assertThat(e.code()).as(e.getMessage()).isEqualTo(Code.WOULD_DISCARD);
            return "refused";
        }
    }

    @Test
    void aWrittenValueTakesAnyTypeThatHoldsIt() {
        assertThat(retyped(Types.INTEGER, 1L << 53, Types.FLOAT)).isNotEqualTo("refused");
        assertThat(retyped(Types.INTEGER, (1L << 53) + 1, Types.FLOAT)).isEqualTo("refused");
        assertThat(retyped(Types.FLOAT, 1.5, Types.INTEGER)).isEqualTo("refused");
        assertThat(retyped(Types.FLOAT, Double.NaN, Types.decimal(9, 2))).isEqualTo("refused");
        assertThat(retyped(Types.FLOAT, 0.1, Types.decimal(9, 2))).isEqualTo("0.10");
        assertThat(retyped(Types.decimal(9, 2), new BigDecimal("0.15"), Types.decimal(9, 1)))
                .isEqualTo("refused");
        assertThat(retyped(Types.decimal(9, 2), new BigDecimal("0.10"), Types.FLOAT))
                .isEqualTo("0.1");
        assertThat(retyped(Types.STRING, "007", Types.INTEGER)).isEqualTo("refused");
        assertThat(retyped(Types.STRING, "7", Types.INTEGER)).isEqualTo("7");
        assertThat(retyped(Types.DATE, LocalDate.EPOCH, Types.DATE_TIME)).isEqualTo("refused");
        assertThat(retyped(Types.set(Types.INTEGER), Set.of(9L, 10L), Types.set(Types.STRING)))
                .isEqualTo("[10,9]");
        assertThat(retyped(Types.array(Types.INTEGER.nullable()), Arrays.asList(1L, null), Types.array(Types.INTEGER)))
                .isEqualTo("refused");
        assertThat(retyped(Types.array(Types.INTEGER), List.of(1L, 1L), Types.set(Types.INTEGER)))
                .isEqualTo("refused");
        assertThat(retyped(
                        Types.dict(Types.STRING, Types.array(PartFields.TYPE)),
                        Map.of("a", List.of(new Part(3))),
                        Types.dict(Types.STRING, Types.array(WiderPartFields.TYPE))))
                .isEqualTo("[{key:a,value:[{n:3.0,why:null}]}]");
        assertThat(retyped(
                        Types.array(WiderPartFields.TYPE),
                        List.of(new WiderPart(BigDecimal.ONE, "x")),
                        Types.array(PartFields.TYPE)))
                .isEqualTo("refused");
        assertThat(retyped(
                        Types.array(TwoExpr.TYPE),
                        List.of(new Two.Cash(), new Two.Card(2)),
                        Types.array(ThreeExpr.TYPE)))
                .isEqualTo("[{type:Cash,value:{}},{type:Card,value:{fee:2}}]");
        assertThat(retyped(ThreeExpr.TYPE, new Three.Bank("x"), TwoExpr.TYPE)).isEqualTo("refused");
        assertThat(retyped(ThreeExpr.TYPE, new Three.Card(null), TwoExpr.TYPE)).isEqualTo("refused");
    }
}
