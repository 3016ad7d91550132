import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Analytics.*;
import static dev.edk.dsl.Expressions.*;
import static dev.edk.dsl.Groupers.*;

import dev.edk.dsl.*;
import java.time.*;
import java.time.temporal.ChronoUnit;
import java.util.*;

/** Every step of format 2, as written for that release. Only the template.json that it gave must keep working. */
public final class LaterSteps implements TemplateDefinition {
    @Schema
    record Named(@Description("What the shop is called") String name) {}

    @Override
    public Template define(Variables vars) {
        var sales = Steps.sales;
        var shops = Steps.shops;
        var days = new SourceBuilder("Days").dates(LocalDate.of(2024, 1, 1), LocalDate.of(2024, 1, 2), ChronoUnit.DAYS).outputStream();
        var view = new PipelineBuilder("view").view().from(sales).filter(f -> f.qty.greaterThan(4)).select(f -> new Row() { IntegerExpr id = f.id; }).outputStream();
        var history = new PipelineBuilder("versions").from(Steps.prices).versions(f -> f.shop, f -> f.since);
        var other = shops.alias();
        var parts = new ArrayList<TemplatePart>(Steps.parts());
        parts.addAll(List.of(
                new PipelineBuilder("union").from(view).union(sales.filter(f -> f.shop.equalTo("z")).select(f -> Row.of(f.id))),
                Steps.known("rollup").rollup(f -> Row.of(f.shop), f -> new Row() { IntegerExpr qty = Sum(f.qty); }),
                Steps.known("cube").cube(f -> Row.of(f.shop), f -> new Row() { IntegerExpr qty = Sum(f.qty); }),
                Steps.known("fillGaps").select(f -> new Row() { StringExpr shop = f.shop; DateExpr day = f.at.toDate(); IntegerExpr qty = f.qty; })
                        .fillGaps(f -> f.shop, f -> f.day, ChronoUnit.DAYS),
                Steps.sales("limit").orderBy(f -> f.qty.descending()).limit(2).select(f -> Row.of(f.id)),
                Steps.shops("as").as(NamedFields.TYPE),
                Steps.shops("crossJoin").crossJoin(days, (s, d) -> Row.of(s.shop, d.day)),
                Steps.sales("of").leftJoin(shops, f -> f.shop, s -> s.shop)
                        .select(f -> new Row() { StringExpr name = shops.of(f).name; BooleanExpr alone = shops.of(f).isNull(); }),
                Steps.shops("condition").innerJoinMany(other, (l, r) -> l.shop.lessThan(r.shop), (l, r) -> new Row() { StringExpr pair = l.shop.concat(r.shop); }),
                Steps.known("validAt").lookup(history, (f, p) -> f.shop.equalTo(p.shop).and(history.validAt(p, f.at)), (f, p) -> Row.of(f.id, p.price)),
                Steps.known("expect").expectUnique(f -> f.id).expectPresent(f -> f.shop).expectIn(f -> f.shop, List.of("a", "b"))
                        .expectReferences(shops, f -> f.shop, s -> s.shop).warnUnlessUnique(f -> f.shop).warnUnlessPresent(f -> f.cap)
                        .warnUnlessIn(f -> f.shop, List.of("a")).warnUnlessReferences(view, f -> f.id, v -> v.id).select(f -> Row.of(f.id)),
                Steps.sales("range").select(f -> new Row() {
                    IntegerExpr byTime = Sum(f.qty).over(PartitionBy().orderBy(f.at).range(Duration.ofDays(1)));
                    IntegerExpr byDay = Sum(f.qty).over(PartitionBy().orderBy(f.at.toDate()).range(Period.ZERO, Period.ofDays(1)));
                    IntegerExpr byMonth = Sum(f.qty).over(PartitionBy().orderBy(f.at.toDate()).range(Period.ofMonths(1)));
                    IntegerExpr byNumber = Sum(f.qty).over(PartitionBy().orderBy(f.id).range(1));
                }),
                Steps.sales("zone").select(f -> new Row() { IntegerExpr hour = f.at.hour(); }),
                Steps.sales("dateWindow").aggregate(f -> Session(f.at.toDate(), Period.ofDays(1)).start, f -> new Row() { IntegerExpr qty = Sum(f.qty); })));
        return Template.of(parts).inZone(ZoneId.of("Europe/Berlin"));
    }
}
