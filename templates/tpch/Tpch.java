package tpch;

import dev.edk.dsl.*;
import java.util.*;
import java.util.function.Supplier;

/**
 * The 22 queries of TPC-H with their validation parameters, each as one stream. They are derived from the benchmark of the
 * Transaction Processing Performance Council, and no result of theirs is comparable with published TPC-H results.
 *
 * <p>The variable "data" is the folder of the tables. "only" is the number of the one query to deploy, or 0 for just the tables.
 */
public final class Tpch implements TemplateDefinition {
    @Override
    public Template define(Variables vars) {
        String data = vars.string("data");
        var a = new Queries1To11(data);
        var b = new Queries12To22(data);
        List<Supplier<TemplatePart>> queries = List.of(
                a::q1, a::q2, a::q3, a::q4, a::q5, a::q6, a::q7, a::q8, a::q9, a::q10, a::q11, b::q12, b::q13, b::q14,
                b::q15, b::q16, b::q17, b::q18, b::q19, b::q20, b::q21, b::q22);
        long only = vars.integer("only", -1);
        if (only == 0) {
            return Template.of(a.region, a.nation, a.part, a.supplier, a.partsupp, a.customer, a.orders, a.lineitem);
        }
        return only > 0
                ? Template.of(queries.get((int) only - 1).get())
                : Template.of(queries.stream().map(Supplier::get).toList());
    }
}
