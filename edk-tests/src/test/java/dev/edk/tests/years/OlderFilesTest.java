package dev.edk.tests.years;

import static dev.edk.dsl.Aggregations.Sum;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Batch;
import dev.edk.deploy.Report;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Level;
import dev.edk.dsl.Column;
import dev.edk.dsl.FileSource;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.poi.xssf.usermodel.XSSFWorkbook;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files from before a column was added or renamed, in every format. */
class OlderFilesTest extends Sandboxed {
    @Schema
    record Order(
            long id,
            @Column(formerly = {"amt", "Amount due"}) long amount,
            @Column(optional = true) @Nullable String channel) {}

    @Schema
    record Swapped(
            @Column(formerly = "total") long gross,
            @Column(optional = true) Long total) {}

    @Schema
    record Required(long id, @Column(optional = true) long amount) {}

    @Schema
    record Outer(Order sale) {}

    private final FileSource<OrderFields> sales = new SourceBuilder("S").files(OrderFields.TYPE, "in", "*");

    private void parquet(String name, String query) throws IOException {
        Path file = box.write(name, "");
        Path plain = box.root.resolveSibling("plain.parquet");
        duck("COPY (" + query + ") TO '" + plain + "'");
        Files.move(plain, file, StandardCopyOption.REPLACE_EXISTING);
    }

    private static List<String> warnings(Report report) {
        return report.at(Level.WARNING).stream().map(Diagnostic::message).toList();
    }

    @Test
    void eachFormatIsReadByTheNamesThatItHas() throws IOException {
        box.write("in/1.csv", "Sales of May\n\nid;Amount due\n1;10\n");
        box.write("in/2.jsonl", "{\"id\": 2, \"amt\": 20}\n");
        box.write("in/3.json", "[{\"id\": 3, \"amount\": 30}, {\"id\": 4, \"amount\": 40, \"channel\": \"web\"}]");
        parquet("in/4.parquet", "SELECT 5 AS id, 50 AS AMT");
        try (XSSFWorkbook book = new XSSFWorkbook();
                var out = Files.newOutputStream(box.write("in/5.xlsx", ""))) {
            var sheet = book.createSheet();
            sheet.createRow(0).createCell(0).setCellValue("amt");
            sheet.getRow(0).createCell(1).setCellValue("id");
            sheet.createRow(1).createCell(0).setCellValue(60);
            sheet.getRow(1).createCell(1).setCellValue(6);
            book.write(out);
        }
        box.write("in/6.csv", "id,amt,amount,channel\n7,-1,70,till\n");
        Report report = box.deploy(sales);
        assertThat(box.rows("Source.S"))
                .containsExactly("1,10,", "2,20,", "3,30,", "4,40,web", "5,50,", "6,60,", "7,70,till");
        assertThat(warnings(report)).isEmpty();
        assertThat(report.at(Level.LOG)).anyMatch(note -> note.message().contains("in/1.csv and 3 more files"));
    }

    @Test
    void aLargeOldFileKeepsItsOrderAndItsLines() {
        box.write(
                "in/old.csv",
                "id,amt\n"
                        + IntStream.range(0, 5000)
                                .mapToObj(i -> i + "," + 2 * i + "\n")
                                .collect(Collectors.joining()));
        box.deploy(sales);
        assertThat(box.rows("Source.S"))
                .isEqualTo(IntStream.range(0, 5000)
                        .mapToObj(i -> i + "," + 2 * i + ",")
                        .toList());
        assertThat(box.failure(from("P", sales.outputStream()).errorEvery(f -> f.id.equalTo(4000), "no"))
                        .message())
                .contains("old.csv", "4002");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 500})
    void aJsonFileMayChangeItsNamesMidway(int rows) {
        String now = "{\"id\": 1, \"amount\": 2, \"channel\": \"web\"}\n".repeat(rows);
        String then = "{\"id\": 1, \"amt\": 3}\n".repeat(rows);
        box.write("in/1.jsonl", now + then + "{\"id\": 1, \"amt\": 900, \"amount\": 0}\n");
        box.write("in/2.jsonl", then + now);
        box.deploy(from("P", sales.outputStream()).aggregate(f -> Sum(f.amount)));
        assertThat(box.values("P")).containsExactly(10L * rows);
    }

    @Test
    void aFileWithoutAHeaderMayLackItsLastColumns() {
        box.write("in/1.csv", "1,10\n");
        box.write("in/2.csv", "2,20,web\n");
        box.deploy(sales.noHeader());
        assertThat(box.rows("Source.S")).containsExactly("1,10,", "2,20,web");
    }

    @Test
    void aColumnThatNoFileHasIsWarnedOfUntilOneDoes() {
        box.write("in/1.csv", "id,amount\n1,10\n");
        assertThat(warnings(box.deploy(sales))).singleElement().asString().contains("No file has had", "channel");
        assertThat(warnings(box.deploy(sales))).hasSize(1);
        box.write("in/2.csv", "id,amount\n2,10\n");
        assertThat(warnings(box.deploy(sales))).hasSize(1);
        box.write("in/3.csv", "id,amount,channel\n3,10,\n");
        assertThat(warnings(box.deploy(sales))).isEmpty();
        box.write("in/4.csv", "id,amount\n4,10\n");
        assertThat(warnings(box.deploy(sales))).isEmpty();
        box.write("in/5.csv", "id,amount,chanel\n5,10,web\n");
        assertThat(box.deploy(sales).at(Level.WARNING))
                .singleElement()
                .satisfies(
                        warning -> assertThat(warning.render("warning")).contains("in/5.csv", "formerly = \"chanel\""));
    }

    @Test
    void aNameThatPassesToANewColumnIsNotReadTwice() {
        box.write("in/1.csv", "total\n12\n");
        box.write("in/2.csv", "gross,total\n24,20\n");
        box.deploy(new SourceBuilder("S").files(SwappedFields.TYPE, "in", "*"));
        assertThat(box.rows("Source.S")).containsExactly("12,", "24,20");
    }

    @Tag("engine")
    @Test
    void aFolderInPlaceReadsBothForms() throws IOException {
        parquet("lake/1.parquet", "SELECT 1::BIGINT AS id, 10::BIGINT AS amt");
        var lake = new SourceBuilder("S").external(OrderFields.TYPE, "lake").outputStream();
        assertThat(warnings(box.deploy(from("P", lake))))
                .singleElement()
                .asString()
                .contains("channel");
        parquet("lake/channel=web/2.parquet", "SELECT 2::BIGINT AS id, 20::BIGINT AS amount");
        assertThat(warnings(box.deploy(from("P", lake)))).isEmpty();
        assertThat(box.rows("P")).containsExactly("1,10,", "2,20,web");
        // Text is converted, so the folder is copied.
        parquet("lake/3.parquet", "SELECT 3 AS id, '30' AS amt");
        box.deploy(from("P", lake));
        assertThat(box.rows("P")).containsExactly("1,10,", "3,30,", "2,20,web");
    }

    @Test
    void aFeedTakesAnOldFile() {
        box.deploy(new SourceBuilder("S").feed(OrderFields.TYPE));
        Report report = box.edk.write(
                Batch.of().file(Batch.Verb.APPEND, "Writeable.S", box.write("a.csv", "id,amt,chanel\n1,10,web\n")));
        assertThat(box.rows("Writeable.S")).containsExactly("1,10,");
        assertThat(warnings(report)).singleElement().asString().contains("chanel");
    }

    @Test
    void mistakesAreNamed() {
        box.write("in/1.csv", "id,price\n1,10\n");
        assertThat(box.failure(sales).render("error")).contains("\"amount\"", "formerly", "optional");
        assertThat(box.failure(new SourceBuilder("S").file(RequiredFields.TYPE, "a.csv"))
                        .help())
                .contains("@Nullable");
        assertThat(box.failure(new SourceBuilder("S").file(OuterFields.TYPE, "a.json"))
                        .message())
                .contains("sale.amount", "own columns");
    }
}
