package dev.edk.tests.workspace;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Action;
import dev.edk.deploy.Report;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.*;
import dev.edk.internal.program.Count;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The versions that a pipeline keeps cannot be computed again, so nothing drops them unasked. */
@Tag("engine")
class HistoryTest extends Sandboxed {
    @Schema
    record Address(String who, String town, long since) {}

    private static final String NAME = "Pipeline.Homes";
    private static final List<String> MOVED = List.of("ann,Oslo,1,1,5", "ann,Rome,5,5,", "bob,Bern,2,2,");

    private final CollectionStream<AddressFields> addresses = new SourceBuilder("Addresses")
            .file(AddressFields.TYPE, "addresses.csv")
            .outputStream();
    private final CollectionStream<AddressFields> homes =
            from("Homes", addresses).versions(f -> f.who, f -> f.since);
    private final TemplatePart count = from("Count", homes).aggregate(f -> Count());

    private void save(String... rows) {
        box.write("addresses.csv", "who,town,since\n" + String.join("\n", rows) + "\n");
    }

    private Report discarding(TemplatePart part) {
        return box.edk.deploy(Template.of(part), box.root, options().withDiscard(NAME));
    }

    @BeforeEach
    void annMovesAndBobLeaves() {
        save("ann,Oslo,1", "bob,Bern,2");
        box.deploy(count);
        save("ann,Rome,5");
        box.deploy(count);
    }

    @Test
    void versionsAddUpAndOnlyAChangeAddsAny() {
        assertThat(box.rows("Homes")).isEqualTo(MOVED);
        assertThat(queriesOf(() -> assertThat(box.figures("Homes", "rows_out")).containsExactly("3")))
                .isEmpty();
        assertThat(box.deploy(count).action(NAME)).isEqualTo(Action.UNCHANGED);
        assertThat(box.edk.history()).hasSize(2);

        // The input of the first deploy, which now gives other rows than it did then.
        save("ann,Oslo,1", "bob,Bern,2");
        assertThat(box.deploy(count).toString())
                .contains("CHECK_WARNED", "\"who\":\"ann\"", "the current version is from 5")
                .doesNotContain("bob");
        assertThat(box.rows("Homes")).isEqualTo(MOVED);
        assertThat(box.workspace().history().stream()
                        .map(commit -> commit.stream(NAME).identity().fingerprint()))
                .doesNotHaveDuplicates();

        box.deploy(from("Homes", addresses).filter(f -> f.since.greaterThan(99)).versions(f -> f.who, f -> f.since));
        assertThat(box.rows("Homes")).isEqualTo(MOVED);
    }

    @Test
    void aTemplateWithoutAPlaceForThemNeedsLeaveToDiscard() {
        var retyped = from("Homes", addresses)
                .select(f -> new AddressFields(f) {
                    IntegerExpr next = f.since.plus(1);
                })
                .versions(f -> f.who, f -> f.since);
        Map.of(
                        "removes it",
                        from("Other", addresses),
                        "changes its type",
                        retyped,
                        "changes their key or time from {who, validFrom: since} to {who, validFrom: since + 1}",
                        from("Homes", addresses).versions(f -> f.who, f -> f.since.plus(1)),
                        "without its `versions` step",
                        new PipelineBuilder("Homes").view().from(addresses))
                .forEach((words, part) -> {
                    Diagnostic refusal = box.failure(part);
                    assertThat(refusal.code()).isEqualTo(Code.WOULD_DISCARD);
                    assertThat(refusal.message()).contains(words);
                });
        assertThat(box.rows("Homes")).isEqualTo(MOVED);
        discarding(count);
        assertThat(box.rows("Homes")).containsExactly("ann,Rome,5,5,");
        assertThat(box.values("Count")).containsExactly(1L);
    }

    @Test
    void aRollbackThatDropsVersionsNeedsLeaveToDiscard() {
        assertThat(problem(() -> box.edk.rollback(OptionalLong.empty(), options()))
                        .message())
                .contains(NAME, "drops 1 version");
        box.edk.rollback(OptionalLong.empty(), options().withDiscard(NAME));
        assertThat(box.rows("Homes")).containsExactly("ann,Oslo,1,1,", "bob,Bern,2,2,");
        box.edk.rollback(OptionalLong.empty(), options());
        assertThat(box.rows("Homes")).isEqualTo(MOVED);
    }

    @Test
    void aRollbackToBeforeACorrectionNeedsLeaveToDiscard() {
        save("ann,Roma,5");
        box.deploy(count);
        save();
        box.deploy(count);
        assertThat(problem(() -> box.edk.rollback(OptionalLong.of(2), options()))
                        .message())
                .contains(NAME, "drops 1 version");
        assertThat(box.rows("Homes")).contains("ann,Roma,5,5,");
    }

    @Test
    void theyOutlastAWaitThatIsLongerThanTheKeptCommits() {
        var least = new SourceBuilder("Least").writeable(Types.INTEGER).outputStream();
        var waits = from("Homes", addresses)
                .filter(f -> f.since.greaterThan(least.value()))
                .versions(f -> f.who, f -> f.since);
        for (long i = 0; i <= 10; i++) {
            assertThat(box.deploy(waits, new SourceBuilder("Tick").value(i)).action(NAME))
                    .isEqualTo(Action.WAITING);
        }
        assertThat(box.failure(from("Other", addresses)).code()).isEqualTo(Code.WOULD_DISCARD);
        box.edk.set("Writeable.Least", Types.INTEGER, 0L, options());
        assertThat(box.rows("Homes")).isEqualTo(MOVED);
    }

    @Test
    @Tag("disk")
    void aRebuildAfterAnUpgradeKeepsThemAndDamageIsNotRebuiltOver() throws IOException {
        StoredManifests.edit(box.workspace(), "\"definition\":\"\\w+\"", "\"definition\":\"older\"");
        assertThat(box.deploy(count).action(NAME)).isEqualTo(Action.BUILT);
        assertThat(box.rows("Homes")).isEqualTo(MOVED);

        Files.writeString(box.path(box.stored("Homes").files().get(0)), "torn");
        Diagnostic refusal = box.failure(count);
        assertThat(refusal.code()).isEqualTo(Code.DAMAGED_DATA);
        assertThat(refusal.help()).contains("rollback", "--discard");
        box.edk.rollback(OptionalLong.empty(), options());
        assertThat(box.rows("Homes")).isEqualTo(MOVED);
    }
}
