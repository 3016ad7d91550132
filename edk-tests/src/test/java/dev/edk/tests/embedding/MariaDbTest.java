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
import java.util.function.Function;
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

    @Test
    void whatItReplacesFailsTheDeploy() {
        assertDoesNotReadBack("timestamp NOT NULL", Expressions.Null(Types.DATE_TIME), "null does not fit");
        assertDoesNotReadBack("enum('one', 'two')", Expressions.Const("2"), "\"2\"", "\"two\"");
        assertDoesNotReadBack("char(3)", Expressions.Const("a "), "\"a \"", "\"a\"");
    }

    @Test
    void aResultThatItCutsShortOrChangesFailsTheDeploy() {
        String days =
                "WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < 3650) SELECT id, '' AS label FROM n";
        Diagnostic cut = box.failure(new SourceBuilder("Rows").query(ItemFields.TYPE, database, days));
        assertThat(cut.message()).contains("incomplete", "max_recursive_iterations");
        Jdbc advised = Server.login(server.url() + cut.help().replaceAll(".*?(\\?\\S+).*", "$1"));
        box.deploy(new SourceBuilder("Rows").query(ItemFields.TYPE, advised, days));
        assertThat(box.rows("Source.Rows")).hasSize(3650);

        assertThat(box.failure(new SourceBuilder("Rows")
                                .query(ItemFields.TYPE, database, "SELECT CAST('12abc' AS SIGNED) AS id, '?' AS label"))
                        .message())
                .contains("12abc");
        Jdbc limited = Server.login(server.url() + "?sessionVariables=sql_select_limit=1");
        box.deploy(new SourceBuilder("Rows")
                .query(ItemFields.TYPE, limited, "SELECT seq AS id, '?' AS label FROM seq_1_to_3; "));
        assertThat(box.rows("Source.Rows")).hasSize(3);
    }

    @Schema
    record Dated(@Nullable LocalDate since, @Nullable Instant seen) {}

    @Test
    void aFloatHasAllItsDigitsAndADateThatIsNoneIsABadValue() {
        server.sql(
                "SET sql_mode = ''",
                "CREATE TABLE loose (id int, score float, since date, seen datetime)",
                "INSERT INTO loose VALUES (1, 1234567, NULL, NULL), (2, 0, '0000-00-00', NULL), (3, 0, NULL, '0000-00-00 00:00:00'),"
                        + " (4, 0, '2024-02-00', NULL), (5, 0, NULL, '2024-00-10 10:00:00')");
        assertThat(query(ScoreFields.TYPE, "SELECT score FROM loose WHERE id = 1"))
                .containsExactly(new Score(1234567.0));
        assertThat(query(DatedFields.TYPE, "SELECT * FROM loose WHERE id = 1")).containsExactly(new Dated(null, null));
        for (int id = 2; id <= 5; id++) {
            Diagnostic bad = box.failure(new SourceBuilder("Rows")
                    .query(DatedFields.TYPE, database, "SELECT * FROM loose WHERE id = " + id));
            assertThat(bad.code()).as(bad.toString()).isEqualTo(Code.BAD_VALUE);
            assertThat(bad.message()).contains(id % 2 == 0 ? "since" : "seen");
        }
    }

    /** The driver looks for keys in one way on loopback, and in the other elsewhere. */
    @Test
    void aTableThatItsUserCannotSeeIsNeverChanged() {
        server.sql(
                "CREATE USER narrow@'127.0.0.1' IDENTIFIED BY '" + Server.PASSWORD + "'",
                "CREATE TABLE owners (id bigint PRIMARY KEY, label text)",
                "GRANT SELECT, INSERT, DELETE ON shop.owners TO narrow@'127.0.0.1'",
                "INSERT INTO owners VALUES (1, 'a')",
                "CREATE DATABASE unseen",
                "CREATE TABLE unseen.pets (id bigint, FOREIGN KEY (id) REFERENCES shop.owners (id) ON DELETE CASCADE)",
                "CREATE TABLE unseen.cars (id bigint, FOREIGN KEY (id) REFERENCES shop.owners (id))",
                "INSERT INTO unseen.pets VALUES (1)");
        Function<String, TemplatePart> sink = way -> new SinkBuilder("Out")
                .table(Server.login(server.url() + "?metaExportedKeys=" + way).user("narrow"), "owners")
                .from(items("Items", 1, way.length()));
        for (String way : List.of("auto", "UseInformationSchema")) {
            overwrite(sink.apply(way));
            assertThat(rows("owners")).hasSize(2);
            assertThat(rows("unseen.pets")).containsExactly("1");
        }

        server.sql("INSERT INTO unseen.cars VALUES (1)");
        assertThat(refusal(sink.apply("auto")).message()).contains("foreign key");
        server.sql(
                "DELETE FROM unseen.cars",
                "CREATE TRIGGER shop.stray AFTER INSERT ON shop.owners FOR EACH ROW DELETE FROM unseen.pets");
        assertThat(refusal(sink.apply("auto")).message()).contains("trigger");
        assertThat(rows("unseen.pets")).containsExactly("1");
    }

    @Schema
    record Spelt(String v) {}

    /** Sources use prepared statements, whose replies are binary. */
    @Test
    void everyTypeReadsAsItWasWritten() {
        for (String each : List.of(
                "tinyint unsigned|255",
                "smallint unsigned|65535",
                "mediumint|-8388608",
                "mediumint unsigned|16777215",
                "int unsigned|4294967295",
                "bigint unsigned|18446744073709551615",
                "decimal(30, 10)|-12345678901234567890.0123456789",
                "double|0.30000000000000004",
                "float|0.1",
                "year|1901",
                "time|-838:59:59",
                "time(6)|00:00:00.000001",
                "time|00:00:00",
                "date|0001-01-01",
                "set('a', 'b')|a,b",
                "inet6|::1",
                "json|[1]")) {
            String[] parts = each.split("\\|", -1);
            server.sql(
                    "DROP TABLE IF EXISTS one_type",
                    "CREATE TABLE one_type (v " + parts[0] + ")",
                    "INSERT INTO one_type VALUES ('" + parts[1] + "')");
            assertThat(query(SpeltFields.TYPE, "SELECT * FROM one_type"))
                    .as(each)
                    .containsExactly(new Spelt(parts[1]));
        }
    }
}
