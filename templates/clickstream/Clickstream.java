package clickstream;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Groupers.*;

import dev.edk.dsl.*;
import java.time.Duration;
import java.time.Instant;

/** Hourly counts, sessions and a funnel, from a log of page views in the order of their arrival. */
public final class Clickstream implements TemplateDefinition {
    @Schema
    record Click(String user, Instant time, String page) {}

    private static DateTimeExpr first(ClickFields click, String page) {
        return Minimum(click.time).where(click.page.equalTo(page));
    }

    @Override
    public Template define(Variables vars) {
        var clicks = new SourceBuilder("Clicks")
                .describedAs("Page views, in the order of their arrival")
                .file(ClickFields.TYPE, "clicks.jsonl");
        var gap = vars.duration("gap", Duration.ofMinutes(30));

        var hourly = new PipelineBuilder("Hourly")
                .describedAs("Views and visitors in each hour, without views that arrived late")
                .from(clicks.watermark(click -> click.time, vars.duration("lateness", Duration.ofMinutes(15)))
                        .outputStream())
                .aggregate(click -> Tumbling(click.time, Duration.ofHours(1)), click -> new Row() {
                    IntegerExpr views = Count();
                    IntegerExpr users = DistinctCount(click.user);
                });

        var sessions = new PipelineBuilder("Sessions")
                .describedAs("Each user's visits, which end after a pause")
                .from(clicks.outputStream())
                .aggregate(
                        click -> new Row() {
                            StringExpr user = click.user;
                            Window visit = Session(click.time, gap);
                        },
                        click -> new Row() {
                            FloatExpr seconds = Span(click.time);
                            DateTimeExpr viewed = first(click, "product");
                            DateTimeExpr carted = first(click, "cart");
                            DateTimeExpr paid = Maximum(click.time).where(click.page.equalTo("paid"));
                        });

        var funnel = new PipelineBuilder("Funnel")
                .describedAs("How many visits went on from a product to the cart and to payment")
                .from(sessions.outputStream())
                .aggregate(visit -> {
                    var cart = visit.carted.greaterThan(visit.viewed);
                    return new Row() {
                        IntegerExpr visits = Count();
                        IntegerExpr viewed = Count(visit.viewed);
                        IntegerExpr carted = Count().where(cart);
                        IntegerExpr paid = Count().where(cart.and(visit.paid.greaterThan(visit.carted)));
                    };
                });

        return Template.of(hourly, funnel);
    }
}
