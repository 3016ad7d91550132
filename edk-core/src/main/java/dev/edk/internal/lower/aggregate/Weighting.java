package dev.edk.internal.lower.aggregate;

import dev.edk.diagnostic.Code;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.lower.scalar.CallSite;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Scalar;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.util.List;

/** An aggregation's weights. The column is above zero, or null in the rows that do not count. */
public record Weighting(Term weight, boolean survey) {
    /**
     * Checks a row's weight, and turns zero into null. A negative, infinite or NaN weight fails, as does a fraction in
     * an exact total.
     */
    static Term checked(CallSite site, Node.Aggregate node, Term given) {
        Sql sql = site.sql();
        boolean whole = !given.is(Kind.INTEGER)
                && node.function().addsUp()
                && innermost(node.type()).kind() != Kind.FLOAT;
        Type type = (whole ? Type.INTEGER : given.type()).orNull();
        String label = node.function().label();
        String fractional = label + " gives an exact total here, so its weights must be whole, but one is $0. "
                + "For an estimate, write Sum(weight) in place of a count, and Sum(value.toFloat()) in place of a sum.";
        String checked = sql.let(given, weight -> {
            String bad =
                    weight.is(Kind.FLOAT) ? Sql.fill("$0 < 0 OR NOT $1", weight, sql.finite(weight)) : weight + " < 0";
            String integer = sql.tryCast(weight, Type.INTEGER);
            String kept = whole
                    ? Sql.when(integer + " = " + weight, integer, site.fail(Code.BAD_WEIGHT, fractional, weight, type))
                    : weight.sql();
            String failure = site.fail(Code.BAD_WEIGHT, "A weight of " + label + " is $0.", weight, type);
            return Sql.when(bad, failure, Sql.when(weight + " > 0", kept));
        });
        return new Term(Scalar.CAN_FAIL + checked, type);
    }

    private static Type innermost(Type type) {
        return switch (type.kind()) {
            case DICT -> type.value();
            case ARRAY -> type.element();
            default -> type;
        };
    }

    /** The weight, in the rows that have a value. */
    Term of(Term value) {
        return weight.with(Sql.unlessNull(List.of(value), weight.sql()));
    }

    /** An even power of two that is about the greatest weight, or above it. */
    static String exponent(Sql sql, String greatest) {
        return sql.cast(Sql.fill("2 * ceil(log2($0) / 2)", greatest), Type.INTEGER);
    }
}
