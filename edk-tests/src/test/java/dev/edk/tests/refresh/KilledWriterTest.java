package dev.edk.tests.refresh;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.tests.Sandbox.options;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.dsl.*;
import dev.edk.dsl.Expressions;
import dev.edk.dsl.PipelineBuilder;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.Template;
import dev.edk.tests.Killing;
import dev.edk.tests.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A writer in a process of its own deploys one correction after another, and so merges, compacts and sweeps, until it is killed. Round r
 * gives meter r % 100 the reading r, and its versions keep every reading.
 */
@Tag("disk")
class KilledWriterTest {
    private static final int KILLS = Integer.getInteger("edk.kills", System.getenv("CI") == null ? 2 : 20);
    private static final int METERS = 100;

    @Schema
    record Reading(long meter, long round) {}

    private static Template template() {
        var readings = new SourceBuilder("Readings")
                .files(ReadingFields.TYPE, "in", "*.csv")
                .outputStream();
        var current = new PipelineBuilder("Current")
                .from(readings)
                .latestBy(f -> f.meter, f -> f.round)
                .outputStream();
        return Template.of(
                new PipelineBuilder("Total").from(current).aggregate(f -> Sum(f.round)),
                new PipelineBuilder("Last").from(current).aggregate(f -> Maximum(f.round)),
                new PipelineBuilder("All")
                        .from(current)
                        .versions(
                                f -> f.meter,
                                f -> Expressions.Const(LocalDate.EPOCH).plusDays(f.round)));
    }

    /** Each meter has a file of its own, which the round replaces. */
    private static void deploy(Sandbox box, long round) throws IOException {
        Path draft = box.write("draft", "meter,round\n" + round % METERS + "," + round + "\n");
        Files.move(draft, box.root.resolve("in/" + round % METERS + ".csv"), StandardCopyOption.ATOMIC_MOVE);
        box.edk.deploy(template(), box.root, options());
    }

    /** Takes the project's folder and the first round, and prints each round that is committed. */
    public static void main(String[] arguments) throws IOException {
        Sandbox box = new Sandbox(Path.of(arguments[0]));
        for (long round = Long.parseLong(arguments[1]); ; round++) {
            deploy(box, round);
            System.out.println(round);
        }
    }

    @Test
    void killsAtRandomMomentsLoseNothing(@TempDir Path folder) throws IOException, InterruptedException {
        Sandbox box = new Sandbox(folder);
        box.write(
                "in/first.csv",
                LongStream.range(0, METERS)
                        .mapToObj(meter -> meter + "," + meter + "\n")
                        .collect(Collectors.joining("", "meter,round\n", "")));
        box.edk.deploy(template(), folder, options());
        Random random = new Random(1);
        long last = METERS - 1;
        for (int kill = 0; kill < KILLS; kill++) {
            long acknowledged =
                    Killing.run(KilledWriterTest.class, folder, random, 2, folder.toString(), Long.toString(last + 1));
            last = (Long) box.values("Last").get(0);
            assertThat(last).isBetween(acknowledged, acknowledged + 1);
            assertThat(box.values("Total"))
                    .containsExactly(
                            LongStream.rangeClosed(last - METERS + 1, last).sum());
            assertThat(box.records("All"))
                    .extracting(row -> row.get("round"))
                    .containsExactlyInAnyOrderElementsOf(
                            LongStream.rangeClosed(0, last).boxed().toList());
            box.edk.verify();
        }
        deploy(box, last + 1);
        List<String> needed = box.workspace().history().stream()
                .flatMap(commit -> commit.files())
                .map(file -> file.name())
                .toList();
        try (Stream<Path> files = Files.list(folder.resolve("workspace/data"))) {
            assertThat(files.map(file -> file.getFileName().toString())).hasSameElementsAs(needed);
        }
    }
}
