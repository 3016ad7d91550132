package dev.edk.tests.service;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Expressions.*;
import static dev.edk.tests.Sandbox.*;
import static dev.edk.tests.service.Billing.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.*;
import dev.edk.deploy.Batch;
import dev.edk.deploy.Edk;
import dev.edk.dsl.*;
import dev.edk.tests.Killing;
import dev.edk.tests.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.*;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A producer in a process of its own resumes from its position, and is killed again and again. Batch n has the uses 3n to 3n + 2. */
class KilledProducerTest {
    private static final int KILLS = Integer.getInteger("edk.kills", System.getenv("CI") == null ? 2 : 20);

    /** Takes the workspace's folder, and prints each sequence that is committed. It first repeats the last batch, as one that never heard of it would. */
    public static void main(String[] arguments) {
        Edk edk = Edk.open(arguments[0]);
        for (long sequence = position(edk).orElseThrow(); ; sequence++) {
            edk.write(Batch.from("queue", sequence)
                    .append(
                            USES,
                            UseFields.TYPE,
                            LongStream.range(3 * sequence, 3 * sequence + 3)
                                    .mapToObj(units -> new Use("a", units))
                                    .toList()));
            System.out.println(sequence);
        }
    }

    @Test
    void everyRowCountsExactlyOnce(@TempDir Path folder) throws IOException, InterruptedException {
        Sandbox box = new Sandbox(folder);
        start(box);
        Random random = new Random(1);
        for (int kill = 0; kill < KILLS; kill++) {
            long acknowledged = Killing.run(KilledProducerTest.class, folder, random, 3, box.place());
            long position = position(box.edk).orElseThrow();
            assertThat(position).isBetween(acknowledged, acknowledged + 1);
            long[] units = LongStream.range(6, 3 * position + 3).toArray();
            assertThat(box.records(USES).stream()
                            .mapToLong(row -> (Long) row.get("units"))
                            .toArray())
                    .isEqualTo(units);
            assertThat(box.rows("Bills"))
                    .containsExactly("a," + 2 * LongStream.of(units).sum());
            box.edk.verify();
        }
    }
}
