package tpch;

import static dev.edk.dsl.Expressions.Const;

import dev.edk.dsl.*;
import java.math.BigDecimal;
import java.time.LocalDate;

/** The eight tables of TPC-H, each a folder of Parquet files, and the phrases that its queries share. */
class Tables {
    @Schema
    record Region(long r_regionkey, String r_name, String r_comment) {}

    @Schema
    record Nation(long n_nationkey, String n_name, long n_regionkey, String n_comment) {}

    @Schema
    record Part(
            long p_partkey,
            String p_name,
            String p_mfgr,
            String p_brand,
            String p_type,
            long p_size,
            String p_container,
            @Decimal(precision = 15, scale = 2) BigDecimal p_retailprice,
            String p_comment) {}

    @Schema
    record Supplier(
            long s_suppkey,
            String s_name,
            String s_address,
            long s_nationkey,
            String s_phone,
            @Decimal(precision = 15, scale = 2) BigDecimal s_acctbal,
            String s_comment) {}

    @Schema
    record PartSupp(
            long ps_partkey,
            long ps_suppkey,
            long ps_availqty,
            @Decimal(precision = 15, scale = 2) BigDecimal ps_supplycost,
            String ps_comment) {}

    @Schema
    record Customer(
            long c_custkey,
            String c_name,
            String c_address,
            long c_nationkey,
            String c_phone,
            @Decimal(precision = 15, scale = 2) BigDecimal c_acctbal,
            String c_mktsegment,
            String c_comment) {}

    @Schema
    record Orders(
            long o_orderkey,
            long o_custkey,
            String o_orderstatus,
            @Decimal(precision = 15, scale = 2) BigDecimal o_totalprice,
            LocalDate o_orderdate,
            String o_orderpriority,
            String o_clerk,
            long o_shippriority,
            String o_comment) {}

    @Schema
    record LineItem(
            long l_orderkey,
            long l_partkey,
            long l_suppkey,
            long l_linenumber,
            @Decimal(precision = 15, scale = 2) BigDecimal l_quantity,
            @Decimal(precision = 15, scale = 2) BigDecimal l_extendedprice,
            @Decimal(precision = 15, scale = 2) BigDecimal l_discount,
            @Decimal(precision = 15, scale = 2) BigDecimal l_tax,
            String l_returnflag,
            String l_linestatus,
            LocalDate l_shipdate,
            LocalDate l_commitdate,
            LocalDate l_receiptdate,
            String l_shipinstruct,
            String l_shipmode,
            String l_comment) {}

    final CollectionStream<RegionFields> region;
    final CollectionStream<NationFields> nation;
    final CollectionStream<PartFields> part;
    final CollectionStream<SupplierFields> supplier;
    final CollectionStream<PartSuppFields> partsupp;
    final CollectionStream<CustomerFields> customer;
    final CollectionStream<OrdersFields> orders;
    final CollectionStream<LineItemFields> lineitem;

    Tables(String folder) {
        region = table(folder, "region", RegionFields.TYPE);
        nation = table(folder, "nation", NationFields.TYPE);
        part = table(folder, "part", PartFields.TYPE);
        supplier = table(folder, "supplier", SupplierFields.TYPE);
        partsupp = table(folder, "partsupp", PartSuppFields.TYPE);
        customer = table(folder, "customer", CustomerFields.TYPE);
        orders = table(folder, "orders", OrdersFields.TYPE);
        lineitem = table(folder, "lineitem", LineItemFields.TYPE);
    }

    /** The same tables, for a subclass to name them as SQL does. */
    Tables(Tables all) {
        region = all.region;
        nation = all.nation;
        part = all.part;
        supplier = all.supplier;
        partsupp = all.partsupp;
        customer = all.customer;
        orders = all.orders;
        lineitem = all.lineitem;
    }

    private static <R extends Row> CollectionStream<R> table(String folder, String name, RowType<R, ?> type) {
        return new SourceBuilder(name).external(type, folder + "/" + name).outputStream();
    }

    static DecimalExpr discounted(LineItemFields line) {
        return line.l_extendedprice.times(Const(1).minus(line.l_discount));
    }

    /** Whether a date lies in so many months from the start of one. */
    static BooleanExpr within(DateExpr date, int year, int month, int months) {
        LocalDate first = LocalDate.of(year, month, 1);
        return date.greaterThanOrEqualTo(first).and(date.lessThan(first.plusMonths(months)));
    }
}
