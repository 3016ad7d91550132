package dev.edk.internal.workspace.disk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.internal.workspace.KeptCommits;
import dev.edk.internal.workspace.Patience;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.log.Manifests;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.DataFile;
import dev.edk.internal.workspace.record.LogEntry;
import dev.edk.internal.workspace.record.Retention;
import dev.edk.internal.workspace.record.StoredStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which commits stay, and that the sweep leaves exactly their files. */
class RetentionTest {
    private static LogEntry.Kept kept(long commit, int day) {
        return new LogEntry.Kept(
                commit, commit, Optional.of(LocalDate.of(2024, 1, day).toString()));
    }

    @Test
    void theLastFewTheLastOfEachDayAndTheTaggedStay() {
        List<LogEntry.Kept> all = List.of(
                kept(9, 10),
                kept(8, 10),
                kept(7, 10),
                kept(6, 9),
                kept(5, 9),
                kept(4, 7),
                kept(3, 6),
                kept(2, 6),
                kept(1, 1));
        assertThat(new Retention(2, 3, Map.of("close", 2L)).of(all))
                .extracting(LogEntry.Kept::commit)
                .containsExactly(9L, 8L, 6L, 4L, 2L);
        assertThat(new Retention(1, 0, Map.of()).of(all)).containsExactly(all.get(0));
    }

    private static Set<String> names(Path folder) {
        return Set.of(folder.toFile().list());
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void aSweepLeavesTheFilesOfTheKeptCommitsAndNoOthers(long seed, @TempDir Path folder) {
        DiskWorkspace workspace = new DiskWorkspace(folder.resolve("w"), Disk.TEMPORARY);
        KeptCommits kept = new KeptCommits(workspace, Duration.ZERO);
        Random random = new Random(seed);
        Instant now = Instant.EPOCH;
        Commits.set(workspace, "first", "A", "B", "C");
        kept.keep(OptionalInt.of(1 + (int) seed % 3), OptionalInt.of((int) seed % 2));
        for (int step = 0; step < 200; step++) {
            List<Commit> history = workspace.history();
            Commit any = history.get(random.nextInt(history.size()));
            List<String> tags = List.copyOf(workspace.retention().tags().keySet());
            int event = random.nextInt(20);
            if (event < 2) {
                kept.tag("t" + step, OptionalLong.of(any.number()));
            } else if (event < 3 && !tags.isEmpty()) {
                kept.untag(tags.get(random.nextInt(tags.size())));
            } else {
                now = now.plus(Duration.ofHours(random.nextInt(6)));
                try (Transaction change = workspace.begin(new Patience(Duration.ZERO))) {
                    change.backdate(now);
                    List<StoredStream> streams = new ArrayList<>((event < 7 ? any : change.head()).streams());
                    if (event >= 7) {
                        int changed = random.nextInt(random.nextBoolean() ? 1 : 3);
                        streams.set(
                                changed,
                                Commits.stream(
                                        streams.get(changed).name(), "" + step, change.store(new byte[1], "json")));
                    }
                    change.commit("", Optional.empty(), streams);
                }
            }
            assertThat(workspace.history())
                    .noneMatch(Commit::damaged)
                    .extracting(Commit::number)
                    .containsAll(workspace.retention().tags().values());
            assertThat(names(workspace.data().folder()))
                    .isEqualTo(workspace.history().stream()
                            .flatMap(Commit::files)
                            .map(DataFile::name)
                            .collect(Collectors.toSet()));
            assertThat(names(workspace.folder().resolve(Manifests.FOLDER)))
                    .isEqualTo(workspace.log().numbers().stream()
                            .flatMap(number ->
                                    workspace.log().entry(number).orElseThrow().parts())
                            .map(LogEntry.Part::file)
                            .collect(Collectors.toSet()));
        }
    }
}
