package dev.edk.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With the options that codegen prints, its record reads every row of data in the file, and changes no value. */
class CodegenReadsItsFileTest extends Sandboxed {
    private static final Pattern OPTIONS = Pattern.compile("// Read the file with (.*)");

    private String generate(Path file, String... flags) {
        return new Shell(box.root)
                .ok(Stream.concat(Stream.of("codegen", file, "--name", "Data"), Stream.of(flags))
                        .toArray());
    }

    /** The header and the rows. */
    private List<String> read(Path file, String... flags) {
        String record = generate(file, flags);
        String options = OPTIONS.matcher(record)
                .results()
                .map(found -> found.group(1))
                .findFirst()
                .orElse("");
        box.write("project/Data.java", record);
        box.write(
                "project/T.java",
                "import dev.edk.dsl.*; public class T implements TemplateDefinition { public Template define(Variables vars) { return Template.of(new SourceBuilder(\"S\").file(DataFields.TYPE, \""
                        + file.getFileName() + "\")" + options + "); } }");
        Shell shell = new Shell(box.root);
        shell.ok("template", "deploy", box.root.resolve("project"), "-ycw", "w");
        return shell.ok("stream", "get", "Source.S", "-w", "w", "--format", "csv", "--exact")
                .lines()
                .toList();
    }

    private Path csv(String lines) {
        return box.write("project/in.csv", lines.replace('|', '\n') + "\n");
    }

    private Path bring(String name) throws IOException {
        try (InputStream in = getClass().getResourceAsStream("/writers/" + name)) {
            return box.write("project/" + name, in.readAllBytes());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            "","mpg"|"Fiat 128",32.4|"Valiant",18.1 => column1,mpg|Fiat 128,32.4|Valiant,18.1
            ,n|0,5|1,7 => n|5|7
            Day,Change,,Balance,,Ref|2024-01-02,EUR,20.00,EUR,-4.50,a1 => day,change,column3,balance,column5,ref|2024-01-02,EUR,20.00,EUR,-4.50,a1
            k,n,n,|a,1,2,x|b,3,4,y => k,column2,column3,column4|a,1,2,x|b,3,4,y
            k,n|a,1|b,4|Transactions Total,9 => k,n|a,1|b,4
            Account,12|Period,May||day,text,n,m|2024-05-01,,1,|2024-05-02,x,2, => day,text,n,m|2024-05-01,,1,|2024-05-02,x,2,
            land,2019,2020|FR,5,7|AT,1,2 => land,column2019,column2020|FR,5,7|AT,1,2
            k,n|a,1|b,4|Total,5|Source: the town hall => k,n|a,1|b,4
            k,n|a,1|b,4|North total,5|c,2|d,6|South total,8 => k,n|a,1|b,4|c,2|d,6
            k,n|a,1|b|k,n|c,5 => k,n|a,1|c,5
            a;b;c;d|1,5;2.5;13/01/2024;01/13/2024 => a,b,c,d|1.5,2.5,2024-01-13,01/13/2024
            a;b|1,5;1.234 => a,b|1.5,1234.0
            fee,mixed|"$1,500",$5|($2.50),€5 => fee,mixed|1500.00,$5|-2.50,€5
            """)
    void everyRowOfDataIsRead(String lines, String expected) {
        assertThat(read(csv(lines))).containsExactly(expected.split("\\|"));
    }

    @Test
    void asPandasWritesByDefault() throws IOException {
        assertThat(read(bring("pandas.csv")))
                .containsExactly("city,visits,fee", "Lyon,70,12.00", "Graz,5,8.00", "Cork,300,150.00");
        assertThat(read(bring("pandas.xlsx")))
                .containsExactly("city,visits,fee", "Lyon,70,12", "Graz,5,8", "Cork,300,150");
        assertThat(generate(bring("xlsxwriter.xlsx")))
                .contains("String start", "\"plain\" has formulas that were never calculated");
        new Shell(box.root).fails(3, "two rows", "codegen", bring("pandas-two-rows.csv"));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            Oslo,100|Rome,20 => no header => Oslo,100|Rome,20
            Oslo,2000|Rome,20 => no header => Oslo,2000|Rome,20
            Oslo,red|Rome,red|Bern,red => no header => Oslo,red|Rome,red|Bern,red
            city,n|1,Oslo,100|2,Rome,20 => 2 names for rows of 3 values => 1,Oslo,100|2,Rome,20
            city,weight|name,kg|Oslo,100|Rome,20 => two rows => Oslo,100|Rome,20
            """)
    void anUnclearHeaderIsRefusedWithFlagsThatWork(String lines, String cause, String expected) {
        Shell.Done refusal = new Shell(box.root).run("codegen", csv(lines));
        assertThat(refusal.code()).isNotZero();
        assertThat(refusal.err()).contains(cause);
        String flags = Pattern.compile("Pass (.*?header)")
                .matcher(refusal.err())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
        assertThat(read(csv(lines), flags.split(" ")).stream().skip(1)).containsExactly(expected.split("\\|"));
    }

    @Test
    void theAuthorCanSayWhichLineIsTheHeader() {
        assertThat(read(csv("Visits|land,2024|FR,5"), "--skip-above", "1", "--header"))
                .containsExactly("land,column2024", "FR,5");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            25.00|1000.00 => scale = 2) BigDecimal v
            1.0|2.0 => double v
            25|1000 => long v
            12E3|45E1 => String v
            01.5|02.5 => String v
            TOP 10|TOP 20 => String v
            NO|NO => String v
            yes|no => boolean v
            nan|inf => String v
            0.1234567890123456789|1.5 => scale = 19) BigDecimal v
            2024-01-01 00:00:00|2024-01-02 00:00:00 => Instant v
            5%|7.5% => .units("%")
            """)
    void noTypeRestsOnThinEvidence(String values, String declaration) {
        assertThat(generate(csv("v|" + values)).replaceAll("\\s+", " ")).contains(declaration);
    }

    @Test
    void textInJsonStaysText() {
        Path file = box.write(
                "project/in.jsonl",
                "{\"v\": \"1.10\", \"on\": \"yes\", \"title\": 1776}\n{\"v\": \"1.1\", \"on\": \"no\", \"title\": \"Dune\"}\n");
        assertThat(read(file)).containsExactly("v,on,title", "1.10,yes,1776", "1.1,no,Dune");
    }

    @Test
    void aReadingThatIsDoubtfulHasAComment() {
        Path series = csv("Title,Output|Code,ABMI|Unit,index|Next release,May|1955,101.5|1956,102.5|1957,104.5");
        assertThat(generate(series))
                .contains("is text only because of \"ABMI\" on line 2 and 2 others", "--skip-above 4 --no-header");
        assertThat(read(series, "--skip-above", "4", "--no-header"))
                .containsExactly("column1,column2", "1955,101.5", "1956,102.5", "1957,104.5");
        assertThat(generate(csv("k,n|a,1|b,\"2,2\"|c,3|d,4")))
                .contains("has fractions only because of \"2,2\" on line 3");
        assertThat(generate(csv("k,n|a,1|b,two|c,3|d,4"))).contains("is text only because of \"two\" on line 3");
        assertThat(generate(csv("k,,n|a,1,2"))).contains("Column 2 has no header");
        assertThat(generate(csv("k;n|a;1,5|b;2,5|c;3"))).doesNotContain("only because");
    }

    @Test
    void theExtensionNamesTheSeparator() {
        Path file = box.write("project/in.tsv", "freq,unit,geo\tn\nA,NR,AT\t120\nA,NR,CZ\t40\n");
        assertThat(read(file)).containsExactly("freqUnitGeo,n", "\"A,NR,AT\",120", "\"A,NR,CZ\",40");
        assertThat(read(file, "--separator", "\\t")).hasSize(3);
        assertThat(read(box.write("project/in.tsv", "k,n\na,1\n"))).containsExactly("k,n", "a,1");
    }

    @Test
    void theRowsOfAnEnvelopeAreFound() {
        Path file = box.write(
                "project/in.json",
                "{\"links\": [{\"to\": 2}], \"a/b\": {\"rows\": [{\"n\": 1}, {\"n\": 2}]}, \"page\": 1}");
        assertThat(read(file)).containsExactly("n", "1", "2");
        assertThat(read(file, "--rows-at", "/links")).containsExactly("to", "2");
        assertThat(generate(file, "--rows-at", "")).contains("long page").doesNotContain("rowsAt");
    }
}
