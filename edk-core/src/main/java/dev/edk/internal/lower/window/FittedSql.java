package dev.edk.internal.lower.window;

import dev.edk.internal.function.scalar.NumberFunction;
import dev.edk.internal.graph.expression.ImmutableNode;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Weight;
import dev.edk.internal.lower.aggregate.AggregateSql;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.scalar.NumberSql;
import dev.edk.internal.numeric.LeastSquares;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Lowers what a regression over a partition says of each row, from the column of its {@link LeastSquares#basis}. */
record FittedSql(Rows rows, Node.Over fit, List<Term> operands, Term basis) {
    /** Binds all three; those that nothing reads are pruned. */
    void bind() {
        Sql sql = rows.script().sql();
        Node.Aggregate regression = (Node.Aggregate) fit.function();
        List<Term> values = AggregateSql.values(regression).stream()
                .map(value -> NumberSql.toFloat(sql, rows.lower(value)))
                .toList();
        int k = values.size() - 1;
        PrimitiveIterator.OfInt places = IntStream.iterate(0, i -> i + 1).iterator();
        Supplier<String> next = () -> sql.of(Idiom.LIST_ELEMENT, basis, places.nextInt());
        List<Term> deviations = rows.columns(IntStream.rangeClosed(1, k + 1)
                .mapToObj(i -> new Term(
                        Sql.fill("($0 - $1 - $2)", values.get(i % (k + 1)), next.get(), next.get()),
                        Type.FLOAT.orNull()))
                .toList());
        IntFunction<String> product = count -> Sql.chain(
                "+",
                deviations.stream()
                        .limit(count)
                        .map(deviation -> deviation + " * " + next.get())
                        .toList());
        String explained = "(" + product.apply(k) + ")";
        List<String> squares = new ArrayList<>(List.of(next.get()));
        IntStream.rangeClosed(1, k).forEach(count -> squares.add("pow(" + product.apply(count) + ", 2)"));
        String weight = regression
                .weight()
                .filter(Weight::survey)
                .map(survey -> NumberSql.toFloat(sql, operands.get(k + 1)) + " * ")
                .orElse("");
        Map.of(
                        NumberFunction.FITTED, "(" + sql.of(Idiom.LIST_ELEMENT, basis, 2 * k) + " + " + explained + ")",
                        NumberFunction.RESIDUAL, "(" + deviations.get(k) + " - " + explained + ")",
                        NumberFunction.LEVERAGE,
                                Sql.unlessNull(operands, "(" + weight + "(" + Sql.chain("+", squares) + "))"))
                .forEach((function, value) ->
                        rows.bind(ImmutableNode.Call.of(function, List.of(fit), regression.at()), value));
    }
}
