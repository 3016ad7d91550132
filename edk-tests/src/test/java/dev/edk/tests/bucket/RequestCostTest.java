package dev.edk.tests.bucket;

import static dev.edk.dsl.Aggregations.Sum;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Batch;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.TemplatePart;
import dev.edk.tests.Sandbox;
import dev.edk.tests.s3.Bucket.Traffic;
import dev.edk.tests.s3.Relay.Request;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Counts requests and bytes early and late in a workspace's life, and prints them. As a benchmark it is given many more commits. */
class RequestCostTest extends InBucket {
    private static final int EARLY = 15;
    private static final int LATE = Integer.getInteger("edk.commits", 60);
    private static final int ACCOUNTS = 1000;

    @Schema
    record Balance(long account, long cents) {}

    private final TemplatePart template = balances();
    private long sequence;

    /** The rows stay as many, so that only the commits grow. */
    private static TemplatePart balances() {
        return from(
                        "Total",
                        new SourceBuilder("Balances")
                                .feed(BalanceFields.TYPE)
                                .keyBy(f -> f.account)
                                .outputStream())
                .aggregate(f -> Sum(f.cents));
    }

    private void upsert(Sandbox writer, int rows) {
        sequence++;
        writer.edk.write(Batch.from("queue", sequence)
                .upsert(
                        "Writeable.Balances",
                        BalanceFields.TYPE,
                        LongStream.range(0, rows)
                                .mapToObj(account -> new Balance(account, sequence))
                                .toList()));
    }

    private Map<String, Traffic> costsAt(int commits) {
        while (sequence < commits) {
            upsert(box, 10);
        }
        Map<String, Traffic> costs = new LinkedHashMap<>();
        costs.put("A batch, from a running program", bucket.traffic(() -> upsert(box, 10)));
        costs.put("A read, from a running program", bucket.traffic(() -> box.get("Total")));
        costs.put("A batch, from an empty disk", bucket.traffic(() -> upsert(newMachine(), 10)));
        costs.put(
                "A read, from an empty disk",
                bucket.traffic(
                        () -> assertThat(newMachine().get("Total")).isEqualTo("" + (10 * sequence + ACCOUNTS - 10))));
        costs.put(
                "A deploy with nothing changed, from an empty disk",
                bucket.traffic(() -> newMachine().deploy(template)));
        return costs;
    }

    private static String shown(Traffic cost) {
        Predicate<Request> dear = request -> request.lists() || request.method().matches("PUT|POST");
        return String.format(
                Locale.ROOT,
                "%d + %d | %.0f / %.0f",
                cost.requests().stream().filter(dear).count(),
                cost.requests().stream().filter(dear.negate()).count(),
                cost.sent() / 1e3,
                cost.received() / 1e3);
    }

    @Test
    void nothingGrowsWithTheNumberOfCommits() {
        box.deploy(template);
        upsert(box, ACCOUNTS);
        Map<String, Traffic> early = costsAt(EARLY);
        Map<String, Traffic> late = costsAt(LATE);
        System.out.printf(
                "| Command | After %d commits: PUT and LIST + GET and HEAD | kB up / down | After %d | kB |%n|---|---|---|---|---|%n",
                EARLY, LATE);
        early.forEach((name, cost) ->
                System.out.println("| " + name + " | " + shown(cost) + " | " + shown(late.get(name)) + " |"));
        early.forEach((name, cost) -> {
            assertThat(late.get(name).requests())
                    .as(name)
                    .hasSizeLessThanOrEqualTo(cost.requests().size());
            // The numbers in the log get longer.
            assertThat(late.get(name).sent() + late.get(name).received())
                    .as(name)
                    .isLessThan((cost.sent() + cost.received()) * 105 / 100);
        });
    }
}
