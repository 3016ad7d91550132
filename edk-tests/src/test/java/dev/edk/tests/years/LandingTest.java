package dev.edk.tests.years;

import static dev.edk.dsl.Aggregations.Sum;
import static dev.edk.dsl.Expressions.FileOf;
import static dev.edk.dsl.Expressions.Key;
import static dev.edk.tests.Sandbox.*;
import static dev.edk.tests.Sandbox.options;
import static dev.edk.tests.Sandbox.problem;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Action;
import dev.edk.deploy.DiffOptions;
import dev.edk.deploy.Report;
import dev.edk.deploy.Snapshot;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Level;
import dev.edk.dsl.Column;
import dev.edk.dsl.FileSource;
import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.Template;
import dev.edk.dsl.TemplatePart;
import dev.edk.dsl.Types;
import dev.edk.tests.AlwaysMerging;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A landing folder keeps the rows of files that are gone, and counts each file once. */
@Tag("engine")
class LandingTest extends Sandboxed {
    @Schema
    record Sale(long id, long amt) {}

    @Schema
    record Later(
            long id,
            @Column(formerly = "amt") double amount,
            @Column(optional = true) @Nullable String note) {}

    @Schema
    record Bare(long id) {}

    private static final String SALES = "Source.Sales";

    private final FileSource<SaleFields> plain = new SourceBuilder("Sales").files(SaleFields.TYPE, "in", "*.csv");
    private final FileSource<SaleFields> landing = plain.keepRemoved();

    private void save(String name, String... rows) {
        box.write("in/" + name, "id,amt\n" + String.join("\n", rows) + "\n");
    }

    private void archive(String... names) {
        Stream.of(names)
                .forEach(name -> assertThat(
                                box.root.resolve("in/" + name).toFile().delete())
                        .isTrue());
    }

    private Report discarding(TemplatePart part, String term) {
        return box.edk.deploy(Template.of(part), box.root, options().withDiscard(term));
    }

    @BeforeEach
    void twoFiles() {
        save("a.csv", "1,10", "2,20");
        save("b.csv", "3,30");
    }

    @Test
    void aFileThatLeavesOrReturnsChangesNothing() {
        box.deploy(landing);
        archive("a.csv", "b.csv");
        assertThat(box.deploy(landing).action(SALES)).isEqualTo(Action.UNCHANGED);
        save("a.csv", "1,10", "2,20");
        box.deploy(landing);
        assertThat(box.edk.history()).hasSize(1);
        // As another program saves it, and then with a further row.
        box.write("in/b.csv", "amt;id\r\n30;3\r\n");
        box.deploy(landing);
        save("a.csv", "1,10", "2,20", "4,40");
        box.deploy(landing);
        assertThat(box.rows(SALES)).containsExactly("1,10", "2,20", "4,40", "3,30");
    }

    @AlwaysMerging
    @Test
    void itMayStartEmptyAndBecomeSo() {
        var copy = from("Copy", landing.rejectBadRows(0.5).outputStream()).filter(f -> f.amt.greaterThan(0));
        archive("a.csv", "b.csv");
        box.deploy(copy);
        assertThat(List.of(box.rows(SALES), box.rows("Rejected.Sales"), box.rows("Copy")))
                .allMatch(List::isEmpty);
        save("a.csv", "1,10");
        box.deploy(copy);
        assertThat(box.rows("Copy")).containsExactly("1,10");
        archive("a.csv");
        discarding(copy, SALES + ":a.csv");
        assertThat(box.rows("Copy")).isEmpty();
        box.edk.rollback(OptionalLong.empty(), options());
        try (Snapshot empty = box.edk.snapshot(1);
                Snapshot now = box.edk.snapshot()) {
            assertThat(empty.diff(now, DiffOptions.defaults()).stream(SALES)
                            .rows()
                            .orElseThrow()
                            .added())
                    .isOne();
            assertThat(now.changes(SALES, SaleFields.TYPE, empty)).hasSize(1);
        }
    }

    @Test
    void aFileThatLosesRowsOrComesUnderAnotherNameNeedsADecision() {
        box.deploy(landing);
        save("a.csv", "1,10", "2,21");
        assertThat(box.failure(landing).render("error"))
                .contains("WOULD_DISCARD", "in/a.csv", "1 row", "\"Source.Sales:a.csv\"");
        discarding(landing, SALES + ":a.csv");
        archive("b.csv");
        box.write("in/c.csv", "amt;id\r\n30;3\r\n");
        assertThat(box.failure(landing).render("error")).contains("in/c.csv", "in/b.csv", "countCopies");
        discarding(landing, SALES + ":b.csv");
        assertThat(box.rows(SALES)).containsExactly("1,10", "2,21", "3,30");

        assertThat(problem(() -> discarding(landing, SALES + ":c.csv")).message())
                .contains("still in the folder");
        assertThat(problem(() -> discarding(landing, SALES + ":z.csv")).code()).isEqualTo(Code.INVALID_USAGE);
        archive("c.csv");
        save("d.csv", "3,30");
        box.deploy(landing.countCopies());
        assertThat(box.rows(SALES)).containsExactly("1,10", "2,21", "3,30", "3,30");
        archive("d.csv");
        discarding(landing, SALES + ":[cd].csv");
        assertThat(box.rows(SALES)).containsExactly("1,10", "2,21");
    }

    @Test
    void aPlainFolderWarnsOnceAndCanStillBecomeALandingFolder() {
        box.deploy(plain);
        archive("a.csv");
        assertThat(box.edk.plan(Template.of(plain), box.root, options()).at(Level.WARNING))
                .singleElement()
                .satisfies(warning -> assertThat(warning.message()).contains("in/a.csv", "2 rows"));
        assertThat(problem(() -> box.edk.deploy(
                                Template.of(plain), box.root, options().withFailOnWarning(true)))
                        .code())
                .isEqualTo(Code.FILE_GONE);
        assertThat(box.deploy(landing).at(Level.WARNING)).isEmpty();
        assertThat(box.rows(SALES)).hasSize(3);

        assertThat(box.failure(plain).message()).contains("without keepRemoved()", "2 rows");
        assertThat(box.failure(new SourceBuilder("Other").value(1L)).message()).contains("removes it");
        save("a.csv", "1,10", "2,20");
        box.deploy(plain);
        archive("b.csv");
        assertThat(box.deploy(plain).at(Level.WARNING)).hasSize(1);
        assertThat(box.edk.tasks()).isEmpty();
        assertThat(box.deploy(plain).at(Level.WARNING)).isEmpty();
    }

    @Test
    void archivedRowsTakeANewTypeKeyAndName() {
        box.deploy(landing);
        archive("a.csv");
        box.deploy(from("Copy", landing.keyBy(f -> f.id.times(-1)).outputStream()));
        assertThat(box.rows("Copy")).containsExactly("-3,3,30", "-2,2,20", "-1,1,10");
        assertThat(box.failure(landing.keyBy(f -> f.id.quotient(3))).code()).isEqualTo(Code.DUPLICATE_KEY);

        var later = new SourceBuilder("Takings")
                .formerly("Sales")
                .files(LaterFields.TYPE, "in", "*.csv")
                .keepRemoved()
                .outputStream();
        box.write("in/c.csv", "id,amount,note\n4,0.5,new\n");
        box.deploy(from("P", later).select(f -> Row.of(FileOf(f), f.amount, f.note)));
        assertThat(box.rows("P")).containsExactly("a.csv,10.0,", "a.csv,20.0,", "b.csv,30.0,", "c.csv,0.5,new");

        var bare = new SourceBuilder("Takings")
                .files(BareFields.TYPE, "in", "*.csv")
                .keepRemoved();
        assertThat(box.failure(bare).message()).contains("\"amount\", which has 2 values");
        discarding(bare, "Source.Takings:amount");
        assertThat(box.rows("Source.Takings")).containsExactly("1", "2", "3", "4");
    }

    @Test
    void aPlainFolderBringsItsRowsThroughAChangeOfTypeToo() {
        box.write("in/c.csv", "id,amt,note\n4,40,unread\n");
        box.deploy(plain);
        archive("a.csv");
        box.write("in/c.csv", "id,amt,note\n4,40,unread\n5,50,new\n");
        box.deploy(new SourceBuilder("Sales")
                .files(LaterFields.TYPE, "in", "*.csv")
                .keepRemoved());
        assertThat(box.rows(SALES)).containsExactly("1,10.0,", "2,20.0,", "3,30.0,", "4,40.0,unread", "5,50.0,new");
        Template lossy = Template.of(
                new SourceBuilder("Sales").files(BareFields.TYPE, "in", "*.csv").keepRemoved());
        assertThat(problem(() -> box.edk.deploy(lossy, box.root, options().withKeepGoing(true)))
                        .code())
                .isEqualTo(Code.WOULD_DISCARD);
        assertThat(box.edk.history()).hasSize(2);
    }

    @Test
    void damageToOneFileNeitherOpensTheGuardNorHidesWhatIsReadAgain() throws IOException {
        var later = from(
                "P",
                new SourceBuilder("Sales")
                        .files(LaterFields.TYPE, "in", "*.csv")
                        .keepRemoved()
                        .outputStream());
        box.deploy(landing);
        Path noted = box.write("in/c.csv", "id,amt,note\n4,40,unread\n");
        box.deploy(landing);
        archive("c.csv");
        box.deploy(later);
        save("d.csv", "5,50");
        box.deploy(later);
        archive("d.csv");
        box.lose(box.stored(SALES).segments().stream()
                .filter(segment -> segment.origin().equals("c.csv"))
                .findFirst()
                .orElseThrow()
                .files()
                .get(0));
        assertThat(problem(() -> box.edk.rollback(OptionalLong.of(1), options()))
                        .message())
                .contains("drops 1 row");
        Files.writeString(noted, "id,amt,note\n4,40,unread\n");
        box.deploy(later);
        assertThat(box.rows("P")).contains("4,40.0,unread", "5,50.0,");
    }

    @Test
    void aFileThatReturnsAfterANewColumnIsReadAgainOnce() {
        var later = from(
                "P",
                new SourceBuilder("Sales")
                        .files(LaterFields.TYPE, "in", "*.csv")
                        .keepRemoved()
                        .outputStream());
        box.write("in/c.csv", "id,amt,note\n4,40,unread\n");
        box.deploy(landing);
        archive("a.csv", "c.csv");
        box.deploy(later);
        box.write("in/c.csv", "id,amt,note\n4,40,unread\n");
        assertThat(box.deploy(later).at(Level.WARNING)).isEmpty();
        assertThat(box.rows("P")).containsExactly("1,10.0,", "2,20.0,", "3,30.0,", "4,40.0,unread");
        assertThat(box.deploy(later).action(SALES)).isEqualTo(Action.UNCHANGED);
    }

    @Test
    void rejectedRowsStayAndGoWithTheirFile() {
        save("c.csv", "4,40", "5,x");
        box.deploy(landing.rejectBadRows(0.5));
        archive("c.csv");
        save("d.csv", "6,60", "7,y");
        box.deploy(landing.rejectBadRows(0.5));
        assertThat(box.rows("Rejected.Sales")).hasSize(2);
        discarding(landing.rejectBadRows(0.5), SALES + ":c.csv");
        assertThat(box.rows("Rejected.Sales")).singleElement().asString().contains("7,y");
        assertThat(box.rows(SALES)).hasSize(4);
    }

    @Test
    void aRollbackDropsOnlyWhatCanBeReadAgain() {
        box.deploy(landing);
        save("c.csv", "4,40");
        box.deploy(landing);
        assertThat(box.edk.rollback(OptionalLong.of(1), options()).at(Level.WARNING))
                .singleElement()
                .asString()
                .contains("c.csv");
        box.deploy(landing);
        archive("c.csv");
        assertThat(problem(() -> box.edk.rollback(OptionalLong.of(1), options()))
                        .message())
                .contains(SALES, "drops 1 row");
        box.edk.rollback(OptionalLong.of(1), options().withDiscard(SALES));
        assertThat(box.rows(SALES)).hasSize(3);
    }

    @Test
    void damageIsMendedFromTheFileOrElseNamed() throws IOException {
        box.deploy(landing);
        archive("a.csv");
        box.lose(box.stored(SALES).files().get(0));
        assertThat(box.failure(landing).render("error")).contains("DAMAGED_DATA", "a.csv", "put those files back");
        save("a.csv", "1,10", "2,20");
        box.deploy(landing);
        assertThat(box.rows(SALES)).containsExactly("1,10", "2,20", "3,30");
    }

    @AlwaysMerging
    @Test
    @Tag("disk")
    void archivedFilesArePackedAndAMergeReadsNoneOfThem() throws IOException {
        var total = from("Total", landing.outputStream()).aggregate(f -> Sum(f.amt));
        List<String> expected = new ArrayList<>(List.of("a.csv,0", "a.csv,1", "b.csv,0"));
        for (int night = 1; night <= 3; night++) {
            for (int i = night * 100; i < night * 100 + 18; i++) {
                save("n" + i + ".csv", i + ",1", -i + ",2");
                expected.addAll(List.of("n" + i + ".csv,0", "n" + i + ".csv,1"));
            }
            assertThat(box.deploy(total).action("Pipeline.Total")).isEqualTo(night == 1 ? Action.BUILT : Action.MERGED);
            archive(box.root.resolve("in").toFile().list());
        }
        save("z.csv", "9,1000");
        box.deploy(total);
        assertThat(box.stored(SALES).files()).hasSize(2);

        // A deploy that read the pack would find it damaged.
        Path pack = box.path(box.stored(SALES).files().get(1));
        byte[] sound = Files.readAllBytes(pack);
        FileTime written = Files.getLastModifiedTime(pack);
        Files.setLastModifiedTime(Files.write(pack, new byte[sound.length]), FileTime.fromMillis(0));
        save("zz.csv", "10,2000");
        box.deploy(total);
        Files.setLastModifiedTime(Files.write(pack, sound), written);
        assertThat(box.values("Total")).containsExactly(60L + 3 * 18 * 3 + 3000);

        discarding(
                from("Keys", landing.outputStream())
                        .select(f -> Row.of(FileOf(f), Key(f, Row.class).column("row", Types.INTEGER))),
                SALES + ":n205.csv");
        expected.removeIf(key -> key.startsWith("n205"));
        expected.addAll(List.of("z.csv,0", "zz.csv,0"));
        assertThat(box.rows("Keys")).isEqualTo(expected);
    }
}
