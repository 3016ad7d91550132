package dev.edk.tests.files;

import static dev.edk.tests.Sandbox.problem;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.FileSource;
import dev.edk.dsl.Jdbc;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.tests.Sandboxed;
import java.nio.charset.Charset;
import java.time.LocalDate;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The first option that a message advises makes the file deploy, with the right rows. */
class AdviceTest extends Sandboxed {
    private static final Pattern CALL = Pattern.compile("\\.(\\w+)\\((\"[^\"]*\"|'.'|[0-9]*)\\)");
    private static final Pattern CHAIN = Pattern.compile("(" + CALL + ")+");

    @Schema
    record Visit(String city, Double n, @Nullable LocalDate day) {}

    @Schema
    record Counted(String city, long n) {}

    private static FileSource<VisitFields> visits(String file) {
        return new SourceBuilder("S").file(VisitFields.TYPE, file);
    }

    private static FileSource<VisitFields> follow(FileSource<VisitFields> source, String help) {
        String chain = CHAIN.matcher(help)
                .results()
                .findFirst()
                .orElseThrow(() -> new AssertionError(help))
                .group();
        FileSource<VisitFields> changed = source;
        for (MatchResult call : CALL.matcher(chain).results().toList()) {
            String value = call.group(2).replaceAll("^[\"']|[\"']$", "").replace("\\\\", "\\");
            changed = switch (call.group(1)) {
                case "dateFormat" -> changed.dateFormat(value);
                case "centuryFrom" -> changed.centuryFrom(Integer.parseInt(value));
                case "serialDates" -> changed.serialDates();
                case "decimalMark" -> changed.decimalMark(value.charAt(0));
                case "units" -> changed.units(value);
                case "nullMarkers" -> changed.nullMarkers(value);
                case "encoding" -> changed.encoding(value);
                case "skipAbove" -> changed.skipAbove(Integer.parseInt(value));
                case "skipBelow" -> changed.skipBelow(Integer.parseInt(value));
                case "skipTotals" -> changed.skipTotals();
                case "noHeader" -> changed.noHeader();
                default -> throw new AssertionError(help);
            };
        }
        return changed;
    }

    private List<String> cured(FileSource<VisitFields> source, String cause) {
        Diagnostic problem = box.failure(source);
        assertThat(problem.message()).contains(cause);
        box.deploy(follow(source, problem.help()));
        return box.rows("Source.S");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            a;1;02.03.2018 => may have the day first => a,1.0,2018-03-02
            a;1;02-03-2018 00:00 => may have the day first => a,1.0,2018-03-02
            a;1;02.03.2018|b;1;04/05/2018|c;1;6 Jul 2018 => may have the day first => a,1.0,2018-03-02|b,1.0,2018-05-04|c,1.0,2018-07-06
            a;1;23-10-94 => century => a,1.0,1994-10-23
            a;1;1/2/03|b;1;12/31/49 => century => a,1.0,2003-01-02|b,1.0,2049-12-31
            a;1;23-Oct-94 => century => a,1.0,1994-10-23
            a;1;23101994 => usual spelling => a,1.0,1994-10-23
            a;1;45351 => but a number => a,1.0,2024-02-29
            a;1;0000-00-00 => is not a Date => a,1.0,
            a;NA; => "NA" is not a Float => a,,
            a;#N/A; => "#N/A" is not a Float => a,,
            a;1;\\N => is not a Date => a,1.0,
            a;#DIV/0!; => is not a Float => a,,
            a;-; => "-" is not a Float => a,,
            a;1.234; => may have a decimal point => a,1.234,
            a;12.5%;|b;-3 %; => the unit "%" => a,12.5,|b,-3.0,
            a;12 m2; => the unit "m2" => a,12.0,
            a;kr. 1.234,50; => the unit "kr." => a,1234.5,
            a;1;|b;4;|Total;5; => looks like a total => a,1.0,|b,4.0,
            a;1;|b;4;|Total;5;|Source: the town hall => looks like a total => a,1.0,|b,4.0,
            a;1;|b;4;|Total;5;|c;7; => looks like a total => a,1.0,|b,4.0,|c,7.0,
            Total;5;|a;1;|b;4; => looks like a total => a,1.0,|b,4.0,
            a;1;|b;4;|Subtotal;5;|c;2;|d;7;|South total;9;|Grand total;14; => looks like a total => a,1.0,|b,4.0,|c,2.0,|d,7.0,
            a;1;|Counted by hand|All rights reserved => 1 value for 3 columns => a,1.0,
            """)
    void inCsv(String rows, String cause, String expected) {
        box.write("in.csv", "city;n;day\n" + rows.replace('|', '\n') + "\n");
        assertThat(cured(visits("in.csv"), cause)).containsExactly(expected.split("\\|"));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            "n": "NA", "day": null => is not a Float => a,,
            "n": 1, "day": 45351 => but a number => a,1.0,2024-02-29
            "n": "7%", "day": "" => the unit => a,7.0,
            """)
    void inJson(String members, String cause, String expected) {
        box.write("in.jsonl", "{\"city\": \"a\", " + members + "}\n");
        assertThat(cured(visits("in.jsonl"), cause)).containsExactly(expected);
    }

    @Test
    void forAnOptionThatWasGivenAndIsWrong() {
        box.write("in.csv", "city;n;day\na;1,5;23.10.94\n");
        for (String pattern : List.of("dd.MM.yy", "d.M.y")) {
            assertThat(cured(visits("in.csv").dateFormat(pattern), "century")).containsExactly("a,1.5,1994-10-23");
        }
        assertThat(cured(visits("in.csv").dateFormat("d/M/yyyy"), "does not fit the pattern"))
                .containsExactly("a,1.5,1994-10-23");
        assertThat(cured(visits("in.csv").dateFormat("d.M.yy").centuryFrom(1800).decimalMark('.'), "decimal mark"))
                .containsExactly("a,1.5,1894-10-23");
    }

    @ParameterizedTest
    @CsvSource({
        "windows-1252, UTF-8, Köln",
        "UTF-16LE, UTF-8, Köln",
        "UTF-16BE, UTF-8, Köln",
        "UTF-8, windows-1252, Ávila",
        "IBM850, windows-1252, Zürich"
    })
    void forAnEncoding(String actual, String declared, String city) {
        box.write("in.csv", ("city,n,day\n" + city + ",1,\n").getBytes(Charset.forName(actual)));
        assertThat(cured(visits("in.csv").encoding(declared), "is not " + declared))
                .containsExactly(city + ",1.0,");
    }

    @Test
    void forAHeaderThatLacksAName() {
        box.write("in.csv", "city,n\na,1,2024-01-01\n");
        String help = box.failure(new SourceBuilder("S").file(CountedFields.TYPE, "in.csv"))
                .help();
        assertThat(help).contains("declare every column");
        box.deploy(follow(visits("in.csv"), help));
        assertThat(box.rows("Source.S")).containsExactly("a,1.0,2024-01-01");
    }

    @Test
    void forARowOfUnitsBelowTheHeader() {
        box.write("in.csv", "city,n,day\nname,kg,date\na,1,2024-01-01\n");
        String help = box.failure(visits("in.csv")).help();
        box.deploy(follow(visits("in.csv"), help.substring(help.indexOf("belongs to the header"))));
        assertThat(box.rows("Source.S")).containsExactly("a,1.0,2024-01-01");
    }

    @Test
    void forAnEmptyCellAndANullWordWhereNullIsNotAllowed() {
        var counted = new SourceBuilder("S").file(CountedFields.TYPE, "in.csv");
        box.write("in.csv", "city,n,day\na,,\nb,1,\n");
        assertThat(box.failure(counted).help()).contains("a Long rather than a long");
        box.write("in.csv", "city,n,day\na,NA,\n");
        assertThat(box.failure(counted).help()).contains(".nullMarkers(\"NA\")", "a Long rather than a long");
    }

    @Test
    void noFileOfAFolderLosesItsLastRow() {
        box.write("in/1.csv", "city,n,day\na,1,\nb,4,\nTotal,5,\n");
        box.write("in/2.csv", "city,n,day\nc,2,\n");
        assertThat(cured(new SourceBuilder("S").files(VisitFields.TYPE, "in", "*.csv"), "looks like a total"))
                .hasSize(3)
                .contains("c,2.0,");
    }

    @Test
    void aQueryIsNotSentToOptionsThatItLacks() {
        Jdbc database = Jdbc.at("jdbc:h2:mem:");
        String select = "SELECT 'a' AS city, 1 AS n, %s AS \"day\"";
        assertThat(box.failure(new SourceBuilder("S")
                                .query(VisitFields.TYPE, database, select.formatted("'02.03.2018'")))
                        .help())
                .contains("in the query's SQL")
                .doesNotContain("dateFormat");
        box.deploy(new SourceBuilder("S")
                .query(VisitFields.TYPE, database, select.formatted("CAST('02.03.2018' AS DATE FORMAT 'DD.MM.YYYY')")));
        assertThat(box.rows("Source.S")).containsExactly("a,1.0,2018-03-02");
    }

    @Test
    void aPinnedOrderReadsTheSameRows() {
        box.write("in.csv", "city;n;day\na;1;13.02.2018\nb;1;1.2.2018\n");
        box.deploy(visits("in.csv"));
        box.deploy(follow(
                visits("in.csv"),
                box.stored("Source.S").messages().get(0).diagnostic().help()));
        assertThat(box.rows("Source.S")).containsExactly("a,1.0,2018-02-13", "b,1.0,2018-02-01");
    }
}
