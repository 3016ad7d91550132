package dev.edk.tests.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Level;
import dev.edk.dsl.FileSource;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.graph.FileFormat;
import dev.edk.tests.Sandboxed;
import dev.edk.tests.cli.Shell;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that are packed, wrapped, followed by others, or in a format that is not read. The files are those of formats/make.py. */
class WrappedFilesTest extends Sandboxed {
    @Schema
    record Wrapped(String k, long n) {}

    @Schema
    record FineTime(Instant at) {}

    private static FileSource<WrappedFields> source(String name) {
        return new SourceBuilder("S").file(WrappedFields.TYPE, name);
    }

    private static byte[] bytes(String name) throws IOException {
        try (InputStream in = WrappedFilesTest.class.getResourceAsStream("/formats/" + name)) {
            return in.readAllBytes();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv.zip", "parquet.zip", "rows.csv.bz2", "rows.csv.xz", "rows.csv.zst", "rows.csv.lz4"})
    void aPackedFileIsReadAndADamagedOneIsNamed(String name) throws IOException {
        byte[] whole = bytes(name);
        assertThat(new Shell(box.root).ok("codegen", box.write(name, whole))).contains("String k, long n");
        box.deploy(source(name));
        assertThat(box.rows("Source.S")).containsExactly("a,1", "b,2");
        box.write(name, Arrays.copyOf(whole, whole.length - 5));
        assertThat(box.failure(source(name)).message()).contains("damaged or cut short");
    }

    @Test
    void aLargeZipIsCheckedAgainstItsChecksum() throws IOException {
        Path file = box.root.resolve("a.zip");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
            zip.setLevel(0);
            zip.putNextEntry(new ZipEntry("__MACOSX/._a.csv"));
            zip.putNextEntry(new ZipEntry("export/a.csv"));
            zip.write(("k,n\n" + "a,1\n".repeat(5000)).getBytes(UTF_8));
        }
        box.deploy(source("a.zip"));
        assertThat(box.rows("Source.S")).isEqualTo(Collections.nCopies(5000, "a,1"));
        byte[] bytes = Files.readAllBytes(file);
        int digit = 10_000;
        while (bytes[digit] != '1') {
            digit++;
        }
        bytes[digit] = '7';
        Files.write(file, bytes);
        assertThat(box.failure(source("a.zip")).message()).contains("zip data is damaged");
        box.write("a.zip", bytes("two.zip"));
        assertThat(box.failure(source("a.zip")).message()).contains("holds 2 files", "rows.parquet");
    }

    private void assertNamed(byte[] content, String extension, String format) {
        for (String name : List.of("a." + extension, "a.csv")) {
            Path file = box.write(name, content);
            assertThat(box.failure(source(name)).message()).contains(format);
            assertThat(box.failure(source(name).format(FileFormat.CSV)).help()).doesNotContain("encoding");
            new Shell(box.root).fails(3, format, "codegen", file);
        }
    }

    @ParameterizedTest
    @CsvSource({"rows.orc, orc, ORC", "csv.zip, dat, zip archive", "rows.csv.zst, dat, zstd"})
    void anotherFormatIsNamed(String name, String extension, String format) throws IOException {
        assertNamed(bytes(name), extension, format);
    }

    @Test
    void soAreAvroAndOtherSpreadsheets() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (var avro = new DataFileWriter<Long>(new GenericDatumWriter<>())) {
            avro.create(SchemaBuilder.builder().longType(), out).append(1L);
        }
        assertNamed(out.toByteArray(), "avro", "Avro");
        out.reset();
        try (HSSFWorkbook book = new HSSFWorkbook()) {
            book.createSheet().createRow(0).createCell(0).setCellValue("k");
            book.write(out);
        }
        assertNamed(out.toByteArray(), "xls", ".xls");
        out.reset();
        // OpenDocument has its type first in the archive, and not compressed.
        try (ZipOutputStream zip = new ZipOutputStream(out)) {
            zip.setLevel(0);
            zip.putNextEntry(new ZipEntry("mimetype"));
            zip.write("application/vnd.oasis.opendocument.spreadsheet".getBytes(UTF_8));
        }
        assertNamed(out.toByteArray(), "ods", ".ods");
    }

    @Test
    void soIsTextThatIsNoCsv() {
        assertNamed("<?xml version=\"1.0\"?>\n<rows>\n<row k=\"a\" n=\"1\"/>\n</rows>\n".getBytes(UTF_8), "xml", "XML");
        assertNamed("k        n\n----- ----\nan a     1\nb       22\n".getBytes(UTF_8), "txt", "fixed width");
        assertThat(new Shell(box.root).ok("codegen", box.write("b.csv", "ORCID id\nAnn Lee\nBob  Ray\n")))
                .contains("String orcidId");
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 2000})
    void aSecondTableIsNotMoreRows(int copies) {
        String first = "k,n\n" + "\"a\nb\",1\n".repeat(copies);
        Path file = box.write("a.csv", first + "\n# Channels\nChannel,Sessions\nDirect,400\n");
        for (var source : List.of(source("a.csv"), source("a.csv").rejectBadRows(0.9))) {
            Diagnostic problem = box.failure(source);
            assertThat(problem.message()).contains("A second table starts", "Channel,Sessions");
            assertThat(problem.location().line()).isEqualTo(2L * copies + 4);
        }
        new Shell(box.root).fails(3, "A second table starts", "codegen", file);
        box.deploy(source("a.csv").skipBelow(3));
        box.write("a.csv", first + "\nk,n\nc,3\n");
        assertThat(box.failure(source("a.csv").rejectBadRows(0.9)).message()).contains("A second table starts");
        new Shell(box.root).ok("codegen", box.write("a.csv", "name,code\nAnn,A1\n\nBob,B2\nCy,77\n"));
        box.write("a.csv", first + "one,two\nc,3\n\nd,4\n");
        box.deploy(source("a.csv").rejectBadRows(0.9));
        assertThat(box.rows("Rejected.S")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2000})
    void rowsLieAtAPointer(int copies) {
        String rows = String.join(",", Collections.nCopies(copies, "{\"k\": \"a\", \"n\": 1}"));
        String page = "{\"meta\": {\"data\": [1]}, \"sets\": [0, {\"data\": [" + rows + "], \"n\": 2}], \"data\": ["
                + rows + "], \"next\": [{}]}\n";
        box.write("a.json", page);
        assertThat(box.failure(source("a.json")).help()).contains(".rowsAt(\"/");
        assertThat(box.failure(source("a.json").rowsAt("/rows")).message()).contains("no array at \"/rows\"");
        for (String pointer : List.of("/data", "/sets/1/data")) {
            box.deploy(source("a.json").rowsAt(pointer));
            assertThat(box.rows("Source.S")).isEqualTo(Collections.nCopies(copies, "a,1"));
        }
        for (String name : List.of("a.json", "a.jsonl")) {
            box.write(name, page + page);
            box.deploy(source(name).rowsAt("/data"));
            assertThat(box.rows("Source.S")).hasSize(2 * copies);
        }
        box.write("a.json", page.substring(0, page.length() - 4));
        assertThat(box.failure(source("a.json").rowsAt("/data")).message()).contains("not valid JSON");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2000})
    void aTimeIsCutToTheMicrosecondWithANote(int copies) {
        String plain = "2024-03-01T10:00:00.1234560Z";
        String fine = "1969-12-31T23:59:59.9999999Z";
        for (String last : List.of(plain, fine)) {
            box.write("a.csv", "at\n" + (plain + "\n").repeat(copies) + last);
            box.write("a.jsonl", ("{\"at\": \"" + plain + "\"}\n").repeat(copies) + "{\"at\": \"" + last + "\"}");
            for (String name : List.of("a.csv", "a.jsonl")) {
                assertThat(box.deploy(new SourceBuilder("S").file(FineTimeFields.TYPE, name))
                                .at(Level.LOG))
                        .hasSize(last.equals(fine) ? 1 : 0)
                        .allMatch(note -> note.message().contains("cut to the microsecond"));
                assertThat(box.rows("Source.S")).last().isEqualTo(last.substring(0, 26) + "Z");
            }
        }
        box.deploy(new SourceBuilder("Now").value(Instant.parse(fine)));
        assertThat(box.get("Writeable.Now")).isEqualTo("1969-12-31T23:59:59.999999Z");
    }
}
