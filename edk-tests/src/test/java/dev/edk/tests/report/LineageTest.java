package dev.edk.tests.report;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Analytics.*;
import static dev.edk.dsl.Expressions.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.dsl.*;
import dev.edk.dsl.ArrayExpr;
import dev.edk.dsl.CollectionStream;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.StringExpr;
import dev.edk.dsl.Template;
import dev.edk.dsl.TemplatePart;
import dev.edk.internal.describe.Derivation;
import dev.edk.internal.describe.Lineage;
import dev.edk.internal.facade.Templates;
import dev.edk.internal.graph.Graph;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A column leads back to the columns that its values come from, and to no others. */
class LineageTest {
    @Schema
    record Trip(String car, String driver, long day, long km, long litres) {}

    @Schema
    record Car(String car, String make, long seats) {}

    private final CollectionStream<TripFields> trips =
            new SourceBuilder("Trips").file(TripFields.TYPE, "trips.csv").outputStream();
    private final CollectionStream<CarFields> cars = new SourceBuilder("Cars")
            .file(CarFields.TYPE, "cars.csv")
            .keyBy(c -> c.car)
            .outputStream();

    /** Each flat column with its origins, as in "km: Trips.km". */
    private static List<String> origins(TemplatePart pipeline) {
        Graph graph = Templates.graph(Template.of(pipeline));
        Lineage lineage = new Lineage(graph);
        return graph.type("Pipeline.P").flatColumns().stream()
                .map(column -> (column.name() + ": "
                                + String.join(" ", lineage.of("Pipeline.P", column.name()))
                                        .replace("Source.", ""))
                        .strip())
                .toList();
    }

    @Test
    void aNeighbourGivesOnlyTheColumnThatIsRead() {
        assertThat(origins(from("P", trips).offset(f -> f.car, f -> f.day, -1, (f, before) -> new Row() {
                    IntegerExpr more = f.km.minus(before.km);
                    StringExpr last = before.driver;
                })))
                .containsExactly("more: Trips.km", "last: Trips.driver");
    }

    @Test
    void aRowThatIsKeptAsAColumnKeepsItsFieldsApart() {
        assertThat(origins(from("P", trips)
                        .offset(f -> f.car, f -> f.day, 1, (f, after) -> new Row() {
                            TripFields next = after;
                        })
                        .select(f -> new Row() {
                            IntegerExpr km = f.next.km;
                        })))
                .containsExactly("km: Trips.km");
    }

    @Test
    void aRankComesFromItsOrder() {
        assertThat(origins(from("P", trips).select(f -> new Row() {
                    IntegerExpr place = Rank().over(PartitionBy(f.car).orderBy(f.km));
                    IntegerExpr soFar =
                            Sum(f.litres).over(PartitionBy(f.car).orderBy(f.day).cumulative());
                })))
                .containsExactly("place: Trips.km", "soFar: Trips.litres");
    }

    @Test
    void aJoinedRowGivesOnlyTheColumnThatIsRead() {
        assertThat(origins(from("P", trips)
                        .leftJoin(cars, f -> f.car, c -> c.car)
                        .select(f -> new Row() {
                            StringExpr make = cars.of(f).make;
                        })))
                .containsExactly("make: Cars.make");
    }

    @Test
    void eachPartOfAKeyHasItsOwnOriginInLaterPipelinesToo() {
        var sums = from("Sums", trips).aggregate(f -> Row.of(f.car, f.driver), f -> new Row() {
            IntegerExpr km = Sum(f.km);
        });
        assertThat(origins(from("P", sums.outputStream()).select(f -> new Row() {
                    StringExpr who = Key(f, Row.class).string("driver");
                })))
                .containsExactly("car: Trips.car", "driver: Trips.driver", "who: Trips.driver");
    }

    @Test
    void subtotalsAndCrossTablesKeepTheirKeysApart() {
        assertThat(origins(from("P", trips).rollup(f -> Row.of(f.car, f.driver), f -> new Row() {
                    IntegerExpr km = Sum(f.km);
                })))
                .containsExactly("car: Trips.car", "driver: Trips.driver", "level:", "km: Trips.km");
        assertThat(origins(from("P", trips).crosstab(f -> f.car, f -> f.driver, f -> new Row() {
                    IntegerExpr km = Sum(f.km);
                })))
                .containsExactly("row: Trips.car", "column: Trips.driver", "margin:", "km: Trips.km");
    }

    @Test
    void rowsInACollectionKeepTheirFieldsApart() {
        assertThat(origins(from("P", trips).aggregate(f -> f.car, f -> new Row() {
                    ArrayExpr<IntegerExpr> distances = CollectArray(f).map(trip -> trip.km);
                })))
                .containsExactly("car: Trips.car", "distances: Trips.km");
    }

    @Test
    void aLookupInAStreamReadsItsKeyAndOneColumn() {
        assertThat(origins(from("P", trips).select(f -> new Row() {
                    IntegerExpr seats = cars.value(StringExpr.class).get(f.car).seats;
                })))
                .containsExactly("seats: Cars.car Cars.seats Trips.car");
    }

    @Test
    void aFormulaBeforeAUnionSaysWhichRowsItIsFor() {
        var names = from("P", trips)
                .select(f -> new Row() {
                    StringExpr name = f.driver;
                })
                .union(cars.select(c -> new Row() {
                    StringExpr name = c.make;
                }));
        assertThat(new Lineage(Templates.graph(Template.of(names)))
                        .derivation(new Derivation.Column("Pipeline.P", "name"))
                        .formulas())
                .map(step -> step.formula() + " " + step.context())
                .containsExactly("driver for the rows from Source.Trips", "make for the rows from Source.Cars");
    }

    @Test
    void theFormulasOfOnePipelineComeInTheirOrder() {
        var pipeline = from("P", trips)
                .select(f -> new Row() {
                    StringExpr who = f.driver;
                    IntegerExpr metres = f.km.times(1000);
                })
                .aggregate(f -> f.who, f -> new Row() {
                    IntegerExpr longest = Maximum(f.metres);
                });
        Lineage lineage = new Lineage(Templates.graph(Template.of(pipeline)));
        Derivation longest = lineage.derivation(new Derivation.Column("Pipeline.P", "longest"));
        assertThat(longest.formulas())
                .map(step -> (step.name() + " = " + step.formula() + " " + step.context()).strip())
                .containsExactly("metres = km * 1000", "longest = Maximum(metres) for each who");
        assertThat(longest.inputs()).containsExactly(new Derivation.Column("Source.Trips", "km"));
        assertThat(lineage.derivation(new Derivation.Column("Pipeline.P", "who"))
                        .formulas())
                .map(Derivation.Computation::formula)
                .containsExactly("driver");
    }
}
