package dev.edk.tests.workspace;

import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.codegen.TemplateLoader;
import dev.edk.diagnostic.EdkException;
import dev.edk.dsl.*;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.internal.facade.Templates;
import dev.edk.internal.source.writeable.WriteableSource;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Shortcuts that no other test holds to the plain path. */
class ShortcutsTest extends Sandboxed {
    @Schema
    record Digit(long n) {}

    @Schema
    record Runner(long id, @Nullable Long heat, @Nullable Double time) {}

    @Schema
    record Dated(long n, LocalDate day) {}

    /** Every edit keeps the file's size and its time of modification. A stamp is trusted only once it is two seconds old. */
    @Test
    void aRememberedHashIsThatOfTheContent() throws IOException, InterruptedException {
        Random random = new Random(1);
        int[] digits = new int[24];
        FileTime time = FileTime.fromMillis(0);
        for (int i = 0; i < digits.length; i++) {
            Files.setLastModifiedTime(box.write("in/" + (char) ('a' + i) + ".csv", "n\n0\n"), time);
        }
        var source =
                new SourceBuilder("S").files(DigitFields.TYPE, "in", "*.csv").keepTotals();
        Thread.sleep(2100);
        box.deploy(source);
        for (int round = 0; round < 6; round++) {
            for (int i : random.ints(3, 0, digits.length).toArray()) {
                digits[i] = random.nextInt(10);
                Path file = box.root.resolve("in/" + (char) ('a' + i) + ".csv");
                Path written = Files.writeString(
                        random.nextBoolean() ? file : box.root.resolve("draft"), "n\n" + digits[i] + "\n");
                Files.move(Files.setLastModifiedTime(written, time), file, StandardCopyOption.REPLACE_EXISTING);
            }
            box.deploy(source);
            assertThat(box.rows("Source.S"))
                    .isEqualTo(IntStream.of(digits).mapToObj(String::valueOf).toList());
        }
    }

    /** Up to 20 rows of a group are found without sorting the rest. */
    @Test
    void theFirstRowsOfAGroupAreThoseThatASortGives() {
        Random random = new Random(2);
        List<Double> times =
                List.of(1.0, 1.0, 2.5, -3.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);
        List<Runner> runners = IntStream.range(0, 90)
                .mapToObj(id -> new Runner(
                        id,
                        maybe(random, (long) (12 * Math.pow(random.nextDouble(), 3))),
                        maybe(random, pick(random, times))))
                .toList();
        var rows = source("Runners", RunnerFields.TYPE, runners);
        for (int count : List.of(1, 3, 20, 21)) {
            box.deploy(
                    from("Up", rows).topBy(f -> f.heat, f -> f.time, count),
                    from("Down", rows).topBy(f -> f.heat, f -> f.time.descending(), count));
            Map.of("Up", Comparator.<Double>naturalOrder(), "Down", Comparator.<Double>reverseOrder())
                    .forEach((name, order) -> assertThat(box.records(name).stream()
                                    .map(row -> row.get("id"))
                                    .toList())
                            .isEqualTo(runners.stream()
                                    .collect(Collectors.groupingBy(runner -> Optional.ofNullable(runner.heat())))
                                    .values()
                                    .stream()
                                    .flatMap(heat -> heat.stream()
                                            .sorted(Comparator.comparing(Runner::time, Comparator.nullsLast(order)))
                                            .limit(count))
                                    .map(Runner::id)
                                    .sorted()
                                    .toList()));
        }
    }

    /** A file in place is read only where its statistics leave a doubt. */
    @Test
    void statisticsHideNoBadValue() throws IOException {
        Random random = new Random(3);
        for (int round = 0; round < 10; round++) {
            int odd = random.nextInt(6000);
            String n = pick(random, List.of("7", "7", "NULL"));
            String day = pick(
                    random,
                    List.of(
                            "DATE '9999-12-31'",
                            "DATE '0001-01-01'",
                            "DATE '10000-01-01'",
                            "DATE '0001-01-01' - 1",
                            "NULL"));
            Path plain = Files.createTempFile("edk-test-", ".parquet");
            duck(
                    "COPY (SELECT if(range = %d, %s, 1)::BIGINT AS n, if(range = %1$d, %s, DATE '2024-01-01') AS day FROM range(6000)) TO '%s' (ROW_GROUP_SIZE 2048)"
                            .formatted(odd, n, day, plain));
            box.write("lake/a.parquet", Files.readAllBytes(plain));
            Files.delete(plain);
            boolean read = true;
            try {
                box.deployHard(new SourceBuilder("S").external(DatedFields.TYPE, "lake"));
            } catch (EdkException e) {
                assertThat(e.getMessage()).contains("BAD_VALUE");
                read = false;
            }
            assertThat(read).as(n + " " + day).isEqualTo(n.equals("7") && day.matches("DATE '(9999|0001)[-0-9]+'"));
        }
    }

    /** The files of one source change their column's name and type, and change back. */
    @Test
    void rememberedFootersAreThoseOfTheFiles() throws IOException {
        Random random = new Random(5);
        for (int round = 0; round < 8; round++) {
            int digit = random.nextInt(2);
            Path plain = Files.createTempFile("edk-test-", ".parquet");
            duck("COPY (SELECT %d::%s AS %s) TO '%s'"
                    .formatted(
                            digit,
                            pick(random, List.of("INTEGER", "BIGINT")),
                            pick(random, List.of("n", "\"N \"", "other, 7 AS n")),
                            plain));
            boolean other =
                    duck("SELECT count(*) FROM (DESCRIBE FROM '" + plain + "')").equals(List.of("2"));
            box.write("lake/" + (round < 4 ? "a" : "b") + ".parquet", Files.readAllBytes(plain));
            if (round == 4) {
                Files.delete(box.root.resolve("lake/a.parquet"));
            }
            Files.delete(plain);
            box.deploy(from(
                            "Copy",
                            new SourceBuilder("S")
                                    .external(DigitFields.TYPE, "lake")
                                    .outputStream())
                    .select(f -> Row.of(f.n)));
            assertThat(box.rows("Copy")).containsExactly(other ? "7" : "" + digit);
        }
    }

    @Test
    void aCompiledTemplateIsThatOfItsSources() throws IOException {
        Random random = new Random(4);
        TemplateLoader loader = new TemplateLoader(box.root.resolve("cache"));
        List<Integer> digits = new ArrayList<>(List.of(0, 0));
        for (int round = 0; round < 6; round++) {
            digits.set(random.nextInt(2), random.nextInt(3));
            for (Path file : List.of(
                    box.write("project/Other.java", "class Other { static final long N = " + digits.get(0) + "; }"),
                    box.write(
                            "project/T.java",
                            "import dev.edk.dsl.*; public class T implements TemplateDefinition { public Template define(Variables v) { return Template.of(new SourceBuilder(\"N\").value(10 * Other.N + "
                                    + digits.get(1) + ")); } }"))) {
                Files.setLastModifiedTime(file, FileTime.fromMillis(0));
            }
            var written = (WriteableSource)
                    Templates.graph(loader.load(box.root.resolve("project"), Optional.empty(), Map.of())
                                    .template())
                            .stream("Writeable.N");
            assertThat(written.initial().orElseThrow().value()).isEqualTo(10L * digits.get(0) + digits.get(1));
        }
    }
}
