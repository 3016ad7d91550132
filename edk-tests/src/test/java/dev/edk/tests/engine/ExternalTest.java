package dev.edk.tests.engine;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Action;
import dev.edk.diagnostic.Category;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.*;
import dev.edk.dsl.ArrayExpr;
import dev.edk.dsl.CollectionStream;
import dev.edk.dsl.DateTimeExpr;
import dev.edk.dsl.Expressions;
import dev.edk.dsl.FloatExpr;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.StringExpr;
import dev.edk.dsl.TemplatePart;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Parquet folders that are read where they lie. */
@Tag("engine")
class ExternalTest extends Sandboxed {
    @Schema
    record Trip(
            long year,
            @Nullable String k,
            long riderCount,
            Double fare,
            Instant start,
            @Nullable List<@Nullable String> stops) {}

    private static final CollectionStream<TripFields> TRIPS =
            new SourceBuilder("Trips").external(TripFields.TYPE, "trips").outputStream();

    private Path file(String name, String columns) {
        Path file = box.write("trips/" + name, "");
        duck("COPY (SELECT " + columns
                + ", TIMESTAMP '2024-01-01 10:00:00' AS start, ['x'] AS stops, 'unread' AS extra FROM range(2)) TO '"
                + file.toString().replace("'", "''") + "' (FORMAT parquet)");
        return file;
    }

    private static TemplatePart totals() {
        return from("Totals", TRIPS).aggregate(f -> Row.of(f.year, f.k), f -> new Row() {
            IntegerExpr riders = Sum(f.riderCount);
            FloatExpr fare = Sum(f.fare);
            DateTimeExpr first = Minimum(f.start);
        });
    }

    @Test
    void partitionsAreColumnsAndTheListingIsTheFingerprint() {
        file("year=2023/k=a%2Fb+c/p.parquet", "1::INTEGER AS rider_count, 1.5::FLOAT AS fare");
        file("year=2024/k=__HIVE_DEFAULT_PARTITION__/p.parquet", "5000000000 AS rider_count, 0.1::DOUBLE AS fare");
        box.write("trips/_temporary/0/p.parquet", "unfinished");
        var names = from("Names", TRIPS)
                .select(f -> new Row() {
                    StringExpr file = Expressions.FileOf(f);
                    ArrayExpr<StringExpr> stops = f.stops;
                })
                .topBy(f -> f.file, 1);
        box.deploy(totals(), names);
        assertThat(box.rows("Totals"))
                .containsExactly(
                        "2023,a/b+c,2,3.0,2024-01-01T10:00:00.000Z", "2024,,10000000000,0.2,2024-01-01T10:00:00.000Z");
        assertThat(box.get("Names"))
                .isEqualTo(
                        "[{key:{file:year=2023/k=a%2Fb+c/p.parquet,row:0},value:{file:year=2023/k=a%2Fb+c/p.parquet,stops:[x]}}]");
        assertThat(box.stored("Source.Trips").files()).isEmpty();
        assertThat(box.rows("Source.Trips")).hasSize(4);
        assertThat(box.deploy(totals()).action("Pipeline.Totals")).isEqualTo(Action.UNCHANGED);
        file("year=2025/k=z/p.parquet", "1 AS rider_count, NULL::DOUBLE AS fare");
        assertThat(problem(() -> box.rows("Source.Trips")).code()).isEqualTo(Code.FILE_CHANGED);
        assertThat(box.deploy(totals()).action("Pipeline.Totals")).isEqualTo(Action.BUILT);
    }

    @Test
    void aFilterOnAPartitionSkipsTheOtherFiles() throws IOException {
        file("year=2023/k=a/p.parquet", "1 AS rider_count, 1.5::DOUBLE AS fare");
        Path other = file("year=2024/k=a/p.parquet", "2 AS rider_count, 1.5::DOUBLE AS fare");
        // The footer stays sound, but reading this file's pages fails.
        byte[] bytes = Files.readAllBytes(other);
        Arrays.fill(bytes, 4, 60, (byte) 0x7F);
        Files.write(other, bytes);
        box.deploy(from("Old", TRIPS).filter(f -> f.year.lessThan(2024)).aggregate(f -> Sum(f.riderCount)));
        assertThat(box.values("Old")).containsExactly(2L);
        assertThat(box.failure(totals()).code().category()).isEqualTo(Category.ENGINE);
    }

    @Test
    void everyFilesSchemaIsChecked() throws IOException {
        file("year=2023/k=a/1.parquet", "1 AS rider_count, 1.5::DOUBLE AS fare");
        Map.of(
                        "1.5 AS rider_count, 1.5::DOUBLE AS fare",
                        "holds DECIMAL(2,1)",
                        "NULL::INTEGER AS rider_count, 1.5::DOUBLE AS fare",
                        "holds nulls",
                        "1 AS rider_count",
                        "no column \"fare\"")
                .forEach((columns, words) -> {
                    file("year=2023/k=a/2.parquet", columns);
                    Diagnostic problem = box.failure(totals());
                    assertThat(problem.message()).contains(words);
                    assertThat(problem.location().file()).endsWith("2.parquet");
                });
        Files.delete(box.root.resolve("trips/year=2023/k=a/2.parquet"));
        file("year=20.5/k=a/1.parquet", "1 AS rider_count, 1.5::DOUBLE AS fare");
        assertThat(box.failure(totals()).message()).contains("\"20.5\" is not an Integer");
    }
}
