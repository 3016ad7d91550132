package dev.edk.tests.embedding;

import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.*;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** A server at +09:00 without strict mode, which commits on DDL. */
class MariaDbTest extends SourceCases {
    @Schema
    record Score(@Nullable Double score) {}

    @Override
    Server start(Path folder) throws IOException {
        return Server.mariaDb(folder);
    }

    @Test
    void aTimestampIsReadInUtc() {
        server.sql(
                "SET time_zone = '+09:00'",
                "CREATE TABLE stamps (seen timestamp)",
                "INSERT INTO stamps VALUES ('2024-01-02 05:00:00')");
        assertThat(query(MomentFields.TYPE, "SELECT * FROM stamps"))
                .containsExactly(new Moment(Instant.parse("2024-01-01T20:00:00Z")));
        assertThat(query(DayFields.TYPE, "SELECT date(seen) AS since FROM stamps"))
                .containsExactly(new Day(LocalDate.of(2024, 1, 1)));
    }

    @Test
    void aFloatThatItCannotHoldFailsTheDeploy() {
        for (double odd : new double[] {Double.NaN, Double.POSITIVE_INFINITY}) {
            for (List<Score> scores : List.of(List.of(new Score(odd)), List.of(new Score(1.0), new Score(odd)))) {
                assertThat(box.failure(sink("scores", source("S", ScoreFields.TYPE, scores)))
                                .code())
                        .isEqualTo(Code.DATABASE_FAILURE);
            }
        }
    }

    @Test
    void aChangeOfColumnsIsRefusedWithAFixThatWorks() {
        box.deploy(sink("grown", 1));
        var wider = from("Wider", items("Base", 2)).select(f -> new ItemFields(f) {
            IntegerExpr twice = f.id.times(2);
        });
        Diagnostic refused = box.failure(sink("grown", wider.outputStream()));
        assertThat(rows("grown")).containsExactly("1,n1");
        server.sql("ALTER TABLE grown ADD " + refused.help().replaceAll("Add the column (.*?), and deploy.*", "$1"));
        overwrite(sink("grown", wider.outputStream()));
        assertThat(rows("grown")).containsExactly("2,n2,4");
    }

    @Test
    void whatCannotBeUndoneOrReachesOtherTablesIsRefused() {
        server.sql(
                "CREATE TABLE plain (id bigint, label text) ENGINE = MyISAM",
                "INSERT INTO plain VALUES (1, 'a')",
                "CREATE TABLE wired (id bigint, label text)",
                "CREATE TRIGGER wipe AFTER INSERT ON wired FOR EACH ROW DELETE FROM plain",
                "CREATE TABLE far_parent (id bigint PRIMARY KEY, label text)",
                "CREATE DATABASE other",
                "CREATE TABLE other.far (id bigint, CONSTRAINT from_afar FOREIGN KEY (id) REFERENCES shop.far_parent (id) ON DELETE CASCADE)");
        assertThat(refusal(sink("plain", 2)).message()).contains("MyISAM");
        assertThat(refusal(sink("wired", 2)).message()).contains("\"wipe\"");
        assertThat(refusal(sink("far_parent", 2)).message()).contains("\"from_afar\"", "other.far");
        assertThat(box.failure(new SourceBuilder("Rows")
                                .query(ItemFields.TYPE, database, "DELETE FROM plain RETURNING id, label"))
                        .message())
                .contains("READ ONLY");
        assertThat(rows("plain")).containsExactly("1,a");
    }

    @Test
    void aLostConnectionChangesNothing() {
        box.deploy(sink("survivor", 1));
        server.sql("CREATE FUNCTION quit() RETURNS text BEGIN KILL CONNECTION_ID(); RETURN ''; END");
        assertThat(box.failure(new SourceBuilder("Rows")
                                .query(ItemFields.TYPE, database, "SELECT 1 AS id, quit() AS label"))
                        .toString())
                .contains(server.url(), "was lost");
        assertThat(box.edk.history()).hasSize(1);
    }

    @Test
    void aSmallIntegerIsNoBoolean() {
        server.sql("CREATE TABLE small (id tinyint(1), label year)", "INSERT INTO small VALUES (5, 2024)");
        assertThat(query(ItemFields.TYPE, "SELECT * FROM small")).containsExactly(new Item(5, "2024"));
    }
}
