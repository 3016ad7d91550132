package dev.edk.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.tests.Sandboxed;
import dev.edk.tests.files.ParquetFixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** A record made from a Parquet file has the types of the file's schema, and reads that file. */
class ParquetCodegenTest extends Sandboxed {
    private String record;

    /** The first row, as JSON with single quotes. */
    private String read(String fixture) throws IOException {
        Shell shell = new Shell(box.root);
        Path source = box.root.resolve("project/Data.java");
        shell.ok("codegen", "--overwrite", "-o", source, ParquetFixtures.bring(box, fixture));
        record = Files.readString(source).replaceAll("\\s+", " ");
        box.write(
                "project/T.java",
                "import dev.edk.dsl.*; public class T implements TemplateDefinition { public Template define(Variables vars) {"
                        + " return Template.of(new SourceBuilder(\"S\").file(DataFields.TYPE, \"../" + fixture
                        + "/a.parquet\")); } }");
        shell.ok("template", "deploy", box.root.resolve("project"), "-ycw", "w");
        return shell.ok("stream", "get", "Source.S", "-w", "w")
                .replaceAll("\\s*\n\\s*", "")
                .replace('"', '\'');
    }

    @Test
    void theSchemaDecidesAtEveryDepth() throws IOException {
        assertThat(read("nested"))
                .contains(
                        "'codes':['1.10','1.1'],'weights':[1.0,null],'prices':['12345678901234567890.125']",
                        "'owner':{'id':'42','on':'yes','since':'2024-01-01','days':['2024-01-01']}",
                        "'grid':[[{'n':'9007199254740993'}],[]]");
        assertThat(record)
                .contains(
                        "List<String> codes",
                        "Map<Long, String> stock",
                        "List<Long> none",
                        "String since",
                        "precision = 30, scale = 3");
        assertThat(read("twins")).contains("'a':'1','a2':'2','a1':'3','inner':{'b':'4','b2':'5'}");
    }

    @Test
    void rarerScalarsKeepTheirValues() throws IOException {
        assertThat(read("scalars")).contains("'u64':'18446744073709551615'", "'bare':'é'", "'nothing':null");
        assertThat(record).contains("Instant nanos", "Instant utcNanos", "String id", "String json", "String clock");
    }

    @Test
    void whatNoTypeHoldsIsLeftOutAndNamed() throws IOException {
        assertThat(read("unreadable")).contains("{'n':'1','inner':{'n':'3'},'fine':'2024-03-15T09:30:00.123456Z'");
        assertThat(record).contains("\"wide\" is left out", "\"inner.photo\" is left out", "Instant fine");
    }

    @Test
    void pandasAndPolars() throws IOException {
        assertThat(read("pandas"))
                .contains("'city':'Oslo','n':'1','at':'2024-03-15T09:30:00.123456Z'", "'city':'007','n':null");
        assertThat(read("polars"))
                .contains(
                        "'pair':['1','2'],'sale':{'day':'2024-01-01','amount':'1.50'}",
                        "'city':'007','pair':['3','4'],'sale':null");
    }
}
