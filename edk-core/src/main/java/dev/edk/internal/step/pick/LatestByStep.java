package dev.edk.internal.step.pick;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Location;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.step.Scope.Place;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.StepInput;
import dev.edk.internal.lower.aggregate.Summary;
import dev.edk.internal.lower.group.GroupingSql;
import dev.edk.internal.lower.rows.Partitioned;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.internal.lower.rows.StepChecks;
import dev.edk.internal.lower.scalar.StringSql;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.sql.TextSql;
import dev.edk.internal.step.Phrases;
import dev.edk.internal.step.StepSite;
import dev.edk.internal.step.SubsetStep;
import dev.edk.internal.tree.Over;
import dev.edk.internal.tree.SortColumn;
import dev.edk.type.Kind;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.List;
import java.util.function.UnaryOperator;

/** Keeps the row with the greatest order for each key. */
@JsonTypeName(Step.STORED_AS + "LatestBy")
public record LatestByStep(Location at, Node key, Node order) implements SubsetStep {

    @Override
    public String name() {
        return "latestBy";
    }

    @Override
    public Step rewrite(UnaryOperator<Node> change) {
        return new LatestByStep(at, change.apply(key), change.apply(order));
    }

    @Override
    public StreamType type(StepInput input) {
        input.scope().check(key, Place.ROW);
        input.scope().check(order, Place.ROW);
        return input.type();
    }

    @Override
    public Stage lower(StepSite site) {
        Sql sql = site.script().sql();
        TextSql text = site.script().text();
        StepChecks checks = site.script().checks();
        Rows rows = site.rows().prepare(key, order);
        List<Term> keys =
                rows.lowerToColumns(GroupingSql.leaves(key)).stream().distinct().toList();
        Term latest = rows.lowerToColumns(List.of(order)).get(0);
        Term rowKey = site.input().key().orElseThrow();
        String shown = "concat_ws(', ', " + Sql.list(keys, text::json) + ")";
        String blank = Sql.chain(
                "OR", keys, part -> part.is(Kind.STRING) ? StringSql.isNullOrBlank(sql, part) : part + " IS NULL");
        checks.refuse(
                Code.NO_LATEST.because("latestBy met $0 with a null or blank key."),
                rows.fork().filter(blank),
                "concat('its key for latestBy is ', " + shown + ")",
                List.of(rowKey));

        Partitioned revisions = new Partitioned(rows, keys, List.of(SortColumn.descending(latest)));
        Term place = revisions.later("row_number()", Type.INTEGER, revisions.inTotalOrder());
        Term rank = revisions.later("rank()", Type.INTEGER, Over.ordered(revisions.order()));
        Term asLate = revisions.later("count(*)", Type.INTEGER, Over.ordered(revisions.order()));
        revisions.flushMostlyAlone();
        Summary tied = new Summary(rows.fork().filter(Sql.fill("($0 = 1 AND $1 > 1)", rank, asLate)), keys);
        String row = sql.struct(site.input().type().value(), site.input().columns());
        String differ = Sql.fill(
                "$0 <> $1",
                tied.of("min(" + row + ")", site.input().type().value()),
                tied.of("max(" + row + ")", site.input().type().value()));
        Term at = latest.with(tied.of("min(" + latest + ")", latest.type()));
        Term least = rowKey.with(tied.extreme("min", rowKey));
        Rows ties = tied.finish().filter(differ);
        ties.keyBy(least);
        checks.refuse(
                Code.NO_LATEST.because(
                        "latestBy cannot choose: for $0, another row differs but has the same key and order."),
                ties,
                Sql.fill("concat($0, ' is tied at ', $1)", shown, text.json(at)),
                List.of(least));
        return site.input().over(rows.filter(place + " = 1"));
    }

    @Override
    public String sentence() {
        return "Keeps, for each " + Phrases.key(key) + ", the row with the greatest " + Phrases.key(order) + ".";
    }

    @Override
    public String each(String before, UnaryOperator<String> others) {
        return Phrases.key(key);
    }
}
