package dev.edk.internal.change;

import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.internal.duckdb.DuckDialect;
import dev.edk.internal.tree.*;
import dev.edk.internal.tree.Operation.*;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;

/** What the derivation decides without an engine. */
class RulesTest {
    private static final Relation SALES = scan("Sales", "qty", "qty");

    private static Relation scan(String stream, String column, String stored) {
        return Relation.scan(
                new ScanInput.Named(stream), Map.of(new Field(column, Type.INTEGER), stored), List.of(), Origin.NONE);
    }

    private static Relation summary(List<String> keys, Measure measure) {
        return SALES.then(new Aggregate(keys, Map.of("m", measure)));
    }

    private static Relation join(JoinType type, Match... on) {
        return Relation.of(
                new Join(type, List.of(on), false), List.of(SALES, scan("Stock", "held", "held")), Origin.NONE);
    }

    private static Signature signature(Relation rows, String column, int above) {
        return Signature.of(
                rows.then(new Filter(Scalar.of(Scalar.hole(column) + " > " + above))), DuckDialect.INSTANCE);
    }

    @Test
    void anAggregateGoesByItsDearestMeasure() {
        Measure median = Measure.indivisible("median(1)", Type.INTEGER);
        assertThat(Rule.of(summary(List.of(), Measure.count("*")))).isEqualTo(Rule.TOTALS);
        assertThat(Rule.of(summary(List.of(), Measure.extreme("max", 1, Type.INTEGER))))
                .isEqualTo(Rule.MERGE);
        assertThat(Rule.of(summary(List.of("qty"), median))).isEqualTo(Rule.KEYS);
        assertThat(Rule.of(summary(List.of(), median))).isEqualTo(Rule.WHOLE);
    }

    @Test
    void aJoinNeedsAnEqualityForItsRightSideToMerge() {
        Match equal = new Match("qty", "held", false);
        assertThat(Rule.of(join(JoinType.FULL, equal))).isEqualTo(Rule.MATCHES);
        assertThat(Rule.of(join(JoinType.LATEST, equal)))
                .as("its only match is of times")
                .isEqualTo(Rule.LEFT_ROWS);
        assertThat(Rule.of(join(JoinType.FULL))).isEqualTo(Rule.WHOLE);
    }

    @Test
    void aSignatureSeesWhatIsComputedAndNoNames() {
        String query = signature(SALES, "qty", 1).query();
        assertThat(signature(scan("Orders", "orders_qty", "qty"), "orders_qty", 1)
                        .query())
                .isEqualTo(query);
        assertThat(signature(SALES, "qty", 2).query()).isNotEqualTo(query);
        assertThat(signature(scan("Sales", "qty", "price"), "qty", 1).query()).isNotEqualTo(query);
    }

    @Test
    void aFilterOnAMeanOfFloatsCannotTellWhichRowsLeft() {
        Relation mean = summary(List.of("qty"), Measure.of(Measure.Kind.ROUNDED, "avg(1e0)", Type.FLOAT));
        Relation filtered = mean.then(new Filter(Scalar.of(Scalar.hole("m") + " > 0")));
        assertThat(new Rounding().of(mean)).isEqualTo(Set.of("m"));
        assertThat(new Rounding().decides(filtered)).isTrue();
        assertThat(new Rounding().decides(mean.then(new Filter(Scalar.of(Scalar.hole("qty") + " > 0")))))
                .isFalse();
    }

    /** Of n values drawn at random from g, about g (1 - e^(-n / g)) differ. */
    private static LongUnaryOperator scattered(long groups) {
        return n -> Math.round(groups * -Math.expm1(-(double) n / groups));
    }

    @Test
    void aSampleTellsFewGroupsFromMany() {
        long rows = 8_000_000;
        assertThat(GroupCount.isLow(scattered(200_000), rows, rows)).isTrue();
        assertThat(GroupCount.isLow(scattered(2_000_000), rows, rows)).isFalse();
        assertThat(GroupCount.isLow(n -> n / 4, rows, rows))
                .as("sorted, four rows each")
                .isFalse();
        assertThat(GroupCount.isLow(n -> n, 100_000, rows))
                .as("the key of a small joined table")
                .isTrue();
    }
}
