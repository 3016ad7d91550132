package dev.edk.tests.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.dsl.Column;
import dev.edk.dsl.FileSource;
import dev.edk.dsl.RowType;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.CellStyle;
import org.apache.poi.ss.usermodel.Sheet;
import org.apache.poi.ss.usermodel.Workbook;
import org.apache.poi.ss.util.CellRangeAddress;
import org.apache.poi.xssf.streaming.SXSSFWorkbook;
import org.apache.poi.xssf.usermodel.XSSFWorkbook;
import org.junit.jupiter.api.Test;

/** Workbooks from other writers: POI here, and pandas, openpyxl and XlsxWriter in the folder {@code writers}. */
class WorkbookTest extends Sandboxed {
    @Schema
    record TextsCells(String a, String b) {}

    @Schema
    record CountsCells(String a, Long b, long c) {}

    @Schema
    record RequiredCells(String a, long b) {}

    @Schema
    record DatedCells(LocalDate a, Instant b) {}

    @Schema
    record LevelsCells(String land, String city, long visits) {}

    @Schema
    record IsoCells(LocalDate day, Instant at, String start) {}

    @Schema
    record DoubledCells(String doubled) {}

    @Schema
    record GivenCells(
            long given,
            String start,
            String worked,
            @Column("worked") double days) {}

    @Schema
    record PlainCells(double plain) {}

    @Schema
    record SpreadCells(double spread) {}

    /** A number in a format. */
    private record Styled(Object value, String format) {}

    private static FileSource<?> source(RowType<?, ?> type) {
        return new SourceBuilder("S").file(type, "in.xlsx");
    }

    private List<String> read(RowType<?, ?> type) {
        box.deploy(source(type));
        return box.rows("Source.S");
    }

    private void bring(String name) throws IOException {
        try (InputStream in = getClass().getResourceAsStream("/writers/" + name)) {
            box.write("in.xlsx", in.readAllBytes());
        }
    }

    /** Writes rows below the header a, b, c. An empty text leaves its cell out, and one that starts with = is a formula. */
    private void write(Workbook empty, List<List<Object>> rows, Consumer<Sheet> finish) throws IOException {
        try (Workbook book = empty;
                OutputStream out = Files.newOutputStream(box.root.resolve("in.xlsx"))) {
            Sheet sheet = book.createSheet();
            for (int r = 0; r <= rows.size(); r++) {
                List<Object> values = r == 0 ? List.of("a", "b", "c") : rows.get(r - 1);
                var row = sheet.createRow(r);
                for (int c = 0; c < values.size(); c++) {
                    if (!values.get(c).equals("")) {
                        set(row.createCell(c), values.get(c));
                    }
                }
            }
            finish.accept(sheet);
            book.write(out);
        }
    }

    private void write(List<List<Object>> rows) throws IOException {
        write(new XSSFWorkbook(), rows, sheet -> {});
    }

    private static void set(Cell cell, Object value) {
        if (value instanceof Styled styled) {
            Workbook book = cell.getSheet().getWorkbook();
            CellStyle style = book.createCellStyle();
            style.setDataFormat(book.createDataFormat().getFormat(styled.format()));
            cell.setCellStyle(style);
            set(cell, styled.value());
        } else if (value instanceof Number number) {
            cell.setCellValue(number.doubleValue());
        } else if (value instanceof LocalDateTime time) {
            cell.setCellValue(time);
        } else if (value.toString().startsWith("=")) {
            cell.setCellFormula(value.toString().substring(1));
        } else {
            cell.setCellValue(value.toString());
        }
    }

    @Test
    void aMergedLabelIsInEachRowAndAMergedNumberCountsOnce() throws IOException {
        List<List<Object>> rows = List.of(
                List.of("North", 50, 1),
                List.of("hidden", 50, 20),
                List.of(2024, 7, 300),
                List.of("", 8, 4000),
                List.of());
        write(
                new XSSFWorkbook(),
                rows,
                sheet -> List.of("A2:A3", "B2:B3", "A4:A6")
                        .forEach(range -> sheet.addMergedRegion(CellRangeAddress.valueOf(range))));
        assertThat(read(CountsCellsFields.TYPE))
                .containsExactly("North,50,1", "North,,20", "2024,7,300", "2024,8,4000");
        assertThat(box.failure(source(RequiredCellsFields.TYPE)).message()).contains("is merged with the cell above");
        bring("pandas-levels.xlsx");
        assertThat(read(LevelsCellsFields.TYPE)).containsExactly("FR,Lyon,70", "FR,Nice,5", "AT,Graz,300");
    }

    @Test
    void timesAreReadByTheirFormats() throws IOException {
        for (Workbook book : List.of(new XSSFWorkbook(), new SXSSFWorkbook())) {
            write(
                    book,
                    List.of(
                            List.of(new Styled(9.5 / 24, "h:mm"), new Styled(1.5, "[h]:mm:ss")),
                            List.of(new Styled(0.75, "h:mm AM/PM"), new Styled(61.5 / 86_400, "mm:ss.0")),
                            List.of(new Styled(0, "hh:mm:ss"), new Styled(0.5, "0.0 \"hours\""))),
                    sheet -> {});
            assertThat(read(TextsCellsFields.TYPE))
                    .containsExactly("09:30:00,36:00:00", "18:00:00,00:01:01.500", "00:00:00,0.5");
        }
        assertThat(box.failure(source(DatedCellsFields.TYPE)).message())
                .contains("\"09:30:00\" is a time without a date");
        LocalDateTime noon = LocalDateTime.of(2024, 2, 29, 12, 0);
        write(List.of(List.of(new Styled(noon.withHour(0), "d-mmm-yy"), new Styled(noon, "h:mm"))));
        assertThat(read(DatedCellsFields.TYPE)).containsExactly("2024-02-29,2024-02-29T12:00:00.000Z");
        write(List.of(List.of(noon.withHour(0), noon)));
        assertThat(box.failure(source(DatedCellsFields.TYPE)).help()).contains(".serialDates()");
        box.deploy(source(DatedCellsFields.TYPE).serialDates());
        assertThat(box.rows("Source.S")).containsExactly("2024-02-29,2024-02-29T12:00:00.000Z");
    }

    @Test
    void aFormulaCountsOnlyOnceItIsCalculated() throws IOException {
        List<List<Object>> rows = List.of(List.of("=IF(1>0,\"\",1)", "=5-5", "=6*7"));
        write(rows);
        assertThat(box.failure(source(CountsCellsFields.TYPE)).message()).contains("never calculated");
        Consumer<Sheet> calculate = sheet ->
                sheet.getWorkbook().getCreationHelper().createFormulaEvaluator().evaluateAll();
        write(new XSSFWorkbook(), rows, calculate);
        assertThat(read(CountsCellsFields.TYPE)).containsExactly(",0,42");
        write(new XSSFWorkbook(), List.of(List.of("x", "=NA()", 1)), calculate);
        assertThat(box.failure(source(CountsCellsFields.TYPE)).help()).contains(".nullMarkers(\"#N/A\")");
        box.deploy(source(CountsCellsFields.TYPE).nullMarkers("#N/A"));
        assertThat(box.rows("Source.S")).containsExactly("x,,1");
    }

    @Test
    void formatsWithTwoCurrenciesInAColumnAreRefused() throws IOException {
        write(List.of(List.of("x", new Styled(5, "\"$\"#,##0.00")), List.of("y", new Styled(6, "#,##0.00 [$€-407]"))));
        assertThat(box.failure(source(RequiredCellsFields.TYPE)).message()).contains("mixes two currencies");
    }

    @Test
    void fromOpenpyxl() throws IOException {
        bring("openpyxl.xlsx");
        assertThat(read(IsoCellsFields.TYPE)).containsExactly("2023-07-04,2023-07-04T18:45:30.000Z,06:05:00");
        assertThat(box.failure(source(DoubledCellsFields.TYPE)).message())
                .contains("\"=2*21\" is a formula that was never calculated");
    }

    @Test
    void fromXlsxWriter() throws IOException {
        bring("xlsxwriter.xlsx");
        assertThat(read(GivenCellsFields.TYPE)).containsOnly("42,09:30:00,37:30:00," + 37.5 / 24);
        assertThat(box.failure(source(PlainCellsFields.TYPE)).message())
                .contains("\"=6*7\" is a formula that was never calculated");
        assertThat(box.failure(source(SpreadCellsFields.TYPE)).location().line())
                .isEqualTo(3);
    }

    /** No styles, shared text or references; prefixes, the strict namespaces, and parts under names of the writer's choice. */
    @Test
    void whatIsOptionalMayBeMissing() throws IOException {
        String links =
                "<Relationships xmlns='http://schemas.openxmlformats.org/package/2006/relationships'><Relationship Id='x' Type='http://purl.oclc.org/ooxml/officeDocument/relationships/%s' Target='%s'/></Relationships>";
        String spaces =
                "xmlns:m='http://purl.oclc.org/ooxml/spreadsheetml/main' xmlns:q='http://purl.oclc.org/ooxml/officeDocument/relationships'";
        String rows = """
                <row><c t='str'><v>a</v></c><c t='inlineStr'><is><t>b</t></is></c><c t='str'><v>c</v></c></row>
                <row><c t='inlineStr'><is><r><t>No</t></r><r><rPr><b/></rPr><t>rth</t></r><rPh><t>guide</t></rPh></is></c><c/><c><v>1E1</v></c></row>
                <row r='7'/>
                <row><c r='B8' s='3'><v> 2 </v></c><c t='n'><v>3</v></c></row>""";
        Map<String, String> parts = Map.of(
                "_rels/.rels",
                links.formatted("officeDocument", "/book/Main.xml"),
                "book/_rels/Main.xml.rels",
                links.formatted("worksheet", "../cells.xml"),
                "book/Main.xml",
                "<m:workbook " + spaces + "><m:sheets><m:sheet name='S' sheetId='1' q:id='x'/></m:sheets></m:workbook>",
                "cells.xml",
                "<m:worksheet " + spaces + "><m:sheetData>" + rows.replaceAll("<(/?)", "<$1m:")
                        + "</m:sheetData></m:worksheet>");
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(box.root.resolve("in.xlsx")))) {
            for (Map.Entry<String, String> part : parts.entrySet()) {
                out.putNextEntry(new ZipEntry(part.getKey()));
                out.write(part.getValue().getBytes(UTF_8));
            }
        }
        assertThat(read(CountsCellsFields.TYPE)).containsExactly("North,,10", ",2,3");
    }
}
