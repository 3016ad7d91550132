package flights;

import static dev.edk.dsl.Aggregations.*;

import dev.edk.dsl.*;
import org.jspecify.annotations.Nullable;

/** The flights of a year between US airports, joined with the airports at both ends. */
public final class Flights implements TemplateDefinition {
    @Schema
    record Airport(String iata, String name, @Nullable String state) {}

    @Schema
    record Route(String origin, String destination, long count) {}

    @Override
    public Template define(Variables vars) {
        var airports = new SourceBuilder("Airports")
                .describedAs("The airports, by their codes")
                .file(AirportFields.TYPE, "airports.csv")
                .nullMarkers("NA")
                .keyBy(airport -> airport.iata)
                .outputStream();
        var routes = new SourceBuilder("Routes")
                .describedAs("The number of flights from one airport to another")
                .file(RouteFields.TYPE, "flights-airport.csv")
                .outputStream();

        var located = new PipelineBuilder("Located")
                .describedAs("Each route with the state that it starts in")
                .from(routes)
                .lookup(
                        airports,
                        route -> route.origin,
                        airport -> airport.iata,
                        (route, airport) -> new RouteFields(route) {
                            StringExpr state = airport.state;
                        })
                .lookup(
                        airports,
                        route -> route.destination,
                        airport -> airport.iata,
                        (route, airport) -> new RouteFields(route) {
                            StringExpr state = route.state;
                            BooleanExpr withinState = route.state.isNotNull().and(route.state.equalTo(airport.state));
                        })
                .outputStream();

        var busiest = new PipelineBuilder("Busiest States")
                .describedAs("The states with the most departures")
                .from(located)
                .aggregate(route -> route.state, route -> new Row() {
                    IntegerExpr departures = Sum(route.count);
                    IntegerExpr withinState = Sum(route.count).where(route.withinState);
                    IntegerExpr origins = DistinctCount(route.origin);
                })
                .topBy(state -> state.departures.descending(), vars.integer("top", 5));

        var unserved = new PipelineBuilder("Unserved")
                .describedAs("The number of airports from which no flight leaves")
                .from(airports)
                .antiJoin(routes, airport -> airport.iata, route -> route.origin)
                .aggregate(airport -> Count());

        return Template.of(busiest, unserved);
    }
}
