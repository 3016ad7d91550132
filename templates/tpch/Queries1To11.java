package tpch;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Analytics.*;
import static dev.edk.dsl.Expressions.*;
import static java.math.RoundingMode.HALF_EVEN;

import dev.edk.dsl.*;
import java.math.BigDecimal;
import java.time.LocalDate;

/** Groups come in the order of their keys, so a query that wants that order names none. */
final class Queries1To11 extends Tables {
    Queries1To11(Tables tables) {
        super(tables);
    }

    TemplatePart query(int number) {
        return switch (number) {
            case 1 -> q1();
            case 2 -> q2();
            case 3 -> q3();
            case 4 -> q4();
            case 5 -> q5();
            case 6 -> q6();
            case 7 -> q7();
            case 8 -> q8();
            case 9 -> q9();
            case 10 -> q10();
            case 11 -> q11();
            default -> throw new IllegalArgumentException("There is no query " + number);
        };
    }

    /** Pricing summary report. */
    private TemplatePart q1() {
        return new PipelineBuilder("Q1")
                .describedAs("Pricing summary")
                .from(lineitem)
                .filter(f ->
                        f.l_shipdate.lessThanOrEqualTo(LocalDate.of(1998, 12, 1).minusDays(90)))
                .aggregate(f -> Row.of(f.l_returnflag, f.l_linestatus), f -> new Row() {
                    DecimalExpr sum_qty = Sum(f.l_quantity);
                    DecimalExpr sum_base_price = Sum(f.l_extendedprice);
                    DecimalExpr sum_disc_price = Sum(discounted(f));
                    DecimalExpr sum_charge = Sum(discounted(f).times(f.l_tax.plus(1)));
                    DecimalExpr avg_qty = Mean(f.l_quantity);
                    DecimalExpr avg_price = Mean(f.l_extendedprice);
                    DecimalExpr avg_disc = Mean(f.l_discount);
                    IntegerExpr count_order = Count();
                });
    }

    /** Minimum cost supplier. */
    private TemplatePart q2() {
        return new PipelineBuilder("Q2")
                .describedAs("Minimum cost supplier")
                .from(partsupp)
                .innerJoin(part, f -> f.ps_partkey, p -> p.p_partkey)
                .innerJoin(supplier, f -> f.ps_suppkey, s -> s.s_suppkey)
                .innerJoin(nation, f -> supplier.of(f).s_nationkey, n -> n.n_nationkey)
                .innerJoin(region, f -> nation.of(f).n_regionkey, r -> r.r_regionkey)
                .filter(f -> part.of(f).p_size.equalTo(15).and(part.of(f).p_type.like("%BRASS")))
                .filter(f -> region.of(f).r_name.equalTo("EUROPE"))
                .filter(f -> f.ps_supplycost.equalTo(Minimum(f.ps_supplycost).over(PartitionBy(f.ps_partkey))))
                .orderBy(f -> Order.by(
                        supplier.of(f).s_acctbal.descending(),
                        nation.of(f).n_name,
                        supplier.of(f).s_name,
                        f.ps_partkey))
                .limit(100)
                .select(f -> {
                    var s = supplier.of(f);
                    var p = part.of(f);
                    return Row.of(
                            s.s_acctbal,
                            s.s_name,
                            nation.of(f).n_name,
                            p.p_partkey,
                            p.p_mfgr,
                            s.s_address,
                            s.s_phone,
                            s.s_comment);
                });
    }

    /** Shipping priority. */
    private TemplatePart q3() {
        var day = LocalDate.of(1995, 3, 15);
        return new PipelineBuilder("Q3")
                .describedAs("Shipping priority")
                .from(lineitem)
                .innerJoin(orders, f -> f.l_orderkey, o -> o.o_orderkey)
                .innerJoin(customer, f -> orders.of(f).o_custkey, c -> c.c_custkey)
                .filter(f -> customer.of(f).c_mktsegment.equalTo("BUILDING"))
                .filter(f -> orders.of(f).o_orderdate.lessThan(day).and(f.l_shipdate.greaterThan(day)))
                .aggregate(
                        f -> Row.of(f.l_orderkey, orders.of(f).o_orderdate, orders.of(f).o_shippriority),
                        f -> new Row() {
                            DecimalExpr revenue = Sum(discounted(f));
                        })
                .orderBy(f -> Order.by(f.revenue.descending(), orders.of(f).o_orderdate))
                .limit(10);
    }

    /** Order priority checking. */
    private TemplatePart q4() {
        return new PipelineBuilder("Q4")
                .describedAs("Order priority checking")
                .from(orders)
                .filter(f -> within(f.o_orderdate, 1993, 7, 3))
                .semiJoin(
                        lineitem,
                        (f, l) -> l.l_orderkey.equalTo(f.o_orderkey).and(l.l_commitdate.lessThan(l.l_receiptdate)))
                .aggregate(f -> f.o_orderpriority, f -> new Row() {
                    IntegerExpr order_count = Count();
                });
    }

    /** Local supplier volume. */
    private TemplatePart q5() {
        return new PipelineBuilder("Q5")
                .describedAs("Local supplier volume")
                .from(lineitem)
                .innerJoin(orders, f -> f.l_orderkey, o -> o.o_orderkey)
                .innerJoin(customer, f -> orders.of(f).o_custkey, c -> c.c_custkey)
                .innerJoin(supplier, f -> f.l_suppkey, s -> s.s_suppkey)
                .innerJoin(nation, f -> supplier.of(f).s_nationkey, n -> n.n_nationkey)
                .innerJoin(region, f -> nation.of(f).n_regionkey, r -> r.r_regionkey)
                .filter(f -> customer.of(f).c_nationkey.equalTo(supplier.of(f).s_nationkey))
                .filter(f -> region.of(f).r_name.equalTo("ASIA").and(within(orders.of(f).o_orderdate, 1994, 1, 12)))
                .aggregate(f -> nation.of(f).n_name, f -> new Row() {
                    DecimalExpr revenue = Sum(discounted(f));
                })
                .orderBy(f -> f.revenue.descending());
    }

    /** Forecasting revenue change. */
    private TemplatePart q6() {
        return new PipelineBuilder("Q6")
                .describedAs("Forecasting revenue change")
                .from(lineitem)
                .filter(f -> within(f.l_shipdate, 1994, 1, 12).and(f.l_quantity.lessThan(24)))
                .filter(f -> f.l_discount.between(new BigDecimal("0.05"), new BigDecimal("0.07")))
                .aggregate(f -> new Row() {
                    DecimalExpr revenue = Sum(f.l_extendedprice.times(f.l_discount));
                });
    }

    /** Volume shipping. */
    private TemplatePart q7() {
        var destination = nation.alias();
        return new PipelineBuilder("Q7")
                .describedAs("Volume shipping")
                .from(lineitem)
                .filter(f -> within(f.l_shipdate, 1995, 1, 24))
                .innerJoin(supplier, f -> f.l_suppkey, s -> s.s_suppkey)
                .innerJoin(orders, f -> f.l_orderkey, o -> o.o_orderkey)
                .innerJoin(customer, f -> orders.of(f).o_custkey, c -> c.c_custkey)
                .innerJoin(nation, f -> supplier.of(f).s_nationkey, n -> n.n_nationkey)
                .innerJoin(destination, f -> customer.of(f).c_nationkey, n -> n.n_nationkey)
                .select(f -> new Row() {
                    StringExpr supp_nation = nation.of(f).n_name;
                    StringExpr cust_nation = destination.of(f).n_name;
                    IntegerExpr l_year = f.l_shipdate.year();
                    DecimalExpr volume = discounted(f);
                })
                .filter(f -> f.supp_nation
                        .equalTo("FRANCE")
                        .and(f.cust_nation.equalTo("GERMANY"))
                        .or(f.supp_nation.equalTo("GERMANY").and(f.cust_nation.equalTo("FRANCE"))))
                .aggregate(f -> Row.of(f.supp_nation, f.cust_nation, f.l_year), f -> new Row() {
                    DecimalExpr revenue = Sum(f.volume);
                });
    }

    /** National market share. */
    private TemplatePart q8() {
        var origin = nation.alias();
        return new PipelineBuilder("Q8")
                .describedAs("National market share")
                .from(lineitem)
                .innerJoin(part, f -> f.l_partkey, p -> p.p_partkey)
                .innerJoin(supplier, f -> f.l_suppkey, s -> s.s_suppkey)
                .innerJoin(orders, f -> f.l_orderkey, o -> o.o_orderkey)
                .innerJoin(customer, f -> orders.of(f).o_custkey, c -> c.c_custkey)
                .innerJoin(nation, f -> customer.of(f).c_nationkey, n -> n.n_nationkey)
                .innerJoin(region, f -> nation.of(f).n_regionkey, r -> r.r_regionkey)
                .innerJoin(origin, f -> supplier.of(f).s_nationkey, n -> n.n_nationkey)
                .filter(f -> region.of(f).r_name.equalTo("AMERICA").and(within(orders.of(f).o_orderdate, 1995, 1, 24)))
                .filter(f -> part.of(f).p_type.equalTo("ECONOMY ANODIZED STEEL"))
                .select(f -> new Row() {
                    IntegerExpr o_year = orders.of(f).o_orderdate.year();
                    DecimalExpr volume = discounted(f);
                })
                .aggregate(f -> f.o_year, f -> new Row() {
                    DecimalExpr mkt_share = Sum(f.volume)
                            .where(origin.of(f).n_name.equalTo("BRAZIL"))
                            .dividedBy(Sum(f.volume), 14, HALF_EVEN);
                });
    }

    /** Product type profit measure. */
    private TemplatePart q9() {
        var profit = lineitem.innerJoin(part, f -> f.l_partkey, p -> p.p_partkey)
                .innerJoin(supplier, f -> f.l_suppkey, s -> s.s_suppkey)
                .innerJoin(partsupp, f -> Row.of(f.l_partkey, f.l_suppkey), ps -> Row.of(ps.ps_partkey, ps.ps_suppkey))
                .innerJoin(orders, f -> f.l_orderkey, o -> o.o_orderkey)
                .innerJoin(nation, f -> supplier.of(f).s_nationkey, n -> n.n_nationkey)
                .filter(f -> part.of(f).p_name.like("%green%"))
                .select(f -> new Row() {
                    StringExpr nation = Queries1To11.this.nation.of(f).n_name;
                    IntegerExpr o_year = orders.of(f).o_orderdate.year();
                    DecimalExpr amount =
                            discounted(f).minus(partsupp.of(f).ps_supplycost.times(f.l_quantity));
                });
        return new PipelineBuilder("Q9")
                .describedAs("Product type profit")
                .from(profit)
                .aggregate(f -> Row.of(f.nation, f.o_year), f -> new Row() {
                    DecimalExpr sum_profit = Sum(f.amount);
                })
                .orderBy(f -> Order.by(profit.of(f).nation, profit.of(f).o_year.descending()));
    }

    /** Returned item reporting. */
    private TemplatePart q10() {
        return new PipelineBuilder("Q10")
                .describedAs("Returned items")
                .from(lineitem)
                .innerJoin(orders, f -> f.l_orderkey, o -> o.o_orderkey)
                .innerJoin(customer, f -> orders.of(f).o_custkey, c -> c.c_custkey)
                .innerJoin(nation, f -> customer.of(f).c_nationkey, n -> n.n_nationkey)
                .filter(f -> within(orders.of(f).o_orderdate, 1993, 10, 3).and(f.l_returnflag.equalTo("R")))
                .aggregate(
                        f -> {
                            var c = customer.of(f);
                            return Row.of(
                                    c.c_custkey,
                                    c.c_name,
                                    c.c_acctbal,
                                    nation.of(f).n_name,
                                    c.c_address,
                                    c.c_phone,
                                    c.c_comment);
                        },
                        f -> new Row() {
                            DecimalExpr revenue = Sum(discounted(f));
                        })
                .orderBy(f -> f.revenue.descending())
                .limit(20);
    }

    /** Important stock identification. */
    private TemplatePart q11() {
        return new PipelineBuilder("Q11")
                .describedAs("Important stock")
                .from(partsupp)
                .innerJoin(supplier, f -> f.ps_suppkey, s -> s.s_suppkey)
                .innerJoin(nation, f -> supplier.of(f).s_nationkey, n -> n.n_nationkey)
                .filter(f -> nation.of(f).n_name.equalTo("GERMANY"))
                .aggregate(f -> f.ps_partkey, f -> new Row() {
                    DecimalExpr value = Sum(f.ps_supplycost.times(f.ps_availqty));
                })
                .filter(f ->
                        f.value.greaterThan(Sum(f.value).over(PartitionBy()).times(new BigDecimal("0.0001"))))
                .orderBy(f -> f.value.descending());
    }
}
