package tpch;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Analytics.*;
import static dev.edk.dsl.Expressions.*;
import static java.math.RoundingMode.HALF_EVEN;

import dev.edk.dsl.*;
import java.math.BigDecimal;

/** Groups come in the order of their keys, so a query that wants that order names none. */
final class Queries12To22 extends Tables {
    Queries12To22(Tables tables) {
        super(tables);
    }

    TemplatePart query(int number) {
        return switch (number) {
            case 12 -> q12();
            case 13 -> q13();
            case 14 -> q14();
            case 15 -> q15();
            case 16 -> q16();
            case 17 -> q17();
            case 18 -> q18();
            case 19 -> q19();
            case 20 -> q20();
            case 21 -> q21();
            case 22 -> q22();
            default -> throw new IllegalArgumentException("There is no query " + number);
        };
    }

    /** Shipping modes and order priority. */
    private TemplatePart q12() {
        return new PipelineBuilder("Q12")
                .describedAs("Shipping modes and order priority")
                .from(lineitem)
                .filter(f -> f.l_shipmode.isIn("MAIL", "SHIP").and(within(f.l_receiptdate, 1994, 1, 12)))
                .filter(f -> f.l_commitdate.lessThan(f.l_receiptdate).and(f.l_shipdate.lessThan(f.l_commitdate)))
                .innerJoin(orders, f -> f.l_orderkey, o -> o.o_orderkey)
                .aggregate(f -> f.l_shipmode, f -> {
                    var high = orders.of(f).o_orderpriority.isIn("1-URGENT", "2-HIGH");
                    return new Row() {
                        IntegerExpr high_line_count = Count().where(high);
                        IntegerExpr low_line_count = Count().where(high.not());
                    };
                });
    }

    /** Customer distribution. */
    private TemplatePart q13() {
        var counts = customer.leftJoinMany(
                        orders,
                        (f, o) -> f.c_custkey
                                .equalTo(o.o_custkey)
                                .and(o.o_comment.like("%special%requests%").not()))
                .aggregate(f -> f.c_custkey, f -> new Row() {
                    IntegerExpr c_count = Count(orders.of(f).o_orderkey);
                });
        return new PipelineBuilder("Q13")
                .describedAs("Customer distribution")
                .from(counts)
                .aggregate(f -> f.c_count, f -> new Row() {
                    IntegerExpr custdist = Count();
                })
                .orderBy(f ->
                        Order.by(f.custdist.descending(), counts.of(f).c_count.descending()));
    }

    /** Promotion effect. */
    private TemplatePart q14() {
        return new PipelineBuilder("Q14")
                .describedAs("Promotion effect")
                .from(lineitem)
                .filter(f -> within(f.l_shipdate, 1995, 9, 1))
                .innerJoin(part, f -> f.l_partkey, p -> p.p_partkey)
                .aggregate(f -> new Row() {
                    DecimalExpr promo_revenue = Sum(discounted(f))
                            .where(part.of(f).p_type.like("PROMO%"))
                            .times(100)
                            .dividedBy(Sum(discounted(f)), 13, HALF_EVEN);
                });
    }

    /** Top supplier. */
    private TemplatePart q15() {
        var best = lineitem.filter(l -> within(l.l_shipdate, 1996, 1, 3))
                .aggregate(l -> l.l_suppkey, l -> new Row() {
                    DecimalExpr total_revenue = Sum(discounted(l));
                })
                .filter(r -> r.total_revenue.equalTo(Maximum(r.total_revenue).over(PartitionBy())));
        return new PipelineBuilder("Q15")
                .describedAs("Top supplier")
                .from(supplier)
                .innerJoin(best, f -> f.s_suppkey, r -> lineitem.of(r).l_suppkey)
                .orderBy(f -> f.s_suppkey)
                .select(f -> Row.of(f.s_suppkey, f.s_name, f.s_address, f.s_phone, best.of(f).total_revenue));
    }

    /** Parts/supplier relationship. */
    private TemplatePart q16() {
        var criticised = supplier.filter(s -> s.s_comment.like("%Customer%Complaints%"));
        return new PipelineBuilder("Q16")
                .describedAs("Parts and their suppliers")
                .from(partsupp)
                .antiJoin(criticised, f -> f.ps_suppkey, s -> s.s_suppkey)
                .innerJoin(part, f -> f.ps_partkey, p -> p.p_partkey, (f, p) -> p)
                .filter(f -> f.p_brand
                        .notEqualTo("Brand#45")
                        .and(f.p_type.like("MEDIUM POLISHED%").not()))
                .filter(f -> f.p_size.isIn(49, 14, 23, 45, 19, 3, 36, 9))
                .aggregate(f -> Row.of(f.p_brand, f.p_type, f.p_size), f -> new Row() {
                    IntegerExpr supplier_cnt = DistinctCount(partsupp.of(f).ps_suppkey);
                })
                .orderBy(f -> f.supplier_cnt.descending());
    }

    /** Small-quantity-order revenue. */
    private TemplatePart q17() {
        return new PipelineBuilder("Q17")
                .describedAs("Revenue of small orders")
                .from(lineitem)
                .innerJoin(part, f -> f.l_partkey, p -> p.p_partkey)
                .filter(f -> part.of(f)
                        .p_brand
                        .equalTo("Brand#23")
                        .and(part.of(f).p_container.equalTo("MED BOX")))
                .filter(f -> f.l_quantity.lessThan(
                        Mean(f.l_quantity).over(PartitionBy(f.l_partkey)).times(new BigDecimal("0.2"))))
                .aggregate(f -> new Row() {
                    DecimalExpr avg_yearly = Sum(f.l_extendedprice).dividedBy(7, 6, HALF_EVEN);
                });
    }

    /** Large volume customer. */
    private TemplatePart q18() {
        var large = lineitem.aggregate(l -> l.l_orderkey, l -> new Row() {
                    DecimalExpr sum_l_quantity = Sum(l.l_quantity);
                })
                .filter(l -> l.sum_l_quantity.greaterThan(300));
        return new PipelineBuilder("Q18")
                .describedAs("Large volume customers")
                .from(orders)
                .innerJoin(large, f -> f.o_orderkey, l -> lineitem.of(l).l_orderkey)
                .innerJoin(customer, f -> f.o_custkey, c -> c.c_custkey)
                .orderBy(f -> Order.by(f.o_totalprice.descending(), f.o_orderdate))
                .limit(100)
                .select(f -> Row.of(
                        customer.of(f).c_name,
                        customer.of(f).c_custkey,
                        f.o_orderkey,
                        f.o_orderdate,
                        f.o_totalprice,
                        large.of(f).sum_l_quantity));
    }

    /** Discounted revenue. */
    private TemplatePart q19() {
        return new PipelineBuilder("Q19")
                .describedAs("Discounted revenue")
                .from(lineitem)
                .filter(f -> f.l_shipmode.isIn("AIR", "AIR REG").and(f.l_shipinstruct.equalTo("DELIVER IN PERSON")))
                .innerJoin(part, f -> f.l_partkey, p -> p.p_partkey)
                .filter(f -> offered(f, "Brand#12", 1, 5, "SM CASE", "SM BOX", "SM PACK", "SM PKG")
                        .or(offered(f, "Brand#23", 10, 10, "MED BAG", "MED BOX", "MED PKG", "MED PACK"))
                        .or(offered(f, "Brand#34", 20, 15, "LG CASE", "LG BOX", "LG PACK", "LG PKG")))
                .aggregate(f -> new Row() {
                    DecimalExpr revenue = Sum(discounted(f));
                });
    }

    private BooleanExpr offered(LineItemFields f, String brand, long quantity, long size, String... containers) {
        var p = part.of(f);
        return p.p_brand
                .equalTo(brand)
                .and(p.p_container.isIn(containers))
                .and(f.l_quantity.between(quantity, quantity + 10))
                .and(p.p_size.between(1, size));
    }

    /** Potential part promotion. */
    private TemplatePart q20() {
        var shipped = lineitem.filter(l -> within(l.l_shipdate, 1994, 1, 12));
        var excess = partsupp.semiJoin(
                        part.filter(p -> p.p_name.like("forest%")), ps -> ps.ps_partkey, p -> p.p_partkey)
                .innerJoinMany(
                        shipped, ps -> Row.of(ps.ps_partkey, ps.ps_suppkey), l -> Row.of(l.l_partkey, l.l_suppkey))
                .aggregate(ps -> Row.of(ps.ps_partkey, ps.ps_suppkey, ps.ps_availqty), ps -> new Row() {
                    DecimalExpr half = Sum(shipped.of(ps).l_quantity).times(new BigDecimal("0.5"));
                })
                .filter(f -> partsupp.of(f).ps_availqty.greaterThan(f.half));
        return new PipelineBuilder("Q20")
                .describedAs("Potential part promotion")
                .from(supplier)
                .semiJoin(excess, f -> f.s_suppkey, ps -> partsupp.of(ps).ps_suppkey)
                .innerJoin(nation, f -> f.s_nationkey, n -> n.n_nationkey)
                .filter(f -> nation.of(f).n_name.equalTo("CANADA"))
                .orderBy(f -> f.s_name)
                .select(f -> Row.of(f.s_name, f.s_address));
    }

    /** Suppliers who kept orders waiting. */
    private TemplatePart q21() {
        var late = lineitem.filter(l -> l.l_receiptdate.greaterThan(l.l_commitdate));
        return new PipelineBuilder("Q21")
                .describedAs("Suppliers who kept orders waiting")
                .from(late)
                .innerJoin(supplier, f -> f.l_suppkey, s -> s.s_suppkey)
                .innerJoin(orders, f -> f.l_orderkey, o -> o.o_orderkey)
                .innerJoin(nation, f -> supplier.of(f).s_nationkey, n -> n.n_nationkey)
                .filter(f -> orders.of(f)
                        .o_orderstatus
                        .equalTo("F")
                        .and(nation.of(f).n_name.equalTo("SAUDI ARABIA")))
                .semiJoin(lineitem, Queries12To22::sharesOrder)
                .antiJoin(late, Queries12To22::sharesOrder)
                .aggregate(f -> supplier.of(f).s_name, f -> new Row() {
                    IntegerExpr numwait = Count();
                })
                .orderBy(f -> f.numwait.descending())
                .limit(100);
    }

    private static BooleanExpr sharesOrder(LineItemFields line, LineItemFields other) {
        return line.l_orderkey.equalTo(other.l_orderkey).and(line.l_suppkey.notEqualTo(other.l_suppkey));
    }

    /** Global sales opportunity. */
    private TemplatePart q22() {
        return new PipelineBuilder("Q22")
                .describedAs("Global sales opportunity")
                .from(customer)
                .select(f -> new CustomerFields(f) {
                    StringExpr cntrycode = f.c_phone.substring(0, 2);
                })
                .filter(f -> f.cntrycode.isIn("13", "31", "23", "29", "30", "18", "17"))
                .filter(f -> f.c_acctbal.greaterThan(
                        Mean(f.c_acctbal).where(f.c_acctbal.greaterThan(0)).over(PartitionBy())))
                .antiJoin(orders, f -> f.c_custkey, o -> o.o_custkey)
                .aggregate(f -> f.cntrycode, f -> new Row() {
                    IntegerExpr numcust = Count();
                    DecimalExpr totacctbal = Sum(f.c_acctbal);
                });
    }
}
