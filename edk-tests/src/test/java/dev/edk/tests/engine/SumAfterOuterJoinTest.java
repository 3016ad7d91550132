package dev.edk.tests.engine;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.tests.Sandbox.source;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.dsl.*;
import dev.edk.tests.Sandboxed;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An engine that proves the right side of an outer join empty, or small, must not bound a later sum by that side's rows. */
@Tag("engine")
class SumAfterOuterJoinTest extends Sandboxed {
    @Schema
    record Movement(long account, long amount) {}

    private static final CollectionStream<MovementFields> MOVEMENTS = source(
            "Movements", MovementFields.TYPE, List.of(new Movement(1, -1), new Movement(1, 5), new Movement(1, 5)));
    private static final CollectionStream<MovementFields> LIMITS =
            source("Limits", MovementFields.TYPE, List.of(new Movement(1, 2), new Movement(2, 3)));

    @Test
    void aFilterSeesTheSumOfRowsThatMatchedNothing() {
        box.deploy(new PipelineBuilder("Out")
                .from(MOVEMENTS)
                .leftJoinMany(
                        LIMITS,
                        (l, r) -> l.account
                                .equalTo(r.account)
                                .and(r.amount.greaterThan(70))
                                .and(r.amount.greaterThan(5).or(r.account.greaterThan(9))),
                        (l, r) -> new Row() {
                            IntegerExpr account = l.account, amount = l.amount, limit = r.amount;
                        })
                .aggregate(f -> f.account, f -> new Row() {
                    IntegerExpr total = Sum(f.amount), matches = Count(f.limit);
                })
                .filter(f -> f.total.greaterThan(8)));
        assertThat(box.rows("Out")).containsExactly("1,9,0");
    }
}
