package dev.edk.internal.pass;

import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.internal.render.Outline;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Measure;
import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Operation.*;
import dev.edk.internal.tree.Origin;
import dev.edk.internal.tree.Over;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.Scalar;
import dev.edk.internal.tree.ScanInput;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each pass, on plans before and after. In a scalar here, [x] is a column and a leading ! says that it can fail. */
class PassesTest {
    private static Scalar scalar(String text) {
        return Scalar.of(text.replace("!", Scalar.CAN_FAIL).replaceAll("\\[(\\w+)]", Scalar.hole("$1")));
    }

    private static Field integer(String name) {
        return new Field(name, Type.INTEGER);
    }

    private static Relation scan(String stream, String key, String... others) {
        Map<Field, String> stored = new LinkedHashMap<>(Map.of(integer(key), key));
        Arrays.stream(others).forEach(column -> stored.put(integer(column), column));
        return Relation.of(new Scan(new ScanInput.Named(stream), stored, List.of(Set.of(key))), List.of(), Origin.NONE);
    }

    private static final Relation SALES = scan("Sales", "id", "shop", "qty", "note");
    private static final Relation SHOPS = scan("Shops", "code", "name");

    private static Project project(String name, String value) {
        return new Project(Map.of(integer(name), scalar(value)));
    }

    private static Relation join(Relation left, JoinType type, Relation right) {
        return Relation.of(
                new Join(type, List.of(new Match("shop", "code", false)), false), List.of(left, right), Origin.NONE);
    }

    private static Relation write(Relation rows, String... columns) {
        Map<Field, Scalar> values = new LinkedHashMap<>();
        Arrays.stream(columns).forEach(column -> values.put(integer(column), Scalar.column(column)));
        return rows.then(new Output(values));
    }

    private static Aggregate countBy(String key) {
        return new Aggregate(List.of(key), Map.of("n", Measure.count("*")));
    }

    /** From the root down the first inputs. */
    private static String plan(Relation root) {
        return Stream.iterate(root, Objects::nonNull, node -> node.inputs().isEmpty() ? null : node.input())
                .map(node -> node.operation().getClass().getSimpleName()
                        + (node.operation() instanceof Project || node.operation() instanceof Filter
                                ? node.operation().reads()
                                : ""))
                .collect(Collectors.joining(" < "));
    }

    @Test
    void pruningDropsColumnsOperationsAndJoinsThatGiveNothing() {
        Relation before = write(
                join(SALES.then(project("square", "![qty] * [qty]")), JoinType.LEFT, SHOPS)
                        .then(countBy("shop")),
                "shop",
                "n");
        assertThat(plan(before)).isEqualTo("Output < Aggregate < Join < Project[qty * qty] < Scan");
        assertThat(Outline.of(PruneColumns.apply(List.of(before)).get(0)))
                .containsExactly("write shop, n", "aggregate by shop", "scan Sales: shop");
    }

    @Test
    void pruningKeepsAJoinThatDropsOrRepeatsRows() {
        Relation repeating = scan("Stock", "serial", "code");
        assertThat(PruneColumns.apply(List.of(
                        write(join(SALES, JoinType.INNER, SHOPS), "id"),
                        write(join(SALES, JoinType.LEFT, repeating), "id"))))
                .extracting(PassesTest::plan)
                .containsOnly("Output < Join < Scan");
    }

    @Test
    void whatCanFailWaitsUntilItIsRead() {
        Relation before = write(
                join(
                        SALES.then(project("square", "![qty] * [qty]"))
                                .then(new Filter(scalar("![id] + 1 > 0")))
                                .then(new Filter(scalar("[qty] < 9"))),
                        JoinType.SEMI,
                        SHOPS),
                "square");
        assertThat(plan(before))
                .isEqualTo("Output < Join < Filter[qty < 9] < Filter[id + 1 > 0] < Project[qty * qty] < Scan");
        assertThat(plan(DeferFailures.apply(List.of(before)).get(0)))
                .isEqualTo("Output < Project[qty * qty] < Join < Filter[id + 1 > 0] < Filter[qty < 9] < Scan");
    }

    @Test
    void aFenceStandsBetweenWhatDropsRowsAndWhatCanFail() {
        Relation before = write(
                SALES.then(project("next", "![id] + 1"))
                        .then(new Filter(scalar("[qty] < 9")))
                        .then(project("square", "![qty] * [qty]")),
                "next",
                "square");
        assertThat(plan(FenceFailures.apply(List.of(before)).get(0)))
                .isEqualTo("Output < Project[qty * qty] < Store < Filter[qty < 9] < Project[id + 1] < Scan");
    }

    @Test
    void aCheckRunsWithinTheResultOnlyIfThatShowsItAllRows() {
        Relation looked = join(SALES, JoinType.LEFT, SHOPS)
                .then(new Guard(
                        OptionalInt.of(7), scalar("!assert([code])"), Optional.of(scalar("[code] IS NOT NULL"))));
        assertThat(PlaceChecks.within(write(looked.then(countBy("name")), "n"))).containsExactly(7);

        Relation filtered = write(looked.then(new Filter(scalar("[qty] < 9"))), "name");
        assertThat(PlaceChecks.within(filtered)).isEmpty();
        assertThat(plan(PlaceChecks.apply(List.of(filtered), Set.of()).get(0)))
                .isEqualTo("Output < Filter[qty < 9] < Filter[code IS NOT NULL] < Join < Scan");
    }

    @Test
    void onlyExpensiveWorkWithTwoReadersIsStored() {
        Relation cheap = SALES.then(new Filter(scalar("[qty] < 9")));
        Relation expensive = cheap.then(countBy("shop"));
        assertThat(ChooseStores.apply(List.of(write(cheap, "id"), write(expensive, "n"), write(expensive, "shop"))))
                .extracting(PassesTest::plan)
                .containsExactly(
                        "Output < Filter[qty < 9] < Scan",
                        "Output < Store < Aggregate < Filter[qty < 9] < Scan",
                        "Output < Store < Aggregate < Filter[qty < 9] < Scan");
    }

    @Test
    void keysStayUniqueThroughCopiesAndSingleMatchesOnly() {
        assertThat(join(SALES.then(project("copy", "[id]")), JoinType.INNER, SHOPS)
                        .isUniqueBy(List.of("copy")))
                .isTrue();
        assertThat(join(SALES, JoinType.INNER, scan("Stock", "serial", "code")).isUniqueBy(List.of("id")))
                .isFalse();
    }

    @Test
    void pruningSeesTheKeysOfAWindow() {
        Relation ranked = SALES.then(new Operation.Window(
                List.of("shop"),
                Map.of(
                        integer("rank"),
                        new Operation.WindowCall(
                                scalar("rank()"), Over.ascending(new Term(Scalar.hole("qty"), Type.INTEGER)), false))));
        assertThat(PruneColumns.apply(List.of(write(ranked, "rank")))
                        .get(0)
                        .input()
                        .input()
                        .columns())
                .containsExactlyInAnyOrder("shop", "qty");
        assertThat(plan(PruneColumns.apply(List.of(write(ranked, "note"))).get(0)))
                .isEqualTo("Output < Scan");
    }
}
