package dev.edk.tests.engine;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.dsl.*;
import dev.edk.tests.Sandboxed;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Enough rows to fill pages, dictionaries and more than one row group. */
@Tag("engine")
class FullPagesTest extends Sandboxed {
    @Schema
    record Posting(
            long id,
            String name,
            long code,
            double weight,
            @Decimal(precision = 20, scale = 2) BigDecimal price,
            LocalDate day,
            Instant at,
            List<String> tags) {}

    /** Each of 2,500 values is in 60 of 150,000 rows. The folder is read in place, and the file is stored. */
    @ParameterizedTest
    @ValueSource(strings = {"lz4_raw", "zstd"})
    void eitherEngineReadsWhatWeAndOthersStore(String codec) {
        box.write("in/_SUCCESS", "");
        duck("""
                COPY (SELECT range AS id, 'customer number ' || n AS name, n AS code, n / 4 AS weight, CAST(n AS DECIMAL(20, 2)) AS price,
                    DATE '2000-01-01' + CAST(n AS INTEGER) AS day, to_timestamp(n) AS "at", ['tag number ' || n] AS tags
                FROM (SELECT range, range % 2500 AS n FROM range(150000))) TO '""" + box.root.resolve("in/a.parquet").toString().replace("'", "''") + "' (COMPRESSION " + codec + ")");
        box.deploy(
                summary("InPlace", new SourceBuilder("Folder").external(PostingFields.TYPE, "in")),
                summary("Stored", new SourceBuilder("File").file(PostingFields.TYPE, "in/a.parquet")));

        String expected = "60," + (60 * 7 + 2500L * 59 * 60 / 2);
        assertThat(List.of(box.rows("InPlace"), box.rows("Stored"))).containsOnly(List.of(expected));
        String stored = box.path(box.stored("Source.File").files().get(0)).toString();
        assertThat(duck("SELECT DISTINCT compression FROM parquet_metadata('"
                        + stored.replace("'", "''").replace("[", "[[]") + "')"))
                .containsExactly("SNAPPY");
    }

    private static TemplatePart summary(String name, CollectionSource<PostingFields> source) {
        return from(name, source.outputStream())
                .filter(f -> f.name.equalTo("customer number 7")
                        .and(f.code.equalTo(7))
                        .and(f.weight.equalTo(1.75))
                        .and(f.price.lessThan(new BigDecimal("8.00")))
                        .and(f.day.lessThan(LocalDate.of(2005, 1, 1)))
                        .and(f.at.equalTo(Instant.ofEpochSecond(7)))
                        .and(f.tags.contains("tag number 7")))
                .aggregate(f -> new Row() {
                    IntegerExpr n = Count(), ids = Sum(f.id);
                });
    }
}
