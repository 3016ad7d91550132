package dev.edk.dsl;

import static dev.edk.dsl.Aggregations.Sum;
import static dev.edk.dsl.Analytics.PartitionBy;
import static dev.edk.dsl.Analytics.Share;
import static dev.edk.dsl.Analytics.ZScore;
import static dev.edk.dsl.Expressions.When;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.internal.graph.GraphJson;
import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** An expression is shown as its author wrote it, whatever it expands into. */
class AuthorCallTest {
    private static final IntegerExpr N = new IntegerExpr(Nodes.variable("n", Type.INTEGER));
    private static final FloatExpr X = new FloatExpr(Nodes.variable("x", Type.FLOAT));
    private static final StringExpr S = new StringExpr(Nodes.variable("s", Type.STRING));
    private static final DateTimeExpr T = new DateTimeExpr(Nodes.variable("t", Type.DATE_TIME));

    static Stream<Map.Entry<String, Expr<?>>> calls() {
        return Stream.of(
                Map.entry("n.between(1, x)", N.between(1, X)),
                Map.entry("n.between(n, n)", N.between(N, N)),
                Map.entry("n.equalTo(x)", N.equalTo(X)),
                Map.entry("x.notEqualTo(n)", X.notEqualTo(N)),
                Map.entry("n.dividedBy(n.plus(1))", N.dividedBy(N.plus(1))),
                Map.entry("s.trim().trim().isBlank()", S.trim().trim().isBlank()),
                Map.entry("t.plus(Duration.ofHours(2))", T.plus(Duration.ofHours(2))),
                Map.entry("t.epochMicros().plus(2)", T.epochMicros().plus(2)),
                Map.entry("t.hour(ZoneId.of(\"Asia/Tokyo\"))", T.hour(ZoneId.of("Asia/Tokyo"))),
                Map.entry(
                        "t.plusDays(2).toDate().endOfMonth()",
                        T.plusDays(2).toDate().endOfMonth()),
                Map.entry("t.toDate(ZoneOffset.UTC)", T.toDate(ZoneOffset.UTC)),
                Map.entry("t", T.plusDays(0)),
                Map.entry("Count(null)", Aggregations.Count(Expressions.Null(Types.INTEGER))),
                Map.entry("ZScore(n).over(PartitionBy(s))", ZScore(N).over(PartitionBy(S))),
                Map.entry(
                        "Share(n).where(x.isNaN()).over(PartitionBy(s))",
                        Share(N).where(X.isNaN()).over(PartitionBy(S))),
                Map.entry(
                        "Sum(n).over(PartitionBy(s)).nullIf(0)",
                        Sum(N).nullIf(0).over(PartitionBy(S))),
                Map.entry(
                        "When(x.isNaN(), n).when(s.isNotNull(), n.abs()).otherwise(n)",
                        When(X.isNaN(), N).when(S.isNotNull(), N.abs()).otherwise(N)),
                // These three are what between, trim and a mixed sum expand into.
                Map.entry(
                        "n.greaterThanOrEqualTo(1).and(n.lessThanOrEqualTo(2))",
                        N.greaterThanOrEqualTo(1).and(N.lessThanOrEqualTo(2))),
                Map.entry("s.trimStart().trimEnd()", S.trimStart().trimEnd()),
                Map.entry("n.toFloat().plus(x)", N.toFloat().plus(X)));
    }

    @ParameterizedTest
    @MethodSource("calls")
    void isShownAsWrittenAlsoAfterItWasStored(Map.Entry<String, Expr<?>> call) throws IOException {
        Node node = call.getValue().node();
        assertThat(Formula.java(node)).isEqualTo(call.getKey());
        assertThat(Formula.java(GraphJson.MAPPER.readValue(
                        GraphJson.MAPPER.writerFor(Node.class).writeValueAsString(node), Node.class)))
                .isEqualTo(call.getKey());
    }

    @Test
    void theSpellingIsNoPartOfAFingerprint() {
        assertThat(GraphJson.canonical(S.trim().node()))
                .isEqualTo(GraphJson.canonical(S.trimStart().trimEnd().node()));
    }

    @Test
    void anOperandFollowsItsRewrite() {
        assertThat(Formula.of(Nodes.substitute(
                        N.between(1, 9).node(), Map.of(N.node(), N.times(2).node()))))
                .isEqualTo("(n * 2).between(1, 9)");
    }

    @Test
    void anExpansionThatWasTakenApartIsShownAsItIs() {
        assertThat(Formula.java(Nodes.substitute(
                        S.trim().node(), Map.of(S.trimStart().node(), Nodes.variable("left", Type.STRING)))))
                .isEqualTo("left.trimEnd()");
    }

    @Test
    void aPartOfAGroupKeyIsNotTakenForAnOperand() {
        Node day = Nodes.get(Nodes.variable("group", Type.struct(new Field("day", Type.DATE))), "day");
        assertThat(Formula.java(
                        Nodes.substitute(T.year().node(), Map.of(T.toDate().node(), day))))
                .isEqualTo("group.day.year()");
    }

    @Test
    void theStoredFormStaysReadable() throws IOException {
        Node stored = GraphJson.MAPPER.readValue("""
                {"node": "ImmutableNode$Call", "function": "NOT", "at": {"file": "A.java", "line": 1, "callers": []},
                 "authorCall": {"method": "isNotNull", "paths": [[0, 0]]},
                 "operands": [{"node": "ImmutableNode$Call", "function": "IS_NULL", "at": {"file": "A.java", "line": 1, "callers": []},
                               "operands": [{"node": "ImmutableNode$Variable", "name": "n", "type": "Integer"}]}]}
                """, Node.class);
        assertThat(Formula.java(stored)).isEqualTo("n.isNotNull()");
    }
}
