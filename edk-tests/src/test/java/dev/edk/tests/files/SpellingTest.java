package dev.edk.tests.files;

import static dev.edk.tests.Sandbox.problem;
import static dev.edk.tests.Sandbox.source;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.DateExpr;
import dev.edk.dsl.DateTimeExpr;
import dev.edk.dsl.Decimal;
import dev.edk.dsl.FileSource;
import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.tests.Sandbox;
import dev.edk.tests.Sandboxed;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Amounts, markers, years and spaces as people write them. */
class SpellingTest extends Sandboxed {
    @Schema
    record SpeltPrice(
            @Nullable @Decimal(precision = 12, scale = 3) BigDecimal net,
            @Nullable @Decimal(precision = 12, scale = 3) BigDecimal gross) {}

    @Schema
    record Titled(String title) {}

    @Schema
    record SpeltPerson(String id, long n, String name) {}

    private FileSource<SpeltPriceFields> prices(String rows) {
        box.write("in.csv", "net;gross\n" + rows + "\n");
        return new SourceBuilder("S").file(SpeltPriceFields.TYPE, "in.csv");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            $1,500.00 => 1500.000
            ($900.23) => -900.230
            $ (900.23) => -900.230
            5.00- => -5.000
            -$5 => -5.000
            $-5 => -5.000
            +£5 => 5.000
            $ - => 0.000
            1.234,56 € => 1234.560
            1 234,56- EUR => -1234.560
            CHF 1'234.50 => 1234.500
            R$ 7,5 => 7.500
            (12) => -12.000
            """)
    void anAmountIsRead(String text, String number) {
        box.deploy(prices(text + ";"));
        assertThat(box.rows("Source.S")).containsExactly(number + ",");
    }

    @ParameterizedTest
    @ValueSource(strings = {"(-5)", "-5-", "(5", "$5€", "5 M€", "$5k", "ABC 5", "$", "5%", "1-2"})
    void whatMayMeanSomethingElseIsRefused(String text) {
        assertThat(box.failure(prices(text + ";")).message()).contains(text);
    }

    @Test
    void aColumnHasOneCurrencyOrUnit() {
        box.deploy(prices("$5;€6\n7;€1"));
        assertThat(box.rows("Source.S")).containsExactly("5.000,6.000", "7.000,1.000");
        Diagnostic problem = box.failure(prices("$5;1\n€6;1").rejectBadRows(1));
        assertThat(problem.message()).contains("\"net\" mixes two currencies", "\"$\" on line 2", "\"€\" on line 3");
        assertThat(box.failure(prices("5 kg;1\n6 g;1").units("g").units("kg")).message())
                .contains("\"kg\" on line 2");
        var json = new SourceBuilder("S").file(SpeltPriceFields.TYPE, "in.jsonl");
        box.write("in.jsonl", "{\"net\": \"$5\", \"gross\": \"€6\"}\n");
        box.deploy(json);
        box.write("in.jsonl", "{\"net\": \"$5\", \"gross\": 1}\n{\"net\": \"€5\"}\n");
        assertThat(box.failure(json).message()).contains("\"net\" mixes two currencies");
    }

    @Test
    void aPercentageIsAsTheSourceSays() {
        box.deploy(prices("12.5%;(3%)").units("%"));
        assertThat(box.rows("Source.S")).containsExactly("12.500,-3.000");
        box.deploy(prices("12.5%;(3%)").percentAsFraction());
        assertThat(box.rows("Source.S")).containsExactly("0.125,-0.030");
    }

    @Test
    void nullMarkersAddUp() {
        box.deploy(prices("1;NA\n-;2").nullMarkers("-").nullMarkers("NA"));
        assertThat(box.rows("Source.S")).containsExactly("1.000,", ",2.000");
    }

    @Test
    void aDeclaredStringTakesTheTextOfAJsonNumber() {
        box.write(
                "in.json",
                "[{\"title\": \"Dune\"}, {\"title\": 1776}, {\"title\": 1.10}, {\"title\": 1e3}, {\"title\": true}]");
        box.deploy(new SourceBuilder("S").file(TitledFields.TYPE, "in.json"));
        assertThat(box.rows("Source.S")).containsExactly("Dune", "1776", "1.10", "1e3", "true");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2000})
    void aSpaceIsPaddingOnlyWhereTheFileShowsIt(int copies) {
        var people = new SourceBuilder("S").file(SpeltPersonFields.TYPE, "in.csv");
        box.write("in.csv", "id,n,name\n" + "a,\"5\", bob\n".repeat(copies));
        box.deploy(people);
        assertThat(box.records("Source.S")).extracting(row -> row.get("name")).containsOnly(" bob");
        box.write("in.csv", "id,n,name\n" + "a, 5, bob\n".repeat(copies));
        box.deploy(people);
        assertThat(box.records("Source.S")).extracting(row -> row.get("name")).containsOnly("bob");
    }

    @Test
    void quotesBetweenTabsHoldTabsAndCarriageReturns() {
        box.write("in.csv", "id\tn\tname\n\t1\t\"a\rb\"\n\"\"\t2\t\"c\td\"\n");
        box.deploy(new SourceBuilder("S").file(SpeltPersonFields.TYPE, "in.csv"));
        assertThat(box.records("Source.S")).extracting(row -> row.get("name")).containsExactly("a\rb", "c\td");
    }

    @Test
    @Tag("engine")
    void anExpressionNeedsACenturyForTwoDigits() {
        var texts = Sandbox.from(
                "P",
                source(
                        "T",
                        TitledFields.TYPE,
                        List.of(new Titled("23-10-94"), new Titled("29-02-00"), new Titled("01-01-49"))));
        box.deploy(texts.select(f -> new Row() {
            DateExpr day = f.title.parseDate("dd-MM-yy", 1950);
            DateExpr earlier = f.title.parseDateOrNull("dd-MM-yy", 1900);
            DateTimeExpr open = f.title.parseDateTimeOrNull("d-M-y", ZoneOffset.UTC);
        }));
        assertThat(box.rows("P")).containsExactly("1994-10-23,1994-10-23,", "2000-02-29,,", "2049-01-01,1949-01-01,");
        Diagnostic problem = problem(() -> box.deploy(texts.select(f -> Row.of(f.title.parseDateOrNull("dd-MM-yy")))));
        assertThat(problem.message()).contains("century");
        assertThat(problem.help()).contains("parseDate(\"dd-MM-yy\", 1950)");
        assertThat(problem.location().file()).contains("SpellingTest");
    }
}
