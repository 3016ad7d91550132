package dev.edk.tests.workspace;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Expressions.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Action;
import dev.edk.deploy.Report;
import dev.edk.deploy.Snapshot;
import dev.edk.deploy.TaskState;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Level;
import dev.edk.diagnostic.Message;
import dev.edk.dsl.*;
import dev.edk.dsl.Column;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SinkBuilder;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.Template;
import dev.edk.dsl.Types;
import dev.edk.format.Printer;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.graph.GraphJson;
import dev.edk.internal.program.Count;
import dev.edk.internal.value.Sha256;
import dev.edk.internal.workspace.record.DataFile;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.tests.Sandbox;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Rebuilding only what changed, written values, history and sinks. */
class RebuildTest extends Sandboxed {
    @Schema
    record Entry(String k, @Column("The Number") long n) {}

    private static Template template(long factor, boolean withCount) {
        var entries = new SourceBuilder("Entries")
                .files(EntryFields.TYPE, "in", "**/*.csv")
                .outputStream();
        var least = new SourceBuilder("Least").value(0L).outputStream();
        var scaled = from("Scaled", entries)
                .select(f -> new EntryFields(f) {
                    IntegerExpr n = f.n.times(factor);
                })
                .outputStream();
        var total = from("Total", scaled)
                .filter(f -> f.n.greaterThan(least.value()))
                .aggregate(f -> Sum(f.n));
        return withCount ? Template.of(total, from("Count", entries).aggregate(f -> Count())) : Template.of(total);
    }

    private static List<String> rebuilt(Report report) {
        return report.streams().stream()
                .filter(change -> change.action() != Action.UNCHANGED)
                .map(Report.Change::name)
                .toList();
    }

    private Report deploy(long factor) {
        return box.edk.deploy(Template.define(vars -> template(factor, true), Map.of()), box.root);
    }

    private void save(String name, long n) {
        box.write("in/" + name + ".csv", "k,the number\na," + n + "\n");
    }

    private Map<Path, String> everyFile() throws IOException {
        Map<Path, String> files = new TreeMap<>();
        try (Stream<Path> all = Files.walk(box.root)) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                files.put(file, Sha256.of(file));
            }
        }
        return files;
    }

    @Test
    void anySequenceOfChangesEndsAsAFreshDeployWould() throws IOException {
        Random random = new Random(13);
        Map<String, Long> files = new TreeMap<>(Map.of("always", 1L));
        save("always", 1);
        long factor = 1;
        long least = 0;
        deploy(factor);
        for (int round = 0; round < 60; round++) {
            String name = pick(random, List.of("a", "b", "sub/c"));
            switch (random.nextInt(5)) {
                case 0 -> {
                    least = random.nextInt(20);
                    box.edk.set("Writeable.Least", Types.INTEGER, least, options());
                }
                case 1 -> {
                    least = 0;
                    box.edk.reset("Writeable.Least", options());
                }
                default -> {
                    factor = random.nextBoolean() ? factor : 1 + random.nextInt(3);
                    if (random.nextInt(3) == 0) {
                        files.remove(name);
                        Files.deleteIfExists(box.root.resolve("in/" + name + ".csv"));
                    } else {
                        files.put(name, (long) random.nextInt(10));
                        save(name, files.get(name));
                    }
                    box.edk.deploy(template(factor, random.nextBoolean()), box.root);
                }
            }
            long total = 0;
            for (long n : files.values()) {
                total += n * factor > least ? n * factor : 0;
            }
            assertThat(box.values("Total")).as("round " + round).containsExactly(total);
        }
        Sandbox fresh = new Sandbox(box.root.resolve("fresh"));
        fresh.edk.deploy(template(factor, true), box.root);
        fresh.edk.set("Writeable.Least", Types.INTEGER, least, options());
        deploy(factor);
        for (StoredStream stream : fresh.workspace().head().streams()) {
            assertThat(box.get(stream.name())).isEqualTo(fresh.get(stream.name()));
            assertThat(box.stored(stream.name()).identity()).isEqualTo(stream.identity());
        }
        assertThat(box.edk.history()).hasSize(10);
    }

    @Test
    void eachChangeMovesOnlyTheFingerprintsThatItShould() throws IOException {
        save("a", 1);
        save("b", 2);
        deploy(1);
        List<DataFile> before = box.stored("Source.Entries").files();
        save("a", 1);
        assertThat(rebuilt(deploy(1))).isEmpty();
        assertThat(box.edk.history()).hasSize(1);
        assertThat(rebuilt(deploy(2))).containsExactly("Pipeline.Scaled", "Pipeline.Total");
        assertThat(rebuilt(box.edk.set("Writeable.Least", box.write("v.json", "\"0\""), options())))
                .isEmpty();
        assertThat(rebuilt(box.edk.set("Writeable.Least", box.write("v.json", "3"), options())))
                .containsExactly("Writeable.Least", "Pipeline.Total");

        FileTime modified = Files.getLastModifiedTime(box.root.resolve("in/b.csv"));
        save("b", 7);
        Files.setLastModifiedTime(box.root.resolve("in/b.csv"), modified);
        Map<Path, String> untouched = everyFile();
        Report plan = box.edk.plan(template(2, false), box.root, options().withExplain(true));
        assertThat(everyFile()).isEqualTo(untouched);
        assertThat(plan.streams())
                .extracting(Report.Change::reason)
                .containsExactly(
                        "in/b.csv changed",
                        "Source.Entries changed",
                        "it keeps the value written with `stream set`",
                        "Pipeline.Scaled changed",
                        "the template no longer has it");
        deploy(2);
        assertThat(box.stored("Source.Entries").files())
                .startsWith(before.get(0))
                .doesNotContain(before.get(1));
        assertThat(box.values("Total")).containsExactly(14L);
    }

    @Test
    void aWrittenValueIsCheckedAndNeverDroppedUnasked() {
        var limits = new SourceBuilder("Limits").writeable(Types.STRING, EntryFields.TYPE);
        var sum = from("Sum", limits.outputStream()).aggregate(f -> Sum(f.n));
        assertThat(box.deploy(sum).action("Pipeline.Sum")).isEqualTo(Action.WAITING);
        assertThat(problem(() -> box.get("Sum")).message()).contains("waits for Writeable.Limits");
        box.edk.set(
                "Writeable.Limits",
                box.write("v.json", "{\"x\": {\"k\": \"a\", \"n\": 2}, \"y\": {\"k\": \"b\", \"n\": \"3\"}}"),
                options());
        assertThat(rebuilt(box.edk.set(
                        "Writeable.Limits",
                        box.write("v.json", box.print("Writeable.Limits", Printer.JSON)),
                        options())))
                .isEmpty();
        assertThat(rebuilt(box.edk.set("Writeable.Limits", box.write("v.csv", "key,n,k\ny,3,b\nx,2,a\n"), options())))
                .isEmpty();
        Map.of(
                        "{\"x\": {\"k\": \"a\", \"n\": 2.5}}",
                        "\"2.5\" is not an Integer",
                        "{\"x\": {\"k\": \"a\", \"n\": 2, \"m\": 1}}",
                        "\"m\" is not one of the fields",
                        "7",
                        "is not a Dict",
                        "{} {}",
                        "follows the value",
                        "[{\"key\": \"x\", \"value\": {\"k\": \"a\", \"n\": 2}}, {\"key\": \"x\", \"value\": {\"k\": \"a\", \"n\": 2}}]",
                        "occurs twice",
                        "{",
                        "not valid JSON")
                .forEach((json, words) -> assertThat(
                                problem(() -> box.edk.set("Writeable.Limits", box.write("v.json", json), options()))
                                        .message())
                        .contains(words));
        assertThat(problem(() -> box.edk.set("Pipeline.Sum", box.write("v.json", "1"), options()))
                        .code())
                .isEqualTo(Code.NOT_WRITEABLE);
        assertThat(box.values("Sum")).containsExactly(5L);

        Template retyped = Template.of(new SourceBuilder("Limits").value(1L));
        assertThat(problem(() -> box.edk.deploy(retyped, box.root)).code()).isEqualTo(Code.WOULD_DISCARD);
        assertThat(box.edk
                        .deploy(retyped, box.root, options().withDiscard("Writeable.Limits"))
                        .streams()
                        .get(0)
                        .typeBefore())
                .isPresent();
        box.edk.rollback(OptionalLong.empty(), options());
        assertThat(box.values("Sum")).containsExactly(5L);
        assertThat(box.edk.reset("Writeable.Limits", options()).action("Pipeline.Sum"))
                .isEqualTo(Action.WAITING);
    }

    @Test
    void theSweepSparesAReader() {
        save("a", 1);
        deploy(1);
        List<Path> files;
        try (Snapshot reader = box.edk.snapshot()) {
            files = reader.files("Pipeline.Total");
            IntStream.rangeClosed(2, 13).forEach(this::deploy);
            try (var total = reader.read("Pipeline.Total", Types.INTEGER)) {
                assertThat(total).containsExactly(1L);
            }
        }
        deploy(13);
        assertThat(files.get(0)).doesNotExist();
        assertThat(problem(() -> box.edk.rollback(OptionalLong.of(3), options()))
                        .message())
                .contains("not among");
        assertThat(box.edk.rollback(OptionalLong.of(4), options()).action("Pipeline.Total"))
                .isEqualTo(Action.RESTORED);
        assertThat(box.values("Total")).containsExactly(4L);
    }

    @Test
    void aFailedRunAndAWarningAreRemembered() {
        save("a", 1);
        var entries = new SourceBuilder("Entries")
                .files(EntryFields.TYPE, "in", "*.csv")
                .outputStream();
        var checked = from("Checked", entries)
                .warnEvery(f -> f.n.greaterThan(0), f -> Const("positive"))
                .errorEvery(f -> f.n.greaterThan(5), f -> Const("too many"));
        box.deploy(checked);
        assertThat(problem(() -> box.edk.deploy(
                                Template.of(checked), box.root, options().withFailOnWarning(true)))
                        .code())
                .isEqualTo(Code.CHECK_WARNED);
        save("a", 6);
        assertThat(box.failure(checked).code()).isEqualTo(Code.CHECK_FAILED);
        assertThat(box.edk.tasks()).singleElement().satisfies(task -> {
            assertThat(task.status()).isEqualTo(TaskState.Status.FAILED);
            assertThat(task.messages()).extracting(Message::level).containsExactly(Level.WARNING, Level.ERROR);
        });
        save("a", 1);
        assertThat(box.deploy(checked).at(Level.WARNING)).hasSize(1);
        assertThat(box.edk.tasks().get(0).status()).isEqualTo(TaskState.Status.SUCCEEDED);
    }

    @Test
    void aSinkFollowsCommitsAndSparesOtherFiles() throws IOException {
        box.write("in/a.csv", "k,the number\na,1\n=b,3\nc,3\n");
        var entries = from(
                        "Checked",
                        new SourceBuilder("Entries")
                                .files(EntryFields.TYPE, "in", "*.csv")
                                .outputStream())
                .errorEvery(f -> f.n.lessThan(0), f -> f.k)
                .outputStream();
        var sink = new SinkBuilder("Report").file("out/report.csv").from(entries, f -> f.n.descending());
        Path report = box.write("out/report.csv", "mine");
        assertThat(box.failure(sink).code()).isEqualTo(Code.FILE_EXISTS);
        box.edk.deploy(Template.of(sink), box.root, options().withOverwrite(true));
        assertThat(report).hasContent("k,The Number\n'=b,3\nc,3\na,1\n");
        assertThat(box.deploy(sink).published()).isEmpty();
        save("a", -1);
        box.failure(sink);
        assertThat(report).content().contains("c,3");
        save("a", 2);
        box.deploy(sink);
        Files.delete(report);
        box.deploy(sink);
        assertThat(report).hasContent("k,The Number\na,2\n");
        box.edk.rollback(OptionalLong.empty(), options());
        assertThat(report).content().contains("c,3");
        assertThat(report.getParent().toFile().list()).containsExactly("report.csv");
        box.write("out/report.csv", "edited");
        assertThat(box.failure(sink).message()).contains("was edited");
        assertThat(box.failure(new SinkBuilder("Loop").file("in/more.csv").from(entries))
                        .message())
                .contains("also reads");
    }

    @Test
    void aFingerprintDoesNotDependOnHowThisJvmOrdersAMap() {
        List<String> names = IntStream.range(10, 40).mapToObj(i -> "c" + i).toList();
        var options = ReadOptions.defaults()
                .withHeaders(names.stream().collect(Collectors.toMap(name -> name, name -> "header")));
        assertThat(GraphJson.canonical(options)).containsSubsequence(names);
    }
}
