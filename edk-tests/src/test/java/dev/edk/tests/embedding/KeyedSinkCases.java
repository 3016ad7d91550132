package dev.edk.tests.embedding;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Expressions.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.edk.deploy.*;
import dev.edk.deploy.Batch;
import dev.edk.diagnostic.Code;
import dev.edk.dsl.*;
import dev.edk.dsl.CollectionStream;
import dev.edk.dsl.DateExpr;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Jdbc;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SinkBuilder;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.StringExpr;
import dev.edk.dsl.TemplatePart;
import dev.edk.tests.Sandbox;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.*;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds on every database of a sink whose stream has a key, and of the program's own connections. */
abstract class KeyedSinkCases extends DatabaseCases {
    private static final String DUES = "Writeable.Dues";

    @Schema
    record Due(
            @Nullable String tenant,
            LocalDate since,
            @Nullable Long cents) {}

    private static final LocalDate DAY = LocalDate.of(2024, 2, 29);

    private static CollectionStream<DueFields> dues() {
        return new SourceBuilder("Dues")
                .feed(DueFields.TYPE)
                .keyBy(f -> new Row() {
                    StringExpr tenant = f.tenant;
                    DateExpr since = f.since;
                })
                .outputStream();
    }

    private static Batch owing(String tenant, long cents) {
        return Batch.of().upsert(DUES, DueFields.TYPE, List.of(new Due(tenant, DAY, cents)));
    }

    /** Publishes a and b, and gives the table a column of the application's, with a 1 for each. */
    private void share(String table, TemplatePart sink) {
        box.deploy(sink);
        box.edk.write(owing("a", 1).upsert(DUES, DueFields.TYPE, List.of(new Due("b", DAY, 2L))));
        server.sql("ALTER TABLE " + table + " ADD COLUMN paid integer", "UPDATE " + table + " SET paid = 1");
    }

    private List<String> paid(String table) {
        return server.sql("SELECT tenant, cents, paid FROM " + table);
    }

    /** A stored stream gives its change, and a view is compared with the table. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void randomBatchesLeaveTheStreamsRowsAndTheApplicationsColumn(boolean view) {
        String table = "random_" + view;
        TemplatePart sink = sink(table, view ? dues().filter(f -> Const(true)) : dues());
        share(table, sink);
        Map<String, String> model = new HashMap<>(Map.of("a", "1,1", "b", "2,1"));
        Random random = new Random(3);
        for (int round = 0; round < 8; round++) {
            String tenant = maybe(random, pick(random, List.of("a", "A", "a ", "b", "", "o'é")));
            String gone = pick(random, List.of("b", "A", "other"));
            Long cents = maybe(random, (long) round);
            model.put(tenant, cents + (model.getOrDefault(tenant, "").endsWith(",1") ? ",1" : ",null"));
            model.remove(gone);
            box.edk.write(Batch.of()
                    .upsert(DUES, DueFields.TYPE, List.of(new Due(tenant, DAY, cents)))
                    .remove(DUES, List.of(List.of(gone, DAY))));
            assertThat(paid(table))
                    .containsExactlyInAnyOrderElementsOf(model.entrySet().stream()
                            .map(row -> row.getKey() + "," + row.getValue())
                            .toList());
        }
        // Another stream is compared with the whole table, whose state must be the one that the changes have added up
        // to.
        box.deploy(sink(table, from("Same", dues()).outputStream()));
        assertThat(paid(table)).hasSameSizeAs(model.keySet());
    }

    @Test
    void onlyTouchedRowsAreCheckedAndOverwriteKeepsOtherColumns() {
        TemplatePart sink = sink("touched", dues());
        share("touched", sink);
        server.sql(
                "UPDATE touched SET cents = 99 WHERE tenant = 'b'",
                "INSERT INTO touched SELECT 'c', since, 5, 0 FROM touched WHERE tenant = 'a'");
        box.edk.write(owing("a", 3));
        assertThat(problem(() -> box.edk.write(owing("b", 4))).message()).contains("\"b\"", "edited or deleted");
        assertThat(problem(() -> box.edk.write(owing("c", 4))).message()).contains("\"c\"", "inserted by someone else");
        assertThat(paid("touched")).containsExactlyInAnyOrder("a,3,1", "b,99,1", "c,5,0");
        overwrite(sink);
        assertThat(paid("touched")).containsExactlyInAnyOrder("a,3,1", "b,2,1");
        server.sql("DELETE FROM touched");
        assertThat(problem(() -> box.edk.write(owing("d", 1))).code()).isEqualTo(Code.FILE_EXISTS);
    }

    @Test
    void aRollbackAndANewWorkspaceKeepOtherColumnsToo() {
        TemplatePart sink = sink("adopted", dues());
        share("adopted", sink);
        box.edk.write(owing("a", 7));
        box.edk.rollback(OptionalLong.empty(), options().withDiscard(DUES));
        assertThat(paid("adopted")).containsExactlyInAnyOrder("a,1,1", "b,2,1");
        server.sql("INSERT INTO adopted SELECT * FROM adopted WHERE tenant = 'b'");
        box = new Sandbox(box.root.resolve("other"), Server.settings());
        var rows = from("Rows", source("Given", DueFields.TYPE, List.of(new Due("a", DAY, 5L), new Due("b", DAY, 2L))))
                .keyBy(f -> f.tenant);
        overwrite(sink("adopted", rows.outputStream()));
        assertThat(paid("adopted")).containsExactlyInAnyOrder("a,5,1", "b,2,null");
    }

    @Test
    void aStreamWithoutAKeyNeverWipesOtherColumns() {
        box.deploy(sink("keyless", 1));
        server.sql("ALTER TABLE keyless ADD COLUMN paid integer", "UPDATE keyless SET paid = 1");
        assertThat(refusal(sink("keyless", 2)).toString()).contains("\"paid\"", "keyBy");
        overwrite(sink(
                "keyless",
                from("Keyed", items("keyless", 1, 2)).keyBy(f -> f.id).outputStream()));
        assertThat(rows("keyless")).containsExactly("1,n1,1", "2,n2,null");
    }

    @Test
    void aNewColumnOfTheStreamKeepsThoseOfTheApplication() {
        assumeTrue(server.url().matches("jdbc:(postgresql|sqlite):.*"), "The others cannot undo an ALTER");
        share("grown", sink("grown", dues()));
        box.deploy(sink(
                "grown",
                from("More", dues())
                        .select(f -> new DueFields(f) {
                            IntegerExpr twice = f.cents.times(2);
                        })
                        .outputStream()));
        box.edk.write(owing("a", 4));
        assertThat(server.sql("SELECT tenant, twice, paid FROM grown")).containsExactlyInAnyOrder("a,8,1", "b,4,1");
    }

    @Test
    void aChangedValueThatDoesNotReadBackFailsTheBatch() {
        server.sql("CREATE TABLE digits (id bigint PRIMARY KEY, label integer)");
        overwrite(sink(
                "digits",
                new SourceBuilder("Items")
                        .feed(ItemFields.TYPE)
                        .keyBy(f -> f.id)
                        .outputStream()));
        Function<String, Runnable> writing = label ->
                () -> box.edk.write(Batch.of().upsert("Writeable.Items", ItemFields.TYPE, List.of(new Item(1, label))));
        writing.apply("7").run();
        assertThat(problem(writing.apply("008")).message()).contains("\"008\" does not fit column \"label\"");
        assertThat(rows("digits")).containsExactly("1,7");
    }

    @Test
    void aParentsRowGoesAfterItsChildHasMovedOn() {
        server.sql(
                "CREATE TABLE teams (id bigint PRIMARY KEY, label text)",
                "CREATE TABLE players (label varchar(9) PRIMARY KEY, id bigint, paid integer, FOREIGN KEY (id) REFERENCES teams (id) ON DELETE CASCADE)");
        overwrite(
                sink(
                        "teams",
                        new SourceBuilder("Teams")
                                .feed(ItemFields.TYPE)
                                .keyBy(f -> f.id)
                                .outputStream()),
                sink(
                        "players",
                        new SourceBuilder("Players")
                                .feed(ItemFields.TYPE)
                                .keyBy(f -> f.label)
                                .outputStream()));
        LongFunction<Batch> moved = id -> Batch.of()
                .upsert("Writeable.Teams", ItemFields.TYPE, List.of(new Item(id, "t")))
                .remove("Writeable.Teams", List.of(id - 1));
        box.edk.write(moved.apply(1).upsert("Writeable.Players", ItemFields.TYPE, List.of(new Item(1, "p"))));
        server.sql("UPDATE players SET paid = 1");
        box.edk.write(moved.apply(2).upsert("Writeable.Players", ItemFields.TYPE, List.of(new Item(2, "p"))));
        assertThat(problem(() -> box.edk.write(moved.apply(3))).code()).isEqualTo(Code.CONSTRAINT_VIOLATED);
        assertThat(rows("players")).containsExactly("p,2,1");
        assertThat(rows("teams")).containsExactly("2,t");
    }

    @Test
    void aKeyTooLongForAnIndexIsStillWritten() {
        String key = new BigInteger(40_000, new Random(1)).toString(36);
        box.deploy(sink(
                "lengthy",
                from("Rows", source("Given", ItemFields.TYPE, List.of(new Item(1, key))))
                        .keyBy(f -> f.label)
                        .outputStream()));
        assertThat(rows("lengthy")).containsExactly("1," + key);
    }

    /** As a pool of one connection, which resets nothing. */
    private static DataSource lending(Connection connection) {
        ClassLoader loader = KeyedSinkCases.class.getClassLoader();
        Object lent = Proxy.newProxyInstance(loader, new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
            try {
                return method.getName().equals("close") ? null : method.invoke(connection, arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        });
        return (DataSource)
                Proxy.newProxyInstance(loader, new Class<?>[] {DataSource.class}, (proxy, method, arguments) -> lent);
    }

    private List<Object> settingsOf(Connection connection) throws SQLException {
        String query = Map.of(
                        "postgresql",
                        "SELECT current_setting('TimeZone') || current_setting('lock_timeout')",
                        "mariadb",
                        "SELECT concat(@@time_zone, @@sql_mode, @@lock_wait_timeout, @@tx_read_only, @@sql_notes)",
                        "h2",
                        "SELECT EXTRACT(TIMEZONE_MINUTE FROM CURRENT_TIMESTAMP) || LOCK_TIMEOUT()",
                        "sqlite",
                        "SELECT query_only || foreign_keys || timeout FROM pragma_query_only, pragma_foreign_keys, pragma_busy_timeout")
                .get(server.url().split(":", -1)[1]);
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            result.next();
            return List.of(
                    result.getString(1),
                    connection.getAutoCommit(),
                    connection.isReadOnly(),
                    connection.getTransactionIsolation());
        }
    }

    @Test
    void theProgramsConnectionIsGivenBackAsItWas() throws SQLException {
        try (Connection connection = server.connect();
                Statement own = connection.createStatement()) {
            own.execute("CREATE TABLE borrowed_from (id bigint, label text)");
            List<Object> before = settingsOf(connection);
            Jdbc named = Jdbc.named("app");
            var read = new SourceBuilder("Read")
                    .query(ItemFields.TYPE, named, "SELECT * FROM borrowed_from")
                    .outputStream();
            TemplatePart sink = new SinkBuilder("Out")
                    .table(named, "borrowed_to")
                    .from(from("Keyed", read).keyBy(f -> f.id).outputStream());
            assertThat(box.failure(sink).help()).contains("Settings.withDataSource(\"app\"");
            box = new Sandbox(box.root, Server.settings().withDataSource("app", lending(connection)));
            for (int id = 1; id <= 3; id++) {
                own.execute("INSERT INTO borrowed_from VALUES (" + id + ", 'x')");
                box.deploy(sink);
                assertThat(settingsOf(connection)).isEqualTo(before);
            }
            assertThat(rows("borrowed_to")).containsExactly("1,x", "2,x", "3,x");
        }
    }

    private static CollectionStream<ItemFields> itemsById() {
        return new SourceBuilder("Items").feed(ItemFields.TYPE).keyBy(f -> f.id).outputStream();
    }

    private void upsert(Item... items) {
        box.edk.write(Batch.of().upsert("Writeable.Items", ItemFields.TYPE, List.of(items)));
    }

    @Test
    void anEmptyTableIsTakenOverAndItsUniqueValuesCanBeSwapped() {
        server.sql("CREATE TABLE ranked (id bigint PRIMARY KEY, label varchar(9) UNIQUE)");
        box.deploy(sink("ranked", itemsById()));
        upsert(new Item(1, "first"), new Item(2, "second"));
        upsert(new Item(1, "second"), new Item(2, "first"));
        assertThat(problem(() -> upsert(new Item(3, "first"))).code()).isEqualTo(Code.CONSTRAINT_VIOLATED);
        upsert(new Item(3, "third"));
        assertThat(rows("ranked")).containsExactly("1,second", "2,first", "3,third");
        // Replacing all rows is no way out where that would lose the row or the values of someone else.
        server.sql("INSERT INTO ranked VALUES (9, 'theirs')");
        assertThat(problem(() -> upsert(new Item(1, "first"), new Item(2, "second")))
                        .code())
                .isEqualTo(Code.CONSTRAINT_VIOLATED);
        server.sql(
                "DELETE FROM ranked WHERE id = 9",
                "ALTER TABLE ranked ADD COLUMN paid integer",
                "UPDATE ranked SET paid = 1");
        assertThat(problem(() -> upsert(new Item(1, "first"), new Item(2, "second")))
                        .code())
                .isEqualTo(Code.CONSTRAINT_VIOLATED);
        assertThat(rows("ranked")).containsExactly("1,second,1", "2,first,1", "3,third,1");
    }

    @Test
    void anUpdateIsNeverFollowedIntoAnotherTable() {
        server.sql(
                "CREATE TABLE followed (id bigint PRIMARY KEY, label varchar(9) UNIQUE)",
                "CREATE TABLE follower (label varchar(9), FOREIGN KEY (label) REFERENCES followed (label) ON UPDATE CASCADE)");
        box.deploy(sink("followed", itemsById()));
        upsert(new Item(1, "a"), new Item(2, "b"));
        server.sql("INSERT INTO follower VALUES ('a')");
        upsert(new Item(2, "c"));
        assertThat(problem(() -> upsert(new Item(1, "d"))).message()).contains("ON UPDATE");
        assertThat(rows("followed")).containsExactly("1,a", "2,c");
        assertThat(rows("follower")).containsExactly("a");
    }

    @Schema
    record Worker(long id, @Nullable Long boss) {}

    @ParameterizedTest
    @ValueSource(strings = {"CASCADE", "SET NULL"})
    void aTableThatRefersToItselfLosesOnlyTheRowsThatLeft(String rule) {
        String table = "staff" + rule.length();
        server.sql(
                "CREATE TABLE %s (id bigint PRIMARY KEY, boss bigint, paid integer DEFAULT 1, FOREIGN KEY (boss) REFERENCES %s (id) ON DELETE %s)"
                        .formatted(table, table, rule));
        var staff = new SourceBuilder("Staff")
                .feed(WorkerFields.TYPE)
                .keyBy(f -> f.id)
                .outputStream();
        box.deploy(sink(table, staff));
        // Row 0 is the boss of all others but the last, whose boss is in a later chunk of a deletion.
        box.edk.write(Batch.of()
                .append(
                        "Writeable.Staff",
                        WorkerFields.TYPE,
                        LongStream.rangeClosed(0, 151)
                                .mapToObj(id -> new Worker(id, id == 0 ? null : id == 151 ? (Long) 150L : (Long) 0L))
                                .toList()));
        Batch most = Batch.of()
                .remove(
                        "Writeable.Staff",
                        LongStream.rangeClosed(0, 150).boxed().toList());
        assertThat(problem(() -> box.edk.write(most)).message()).contains("still refer");
        assertThat(rows(table)).hasSize(152);
        box.edk.write(most.upsert("Writeable.Staff", WorkerFields.TYPE, List.of(new Worker(151, null))));
        box.deploy(sink(table, from("Same", staff).outputStream()));
        assertThat(rows(table)).containsExactly("151,null,1");
    }
}
