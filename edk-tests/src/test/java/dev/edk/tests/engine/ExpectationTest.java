package dev.edk.tests.engine;

import static dev.edk.dsl.Expressions.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Message;
import dev.edk.dsl.*;
import dev.edk.tests.Sandboxed;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The checks with ready messages. */
@Tag("engine")
class ExpectationTest extends Sandboxed {
    @Schema
    record Ticket(@Nullable String id, @Nullable String shop, Long qty) {}

    private final CollectionStream<TicketFields> shops = source(
            "Shops",
            TicketFields.TYPE,
            List.of(new Ticket("1", "x", 1L), new Ticket("2", "x", 1L), new Ticket("3", null, 1L)));
    private final CollectionStream<TicketFields> bad = source(
            "Sales",
            TicketFields.TYPE,
            List.of(
                    new Ticket("twin", "x", 1L),
                    new Ticket("twin", "ghost", null),
                    new Ticket(null, null, 7L),
                    new Ticket(null, "x", 2L)));

    private CollectionPipeline<TicketFields> expecting(String name, CollectionStream<TicketFields> rows) {
        return from(name, rows)
                .expectUnique(f -> f.id)
                .expectPresent(f -> f.qty)
                .expectIn(f -> f.qty, List.of(1L, 2L))
                .expectReferences(shops, f -> f.shop, s -> s.shop);
    }

    private static void allAreReported(List<Diagnostic> found) {
        assertThat(found.stream().map(Diagnostic::message).collect(Collectors.joining("\n")))
                .contains(
                        "id \"twin\" should be unique, but is in 2 rows",
                        "qty should be present",
                        "qty 7 should be one of 1, 2",
                        "shop \"ghost\" is in no row of Writeable.Shops");
        assertThat(found.stream().map(problem -> problem.location().line()).distinct())
                .hasSize(4);
    }

    @Test
    void checksInARowAllReport() {
        allAreReported(problems(() -> box.deployHard(expecting("Out", bad))));
    }

    @Test
    void warningsKeepEveryRow() {
        box.deployHard(from("Out", bad)
                .warnUnlessUnique(f -> f.id)
                .warnUnlessPresent(f -> f.qty)
                .warnUnlessIn(f -> f.qty, List.of(1L, 2L))
                .warnUnlessReferences(shops, f -> f.shop, s -> s.shop));
        allAreReported(box.stored("Out").run().messages().stream()
                .map(Message::diagnostic)
                .toList());
        assertThat(box.rows("Out")).hasSize(4);
    }

    @Test
    void nullKeysAndNoRowsPass() {
        box.deploy(
                expecting("Out", bad.filter(f -> f.id.isNull()).select(f -> new TicketFields(f.id, f.shop, Const(1)))),
                expecting("None", bad.filter(f -> Const(false))));
        assertThat(box.rows("Out")).containsExactly(",,1", ",x,1");
        assertThat(box.rows("None")).isEmpty();
    }

    @Test
    void aLaterFilterHidesNothing() {
        assertThat(problems(() -> box.deployHard(expecting("Out", bad).filter(f -> f.shop.equalTo("x")))))
                .hasSizeGreaterThanOrEqualTo(4);
    }
}
