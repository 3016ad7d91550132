package dev.edk.tests.refresh;

import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Action;
import dev.edk.deploy.Edk;
import dev.edk.diagnostic.Category;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.dsl.Template;
import dev.edk.dsl.Types;
import dev.edk.format.Printer;
import dev.edk.internal.facade.Templates;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.tests.*;
import dev.edk.tests.Sandbox;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Generated graphs go through generated histories, and always equal a fresh deploy that computes every stream from all its rows. */
@Tag("engine")
class RefreshHistoryTest extends Sandboxed {
    private static final int PIPELINES = SPARK ? 3 : 5;

    @TempDir
    private Path plain;

    private Random random;
    private final List<String> names = new ArrayList<>();
    private final List<Long> seeds = new ArrayList<>();
    private final List<Path> files = new ArrayList<>();
    private long limit = 40;
    private int serial;

    static LongStream histories() {
        return LongStream.range(
                Long.getLong("edk.seed", 0),
                Long.getLong("edk.seed", 0) + Long.getLong("edk.histories", SPARK ? 1 : 2));
    }

    private String line(String s, Long n) {
        return Stream.of(
                        s,
                        n,
                        random.nextInt(200_000) / 1000.0 - 100,
                        maybe(random, BigDecimal.valueOf(random.nextInt(2001) - 1000, 2)))
                .map(cell -> Objects.toString(cell, ""))
                .collect(Collectors.joining(",", "", "\n"));
    }

    private String lines() {
        return "s,n,x,d\n"
                + Stream.generate(() ->
                                line(maybe(random, pick(random, List.of("a", "b", "c", "A"))), maybe(random, (long)
                                        random.nextInt(50))))
                        .limit(random.nextInt(8))
                        .collect(Collectors.joining());
    }

    private void save(Path file) throws IOException {
        Files.createDirectories(file.getParent());
        if (file.toString().endsWith(".csv")) {
            Files.writeString(file, lines());
        } else {
            duck(
                    "COPY (FROM read_csv('%s', header = true, columns = {s: VARCHAR, n: BIGINT, x: DOUBLE, d: 'DECIMAL(12, 2)'})) TO '%s'"
                            .formatted(
                                    Files.writeString(plain.resolve("rows.csv"), lines()),
                                    plain.resolve("rows.parquet")));
            Files.move(plain.resolve("rows.parquet"), file, StandardCopyOption.REPLACE_EXISTING);
        }
    }

    private void add(boolean csv) throws IOException {
        String name = random.nextInt(10) + "-" + serial++;
        files.add(box.root.resolve(
                csv ? "days/" + name + ".csv" : "lake/year=" + random.nextInt(3) + "/" + name + ".parquet"));
        save(files.get(files.size() - 1));
    }

    private void saveTable() {
        box.write(
                "table.csv",
                "s,n,x,d\n"
                        + Stream.of("a", "b", "A")
                                .map(s -> line(s, (long) random.nextInt(30)))
                                .collect(Collectors.joining()));
    }

    private Template template() {
        return GeneratedGraph.of(names, seeds, 40);
    }

    /** The errors, or else each stream's rows and warnings. */
    private Map<String, Object> outcome(Sandbox sandbox, Runnable change) {
        Map<String, Object> found = new TreeMap<>();
        try {
            change.run();
            for (StoredStream stream : sandbox.workspace().head().streams()) {
                found.put(
                        stream.name(),
                        List.of(
                                sandbox.print(stream.name(), Printer.JSON),
                                stream.messages().stream()
                                        .map(each -> each.diagnostic().message())
                                        .toList()));
            }
        } catch (EdkException e) {
            assertThat(e.code().category()).as(e.getMessage()).isEqualTo(Category.DATA);
            found.put(
                    "errors", e.diagnostics().stream().map(Diagnostic::message).toList());
        }
        return found;
    }

    /** A careful run never reads batches. */
    private Map<String, Object> fresh() {
        Sandbox fresh = new Sandbox(box.root, Edk.open(box.root.resolve("fresh" + serial++), settings("duckdb")));
        return outcome(
                fresh,
                () -> fresh.edk.deploy(
                        GeneratedGraph.of(names, seeds, limit),
                        box.root,
                        options().withCareful(true)));
    }

    /** A pipeline that has kept rows of the folders themselves must use them when a file is added. */
    private void assertMergedAfterANewFile(Map<String, Action> actions) {
        Graph graph = Templates.graph(template());
        box.workspace().head().streams().stream()
                .filter(stream -> stream.kept().isPresent()
                        && graph.stream(stream.name()).reads().stream().noneMatch(name -> name.startsWith("Pipeline.")))
                .forEach(stream ->
                        assertThat(actions.get(stream.name())).as(stream.name()).isIn(Action.MERGED, Action.UNCHANGED));
    }

    private void change() throws IOException {
        int pipeline = random.nextInt(PIPELINES);
        switch (random.nextInt(12)) {
            case 0, 1, 2, 3 -> add(random.nextInt(3) > 0);
            case 4, 5, 6 -> save(pick(random, files));
            // The first file of each folder stays.
            case 7 -> Files.delete(files.remove(2 + random.nextInt(files.size() - 2)));
            case 8 -> saveTable();
            case 9 -> seeds.set(pipeline, random.nextLong());
            case 10 -> names.set(pipeline, "Renamed" + serial++);
            default -> {
                long value = 30L + random.nextInt(20);
                try {
                    box.edk.set("Writeable.Limit", Types.INTEGER, value, options());
                    limit = value;
                } catch (EdkException e) {
                    assertThat(e.code())
                            .isIn(Code.NO_LATEST, Code.DUPLICATE_KEY, Code.UNKNOWN_WORKSPACE, Code.UNKNOWN_STREAM);
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource("histories")
    void everyStateEqualsAFreshDeploy(long seed) throws IOException {
        random = new Random(seed * 7919);
        for (int i = 0; i < 14; i++) {
            add(i % 3 != 1);
        }
        saveTable();
        for (int i = 0; i < PIPELINES; i++) {
            names.add("P" + i);
            seeds.add(random.nextLong());
        }
        Map<String, Action> actions = new HashMap<>();
        Set<String> merged = new HashSet<>();
        Runnable deploy = () -> box.edk.deploy(template(), box.root).streams().forEach(each -> {
            actions.put(each.name(), each.action());
            if (each.action() == Action.MERGED) {
                merged.add(each.name());
            }
        });
        for (int step = 0; step < (SPARK ? 4 : 8); step++) {
            if (step == 3) {
                Path poison = box.write("days/poison.csv", "s,n,x,d\n" + line("a", GeneratedGraph.POISON));
                assertThat(outcome(box, deploy)).containsKey("errors").isEqualTo(fresh());
                Files.delete(poison);
            }
            if (step > 0) {
                change();
            }
            Map<String, Object> expected = fresh();
            assertThat(outcome(box, deploy)).as("step " + step).isEqualTo(expected);
            if (expected.containsKey("errors")) {
                seeds.replaceAll(each -> random.nextLong());
            } else if (step % 4 == 1) {
                add(step == 1);
                if (!outcome(box, deploy).containsKey("errors")) {
                    assertMergedAfterANewFile(actions);
                    box.edk.rollback(OptionalLong.empty(), options());
                    assertThat(box.print("Pipeline.Guard", Printer.JSON))
                            .isEqualTo(((List<?>) expected.get("Pipeline.Guard")).get(0));
                }
            }
        }
        assertThat(merged).as("the guard and others").hasSizeGreaterThan(1);
    }
}
