package dev.edk.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.internal.sql.Layout;
import dev.edk.internal.workspace.record.Identity;
import dev.edk.internal.workspace.record.Run;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** How segments are packed into batches. */
class BatchPlanTest {
    private static List<StoredStream> days(int count, long rows) {
        return List.of(new StoredStream(
                "Source.Days",
                Layout.computed(StreamType.single(Type.INTEGER)),
                Identity.of("days", Map.of()),
                Storage.InFiles.computed(IntStream.range(0, count)
                        .mapToObj(day -> new Segment(day + ".csv", "hash", List.of(), rows, List.of()))
                        .toList()),
                Run.NONE));
    }

    @Test
    void smallFilesShareABatchAndLargeOnesDoNot() {
        assertThat(BatchPlan.of(days(3200, 100), List.of()).batches()).hasSize(32);
        assertThat(BatchPlan.of(days(365, 82_000), List.of()).batches()).hasSize(365);
        assertThat(BatchPlan.of(days(2048, 1_000_000), List.of()).batches()).hasSize(1024);
    }

    @Test
    void yearsOfSmallDaysAreCompactedALittleAtATime() {
        BatchPlan plan = BatchPlan.of(days(1, 100), List.of());
        long read = 0;
        for (int day = 2; day <= 1000; day++) {
            plan = BatchPlan.of(days(day, 100), plan.batches());
            assertThat(plan.count(batch -> true)).isEqualTo(day);
            assertThat(plan.batches().size()).isLessThanOrEqualTo(2 * 32 + 16);
            long changed = plan.count(plan.changed()::contains);
            assertThat(changed).isLessThanOrEqualTo(1 + day / 4);
            read += changed;
        }
        assertThat(read).as("days read, compaction included").isLessThan(10 * 1000);
    }
}
