package dev.edk.tests.report;

import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.dsl.*;
import dev.edk.engine.Settings;
import dev.edk.internal.export.ColumnProfile;
import dev.edk.internal.export.ColumnProfile.Counts;
import dev.edk.internal.export.ColumnProfile.Histogram;
import dev.edk.internal.read.CommitReader;
import dev.edk.tests.Sandboxed;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** The counts behind the page's charts. */
class ColumnProfileTest extends Sandboxed {
    @Schema
    record Gauge(
            @Nullable Double level, LocalDate day, @Nullable String site, long serial) {}

    @Test
    void everyRowIsCountedOnce() {
        List<Double> levels = Arrays.asList(
                -Double.MAX_VALUE,
                -1e308,
                1.0,
                2.0,
                3.0,
                4.0,
                1e308,
                Double.MAX_VALUE,
                Double.NaN,
                Double.POSITIVE_INFINITY,
                null,
                null);
        List<String> sites = Arrays.asList("a", "a", "a", "b", "b", "c", "d", "e", "f", "g", "null", null);
        box.deploy(new SourceBuilder("Gauges")
                .value(
                        GaugeFields.TYPE,
                        IntStream.range(0, 12)
                                .mapToObj(i -> new Gauge(
                                        levels.get(i),
                                        LocalDate.of(2024, 2, 25).plusDays(i),
                                        sites.get(i),
                                        Long.MAX_VALUE - i % 2))
                                .toList()));
        try (CommitReader reader = new CommitReader(box.workspace(), Settings.defaults());
                CommitReader.Session session = reader.session()) {
            List<ColumnProfile> columns = ColumnProfile.of(session.rows("Writeable.Gauges"));
            assertThat(columns).map(ColumnProfile::nulls).containsExactly(2L, 0L, 1L, 0L);
            assertThat(columns.get(0).spread()).isInstanceOfSatisfying(Histogram.class, level -> {
                assertThat(level.notFinite()).isEqualTo(2);
                assertThat(level.steps()).hasSize(20).startsWith(1L).endsWith(1L);
                assertThat(level.steps().stream().mapToLong(rows -> rows).sum()).isEqualTo(8);
            });
            assertThat(columns.get(1).spread())
                    .isEqualTo(new Histogram("2024-02-25", "2024-03-07", Collections.nCopies(12, 1L), 0));
            assertThat(columns.get(2).spread())
                    .isEqualTo(new Counts(
                            List.of(
                                    Map.entry("a", 3L),
                                    Map.entry("b", 2L),
                                    Map.entry("c", 1L),
                                    Map.entry("d", 1L),
                                    Map.entry("e", 1L)),
                            8));
            // As floats these two are one number.
            assertThat(columns.get(3).spread())
                    .isEqualTo(new Counts(
                            List.of(Map.entry("9223372036854775806", 6L), Map.entry("9223372036854775807", 6L)), 2));
        }
    }
}
