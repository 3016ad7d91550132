package dev.edk.tests.engine;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Analytics.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Code;
import dev.edk.dsl.*;
import dev.edk.internal.program.Count;
import dev.edk.tests.Care;
import dev.edk.tests.Sandboxed;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What no result and no check needs is never evaluated, in the fast form or in any other. */
@Tag("engine")
class UnneededValueTest extends Sandboxed {
    @Schema
    record Squared(long n, double x, long square) {}

    private static final long HUGE = 4_000_000_000L;

    private static final CollectionStream<SquaredFields> ENTRIES = source(
            "Entries",
            SquaredFields.TYPE,
            List.of(new Squared(HUGE, 1.5, 0), new Squared(2, 1e-12, 0), new Squared(3, 2, 0)));

    private static CollectionPipeline<SquaredFields> squared(String name) {
        return from(name, ENTRIES).select(f -> new SquaredFields(f.n, f.x, f.n.times(f.n)));
    }

    @ParameterizedTest
    @EnumSource(Care.class)
    void anOverflowThatNothingReadsFailsNothing(Care care) {
        var small = source("Small", SquaredFields.TYPE, List.of(new Squared(2, 0, 0), new Squared(3, 0, 0)));
        box.edk.deploy(
                Template.of(
                        squared("Column").aggregate(f -> Row.of(Map.of("m", Sum(f.n.plus(1)), "total", Sum(f.x)))),
                        squared("Filtered")
                                .filter(f -> f.n.minus(1).lessThan(10))
                                .aggregate(f -> Sum(f.square)),
                        squared("Joined")
                                .semiJoin(small, f -> f.n.plus(0), f -> f.n)
                                .aggregate(f -> Sum(f.square)),
                        squared("Top")
                                .topBy(f -> f.n, 2)
                                .warnEvery(f -> f.n.equalTo(2), f -> f.n.toText())
                                .aggregate(f -> Sum(f.square)),
                        squared("Neighbour")
                                .offset(
                                        f -> Expressions.Const(1),
                                        f -> f.n,
                                        -1,
                                        (f, before) -> new SquaredFields(before.n, f.x, f.n))
                                .aggregate(f -> Sum(f.n)),
                        squared("Mode")
                                .aggregate(f -> f.n.lessThan(10), f -> new Row() {
                                    IntegerExpr usual = Mode(f.square);
                                })
                                .aggregate(f -> Count()),
                        squared("Window")
                                .select(f -> new SquaredFields(
                                        f.n, f.x, Median(f.square).over(PartitionBy())))
                                .aggregate(f -> Maximum(f.n))),
                box.root,
                options().withCareful(care == Care.CAREFUL));
        assertThat(box.records("Column")).containsExactly(Map.of("m", HUGE + 8, "total", 3.5 + 1e-12));
        assertThat(Stream.of("Filtered", "Joined", "Top", "Neighbour", "Mode", "Window")
                        .map(name -> box.values(name).get(0)))
                .containsExactly(13L, 13L, 13L, 5L, 2L, HUGE);
    }

    @Test
    void aCheckSeesTheRowsThatALaterStepDrops() {
        assertThat(box.failure(from("Out", ENTRIES)
                                .errorEvery(f -> f.n.greaterThan(10), f -> f.n.toText())
                                .filter(f -> f.n.lessThan(10)))
                        .code())
                .isEqualTo(Code.CHECK_FAILED);
        assertThat(box.failure(from("Out", ENTRIES)
                                .lookup(
                                        source("Small", SquaredFields.TYPE, List.of(new Squared(2, 0, 0))),
                                        f -> f.n,
                                        f -> f.n,
                                        (f, other) -> f)
                                .filter(f -> f.n.equalTo(2)))
                        .code())
                .isEqualTo(Code.NO_MATCH);
    }
}
