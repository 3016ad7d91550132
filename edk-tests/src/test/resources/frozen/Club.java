import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Analytics.*;
import static dev.edk.dsl.Expressions.*;

import dev.edk.dsl.*;
import java.time.*;
import java.time.temporal.ChronoUnit;
import java.util.*;

/** The storage and the steps that format 2 adds. It must compile, unchanged, in every later version. */
public final class Club implements TemplateDefinition {
    @Schema
    record Visit(String member, LocalDate day, long minutes) {}

    @Schema
    record Member(String member, String tier, LocalDate since) {}

    @Schema
    record Guest(long minutes) {}

    record Twice() implements ScalarFunction<IntegerExpr, Long, IntegerExpr, Long> {
        public DataType<IntegerExpr, Long> input() { return Types.INTEGER; }
        public DataType<IntegerExpr, Long> output() { return Types.INTEGER; }
        public Long apply(Long minutes) { return 2 * minutes; }
    }

    @Override
    public Template define(Variables vars) {
        var visits = new SourceBuilder("Visits").file(VisitFields.TYPE, "visits.csv").outputStream();
        var members = new SourceBuilder("Members").file(MemberFields.TYPE, "members.csv").outputStream();
        var guests = new SourceBuilder("Guests").external(GuestFields.TYPE, "guests").outputStream();
        var days = new SourceBuilder("Days").dates(LocalDate.of(2024, 1, 1), LocalDate.of(2024, 1, 2), ChronoUnit.DAYS).outputStream();
        var least = new SourceBuilder("Least").value(0L).outputStream();
        var wanted = new SourceBuilder("Wanted").writeable(Types.STRING).outputStream();
        var tiers = new PipelineBuilder("Tiers").from(members).versions(f -> f.member, f -> f.since);
        var stays = new PipelineBuilder("Stays").view().from(visits)
                .expectReferences(tiers, f -> f.member, t -> t.member)
                .warnUnlessUnique(f -> f.day)
                .filter(f -> f.minutes.greaterThanOrEqualTo(least.value()))
                .orderBy(f -> f.minutes.descending())
                .outputStream();
        return Template.of(
                new SinkBuilder("Short").file("out/short.csv").from(visits.filter(f -> f.member.like("a%").and(f.minutes.lessThan(11)))),
                new PipelineBuilder("ByTier").from(stays)
                        .lookup(tiers, (f, t) -> f.member.equalTo(t.member).and(tiers.validAt(t, f.day)))
                        .rollup(f -> Row.of(tiers.of(f).tier), f -> new Row() { IntegerExpr minutes = Sum(f.minutes); }),
                new PipelineBuilder("Daily").from(visits)
                        .aggregate(f -> f.day, f -> new Row() { IntegerExpr minutes = Sum(f.minutes); })
                        .fillGaps(f -> visits.of(f).day, ChronoUnit.DAYS)
                        .select(f -> new Row() {
                            IntegerExpr lately = Sum(f.minutes).over(PartitionBy().orderBy(visits.of(f).day).range(Period.ofDays(1)));
                        })
                        .orderBy(f -> f.lately.descending()),
                new PipelineBuilder("Everyone").from(guests).union(stays.as(GuestFields.TYPE)).crossJoin(days)
                        .cube(f -> Row.of(days.of(f).day), f -> new Row() { IntegerExpr minutes = Sum(f.minutes); })
                        .select(f -> Row.of(f.minutes)),
                new PipelineBuilder("Longest").from(visits).orderBy(f -> f.minutes.descending()).limit(1)
                        .select(f -> new Row() { IntegerExpr twice = Apply(new Twice(), f.minutes); }),
                new PipelineBuilder("Paused").from(members).filter(f -> f.tier.equalTo(wanted.value())).versions(f -> f.member, f -> f.since));
    }
}
