package dev.edk.tests.refresh;

import static dev.edk.tests.Sandbox.*;
import static dev.edk.tests.Sandbox.assertClose;
import static dev.edk.tests.Sandbox.duck;
import static dev.edk.tests.Sandbox.maybe;
import static dev.edk.tests.Sandbox.options;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Action;
import dev.edk.deploy.Edk;
import dev.edk.deploy.ImmutableOptions;
import dev.edk.deploy.Report;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.dsl.Template;
import dev.edk.dsl.Types;
import dev.edk.internal.facade.Templates;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.step.join.JoinKind;
import dev.edk.internal.step.join.JoinStep;
import dev.edk.internal.template.Kinds;
import dev.edk.tests.*;
import dev.edk.tests.AlwaysMerging;
import dev.edk.tests.Sandbox;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Generated graphs go through generated histories, and always equal a twin workspace that computes every stream from all its rows. */
@Tag("engine")
@AlwaysMerging
class RefreshHistoryTest extends Sandboxed {
    private static final int IN_CI = 50;
    private static final int PIPELINES = SPARK ? 3 : 5;

    @TempDir
    private Path plain;

    private Sandbox twin;
    private Random random;
    private final List<String> names = new ArrayList<>();
    private final List<Long> seeds = new ArrayList<>();
    private final List<Path> files = new ArrayList<>();

    private final Set<String> merged = new HashSet<>();
    private final Set<String> justMerged = new HashSet<>();
    private boolean discarding;
    private boolean auditing;
    private int serial;
    private Instant now = Instant.EPOCH;

    static LongStream histories() {
        return LongStream.range(
                Long.getLong("edk.seed", 0),
                Long.getLong("edk.seed", 0)
                        + Long.getLong("edk.histories", SPARK ? 1 : System.getenv("CI") == null ? 3 : IN_CI));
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

    /** The errors, or else each stream's rows, warnings and audit figures. A careful run merges nothing. */
    private List<Object> outcome(Sandbox sandbox, Consumer<ImmutableOptions> change) {
        try {
            Set<String> versions = new HashSet<>();
            if (sandbox.workspace().exists() && discarding) {
                sandbox.workspace().head().streams().stream()
                        .filter(stream -> stream.history().isPresent() || stream.landed())
                        .forEach(stream -> versions.add(stream.name()));
            }
            change.accept(options()
                    .withCareful(sandbox == twin)
                    .withDiscard(versions)
                    .withAudit(auditing)
                    .withNow(now));
            return sandbox.workspace().head().streams().stream()
                    .filter(stream -> stream.name().matches("(Pipeline|Rejected)\\..*"))
                    .<Object>map(stream -> List.of(
                            stream.name(),
                            sandbox.values(stream.name()),
                            stream.messages().stream()
                                    .map(each -> each.diagnostic().message())
                                    .toList(),
                            stream.run().figures().stream()
                                    .filter(figure -> auditing
                                            && figure.counted()
                                            && !figure.name().equals("retry")
                                            && justMerged.contains(stream.name()))
                                    .toList()))
                    .toList();
        } catch (EdkException e) {
            assertThat(e.code()).as(e.getMessage()).isNotIn(Code.INTERNAL_ERROR, Code.ENGINE_FAILURE);
            return List.copyOf(e.diagnostics().stream().map(Diagnostic::message).toList());
        }
    }

    /** Does the same to both workspaces, and says whether it succeeded. */
    private boolean both(String step, BiConsumer<Edk, ImmutableOptions> change) {
        List<Object> found = outcome(box, options -> change.accept(box.edk, options));
        assertClose(found, outcome(twin, options -> change.accept(twin.edk, options)), step);
        return !(found.get(0) instanceof String);
    }

    private boolean deploy(String step) {
        return both(step, (edk, options) -> {
            Report report = edk.deploy(template(), box.root, options);
            if (edk == box.edk) {
                justMerged.clear();
                report.streams().stream()
                        .filter(each -> each.action() == Action.MERGED)
                        .forEach(each -> justMerged.add(each.name()));
                merged.addAll(justMerged);
            }
        });
    }

    private void change() throws IOException {
        int pipeline = random.nextInt(PIPELINES);
        now = now.plus(Duration.ofHours(9));
        box.write("landing/" + serial++ + ".csv", lines());
        switch (random.nextInt(16)) {
            case 14, 15 -> FileUtils.cleanDirectory(box.root.resolve("landing").toFile());
            case 0, 1, 2, 3 -> add(random.nextInt(3) > 0);
            case 4, 5, 6 -> save(pick(random, files));
            // The first file of each folder stays.
            case 7, 8 -> Files.delete(files.remove(2 + random.nextInt(files.size() - 2)));
            case 9 -> saveTable();
            case 10 -> {
                seeds.set(pipeline, random.nextLong());
                discarding = true;
            }
            case 11 -> {
                names.set(pipeline, "Renamed" + serial++);
                discarding = true;
            }
            case 12 -> {
                if (box.workspace().exists()
                        && box.edk.history().size() > 1
                        && box.edk.history().size() == twin.edk.history().size()) {
                    discarding = true;
                    both("rollback", (edk, options) -> edk.rollback(OptionalLong.empty(), options));
                }
            }
            default -> {
                long value = 30L + random.nextInt(20);
                both("set", (edk, options) -> edk.set("Writeable.Limit", Types.INTEGER, value, options));
            }
        }
    }

    private void generate(long seed) {
        random = new Random(seed * 7919);
        names.clear();
        seeds.clear();
        for (int i = 0; i < PIPELINES; i++) {
            names.add("P" + i);
            seeds.add(random.nextLong());
        }
    }

    @Test
    void theHistoriesOfCiHaveEveryKindOfStepAndOfJoin() {
        List<Step> steps = LongStream.range(0, SPARK ? 4 * IN_CI : IN_CI)
                .boxed()
                .flatMap(seed -> {
                    generate(seed);
                    return Templates.graph(template()).streams().stream().flatMap(StreamDefinition::allSteps);
                })
                .toList();
        assertThat(steps.stream().<Class<?>>map(Step::getClass).distinct())
                .containsExactlyInAnyOrderElementsOf(Kinds.STEPS);
        assertThat(steps.stream()
                        .flatMap(step -> step instanceof JoinStep join ? Stream.of(join.kind()) : Stream.empty()))
                .contains(JoinKind.values());
    }

    @ParameterizedTest
    @MethodSource("histories")
    void everyStateEqualsABuildFromAllRows(long seed) throws IOException {
        generate(seed);
        twin = new Sandbox(box.root, Edk.open(plain.resolve("workspace"), settings("duckdb")));
        for (int i = 0; i < 14; i++) {
            add(i % 3 != 1);
        }
        saveTable();
        box.write("landing/first.csv", lines());
        for (int step = 0; step < (SPARK ? 4 : 8); step++) {
            auditing = seed % 3 == 2;
            if (step == 3) {
                Path poison = box.write("days/poison.csv", "s,n,x,d\n" + line("a", GeneratedGraph.POISON));
                assertThat(deploy("poison")).isFalse();
                Files.delete(poison);
            }
            if (step > 0) {
                change();
                box.write("days/late.csv", "s,n,x,d\n" + line("b", (long) step));
            }
            if (deploy("step " + step)) {
                discarding = false;
            } else {
                seeds.replaceAll(each -> random.nextLong());
                discarding = true;
            }
        }
        // What has SQL in it never merges, and in a small graph that may be all but the guard.
        boolean hasSql = Templates.graph(template()).streams().stream().anyMatch(StreamDefinition::hasSql);
        assertThat(merged).as("the guard and others").hasSizeGreaterThan(hasSql ? 0 : 1);
    }
}
