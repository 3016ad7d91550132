package dev.edk.tests.workspace;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Action;
import dev.edk.dsl.*;
import dev.edk.internal.program.Count;
import dev.edk.tests.Sandbox;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What takes another path on many rows or many bytes. */
@Tag("disk")
class LargeInputTest {
    @Schema
    record Sample(long group, double x) {}

    private static final CollectionStream<SampleFields> SAMPLES =
            new SourceBuilder("Samples").file(SampleFields.TYPE, "in.parquet").outputStream();

    /** Group g holds g, g + groups, g + 2 * groups and so on. */
    private static void write(Path root, long rows, long groups) {
        duck("COPY (SELECT i % " + groups + " AS \"group\", i::DOUBLE AS x FROM range(" + rows + ") t(i)) TO '"
                + root.resolve("in.parquet") + "'");
    }

    @Test
    void aMedianOfMoreValuesThanMemoryHolds(@TempDir Path root) {
        Sandbox box = new Sandbox(
                root,
                settings("duckdb").withMemoryLimit(OptionalLong.of(200L << 20)).withThreads(1));
        write(root, 3_000_000, 10);
        box.deployHard(from("Middle", SAMPLES).aggregate(f -> f.group, f -> new Row() {
            FloatExpr a = Median(f.x);
            FloatExpr b = Median(f.x.negate());
            FloatExpr c = Median(f.x.times(2));
        }));
        assertThat(box.values("Middle"))
                .isEqualTo(LongStream.range(0, 10)
                        .mapToObj(g -> List.of(g, List.of(1_500_000.0 + g, -1_499_990.0 - g, 3_000_000.0 + 2 * g)))
                        .toList());
    }

    /** Row groups of the usual number of rows would not fit. */
    @Test
    void manyColumnsAreStoredWithinTheMemoryLimit(@TempDir Path root) {
        Sandbox box = new Sandbox(
                root,
                settings("duckdb").withMemoryLimit(OptionalLong.of(100L << 20)).withThreads(1));
        write(root, 100_000, 100_000);
        box.deploy(from("Wide", SAMPLES)
                .select(f -> Row.of(IntStream.range(0, 150)
                        .boxed()
                        .collect(Collectors.toMap(i -> "c" + i, i -> f.group.plus(i))))));
        String file = "'" + box.path(box.stored("Wide").files().get(0)) + "'";
        assertThat(duck("SELECT sum(c149) FROM " + file)).containsExactly("" + (100_000L * 99_999 / 2 + 149 * 100_000));
        assertThat(Long.parseLong(duck("SELECT max(row_group_num_rows) FROM parquet_metadata(" + file + ")")
                                .get(0))
                        * 150
                        * Long.BYTES)
                .isLessThan(30L << 20);
    }

    @Test
    void manyGroupsAndDamageDeepInAFile(@TempDir Path root) throws IOException {
        Sandbox box = new Sandbox(root);
        write(root, 2_000_000, 100_000);
        TemplatePart wrong = from("Wrong", SAMPLES)
                .aggregate(f -> f.group, f -> new Row() {
                    FloatExpr rest = Sum(f.x).minus(f.group.times(20));
                })
                .filter(f -> f.rest.notEqualTo(100_000.0 * (19 * 20 / 2)))
                .aggregate(f -> Count());
        box.deploy(wrong);
        assertThat(box.values("Wrong")).containsExactly(0L);
        Path stored = root.resolve("workspace/data")
                .resolve(box.stored("Source.Samples").files().get(0).name());
        try (RandomAccessFile file = new RandomAccessFile(stored.toFile(), "rw")) {
            assertThat(file.length()).isGreaterThan(9L << 20);
            file.seek(9L << 20);
            int old = file.read();
            file.seek(9L << 20);
            file.write(~old);
        }
        assertThat(box.deploy(wrong).action("Source.Samples")).isEqualTo(Action.BUILT);
    }
}
