package dev.edk.tests.years;

import static dev.edk.dsl.Aggregations.Count;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Batch;
import dev.edk.deploy.CommitInfo;
import dev.edk.deploy.Edk;
import dev.edk.deploy.ImmutableOptions;
import dev.edk.deploy.QueryResult;
import dev.edk.deploy.Snapshot;
import dev.edk.diagnostic.Code;
import dev.edk.dsl.Column;
import dev.edk.dsl.Decimal;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.PipelineBuilder;
import dev.edk.dsl.Row;
import dev.edk.dsl.RowType;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.Template;
import dev.edk.dsl.Types;
import dev.edk.tests.AlwaysMerging;
import dev.edk.tests.Sandbox;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Generated histories of a landing folder, a feed and versions, beside a model in plain Java of the rows that must survive. */
@Tag("engine")
@AlwaysMerging
class SurvivalHistoryTest extends Sandboxed {
    @Schema
    record First(long id, long amt) {}

    @Schema
    record Second(
            long id,
            long amt,
            @Column(optional = true) @Nullable String note) {}

    @Schema
    record Third(
            long id,
            @Column(optional = true) @Nullable String note,

            @Column(formerly = "amt") @Decimal(precision = 20, scale = 2)
            BigDecimal amount) {}

    @Schema
    record OnlyId(long id) {}

    private record Entry(long id, long amount, String note) {}

    private record Version(Entry entry, Instant from, Instant to) {}

    /** What a commit must hold. */
    private record Model(Map<String, List<Entry>> files, Map<Long, Entry> feed, List<Version> versions) {
        Model copy() {
            return new Model(new TreeMap<>(files), new TreeMap<>(feed), new ArrayList<>(versions));
        }
    }

    private static final List<RowType<?, ?>> TYPES = List.of(FirstFields.TYPE, SecondFields.TYPE, ThirdFields.TYPE);

    private final Map<String, List<Entry>> folder = new TreeMap<>();

    private final Map<Long, Entry> table = new TreeMap<>();
    private final Map<Long, Model> commits = new HashMap<>();
    private Model model = new Model(new TreeMap<>(), new TreeMap<>(), new ArrayList<>());
    private Random random;
    private Instant now = Instant.parse("2020-01-01T00:00:00Z");
    private int stage;
    private int names;
    private long serial;

    static LongStream histories() {
        long first = Long.getLong("edk.seed", 0);
        return LongStream.range(
                first, first + Long.getLong("edk.histories", SPARK ? 1 : System.getenv("CI") == null ? 2 : 12));
    }

    private String[] former(String stem) {
        return IntStream.range(0, names).mapToObj(i -> stem + i).toArray(String[]::new);
    }

    private <R extends Row> Template template(RowType<R, ?> type) {
        Function<R, IntegerExpr> id = f -> f.column("id", Types.INTEGER);
        var landed = new SourceBuilder("Landed" + names)
                .formerly(former("Landed"))
                .files(type, "in", "*.csv")
                .keepRemoved()
                .outputStream();
        var current = new SourceBuilder("Table").file(type, "table.csv").outputStream();
        return Template.of(
                from("Count", landed)
                        .rejectEvery(f -> id.apply(f).remainder(5).equalTo(0), "a fifth")
                        .aggregate(f -> Count()),
                new SourceBuilder("Fed" + names)
                        .formerly(former("Fed"))
                        .feed(type)
                        .keyBy(id),
                new PipelineBuilder("Past" + names)
                        .formerly(former("Past"))
                        .from(current)
                        .versions(id)
                        .endingDeleted());
    }

    private Entry entry(long id) {
        return new Entry(id, random.nextInt(3), stage > 0 && random.nextBoolean() ? "n" + random.nextInt(2) : "");
    }

    private String text(Collection<Entry> entries) {
        return List.of("id,amt", "id,amt,note", "id,amount,note").get(stage) + "\n"
                + entries.stream()
                        .map(each -> each.id + "," + each.amount + (stage > 0 ? "," + each.note : "") + "\n")
                        .collect(Collectors.joining());
    }

    private void save(String name, List<Entry> entries) {
        folder.put(name, entries);
        box.write("in/" + name, text(entries));
    }

    private void archive(String name) throws IOException {
        folder.remove(name);
        Files.delete(box.root.resolve("in/" + name));
    }

    private Optional<String> any(Stream<String> files) {
        return Optional.of(files.toList()).filter(all -> !all.isEmpty()).map(all -> pick(random, all));
    }

    private Optional<String> archived() {
        return any(model.files.keySet().stream().filter(name -> !folder.containsKey(name)));
    }

    private void deploy(ImmutableOptions options) {
        now = now.plus(Duration.ofHours(1 + random.nextInt(20)));
        box.edk.deploy(template(TYPES.get(stage)), box.root, options.withNow(now));
    }

    private void addVersions() {
        model.versions.replaceAll(each -> each.to == null && !each.entry.equals(table.get(each.entry.id))
                ? new Version(each.entry, each.from, now)
                : each);
        table.values().stream()
                .filter(entry -> model.versions.stream().noneMatch(each -> each.to == null && each.entry.equals(entry)))
                .toList()
                .forEach(entry -> model.versions.add(new Version(entry, now, null)));
    }

    /** A good night, after which the model holds all that the files have. */
    private void night(ImmutableOptions options) {
        box.write("table.csv", text(table.values()));
        deploy(options);
        model.files.putAll(folder);
        addVersions();
        check();
    }

    private void check() {
        commits.put(box.edk.history().get(0).number(), model.copy());
        assertHolds(box.edk.history().get(0).number());
    }

    private static List<List<?>> rows(Snapshot snapshot, String stem, String more) {
        String name = snapshot.commit().streams().stream()
                .filter(stream -> stream.contains(stem))
                .findFirst()
                .orElseThrow();
        List<String> columns = snapshot.type(name).value().names();
        String sql = "SELECT id, %s::BIGINT, %s%s FROM \"%s\""
                .formatted(
                        columns.contains("amt") ? "amt" : "amount",
                        columns.contains("note") ? "coalesce(note, '')" : "''",
                        more,
                        name);
        try (QueryResult result = snapshot.query(sql);
                var rows = result.values()) {
            return rows.toList();
        }
    }

    private static List<?> cells(Entry entry, Object... more) {
        return Stream.concat(Stream.of(entry.id, entry.amount, entry.note), Stream.of(more))
                .toList();
    }

    private void assertHolds(long commit) {
        Model expected = commits.get(commit);
        List<Entry> landed =
                expected.files.values().stream().flatMap(List::stream).toList();
        try (Snapshot snapshot = box.edk.snapshot(commit);
                var count = snapshot.values("Pipeline.Count")) {
            assertThat(rows(snapshot, "Landed", ""))
                    .containsExactlyInAnyOrderElementsOf(
                            landed.stream().<List<?>>map(each -> cells(each)).toList());
            assertThat(rows(snapshot, "Fed", ""))
                    .containsExactlyInAnyOrderElementsOf(expected.feed.values().stream()
                            .<List<?>>map(each -> cells(each))
                            .toList());
            assertThat(rows(snapshot, "Past", ", validFrom, validTo"))
                    .containsExactlyInAnyOrderElementsOf(expected.versions.stream()
                            .<List<?>>map(each -> cells(each.entry, each.from, each.to))
                            .toList());
            assertThat(count)
                    .containsExactly(
                            landed.stream().filter(each -> each.id % 5 != 0).count());
        }
    }

    private boolean wouldLose(Model target) {
        return !target.feed.values().containsAll(model.feed.values())
                || model.files.entrySet().stream()
                        .anyMatch(file -> !folder.containsKey(file.getKey())
                                && !file.getValue().equals(target.files.get(file.getKey())))
                || model.versions.stream()
                        .anyMatch(own -> target.versions.stream()
                                .noneMatch(other -> other.entry.equals(own.entry)
                                        && other.from.equals(own.from)
                                        && (own.to == null || (other.to != null && !other.to.isAfter(own.to)))));
    }

    private void rollback() {
        List<CommitInfo> history = box.edk.history();
        if (history.size() > 1) {
            long target = history.get(1 + random.nextInt(Math.min(3, history.size() - 1)))
                    .number();
            Runnable back = () -> box.edk.rollback(OptionalLong.of(target), options());
            if (wouldLose(commits.get(target))) {
                assertThat(problem(back).code()).isEqualTo(Code.WOULD_DISCARD);
            } else {
                back.run();
                model = commits.get(target).copy();
                check();
            }
        }
    }

    private void badNight() {
        save(++serial + ".csv", List.of(entry(serial)));
        box.write("table.csv", "id,amt,amount\nx,y,z\n");
        boolean goesOn = random.nextBoolean();
        assertThat(problem(() -> deploy(options().withKeepGoing(goesOn))).code())
                .isEqualTo(Code.BAD_VALUE);
        if (goesOn) {
            model.files.putAll(folder);
        }
        check();
    }

    private ImmutableOptions event() throws IOException {
        switch (random.nextInt(16)) {
            case 0, 1 -> save(++serial + ".csv", List.of(entry(serial), entry(serial + 1000)));
            case 2 -> {
                for (String name : List.copyOf(folder.keySet())) {
                    archive(name);
                }
            }
            case 3 -> archived().ifPresent(name -> save(name, model.files.get(name)));
            case 4 ->
                any(folder.keySet().stream())
                        .ifPresent(name -> save(
                                name,
                                Stream.concat(folder.get(name).stream(), Stream.of(entry(++serial)))
                                        .toList()));
            case 5 -> {
                Optional<String> bad = archived();
                bad.ifPresent(model.files::remove);
                return options()
                        .withDiscard(bad.map(name -> "Source.Landed" + names + ":" + name).stream()
                                .toList());
            }
            case 6, 7 ->
                table.compute((long) random.nextInt(4), (id, old) -> random.nextInt(3) == 0 ? null : entry(id));
            case 8 -> {
                Entry entry = entry(random.nextInt(4));
                box.edk.write(Batch.of()
                        .file(
                                Batch.Verb.UPSERT,
                                "Writeable.Fed" + names,
                                box.write("batch.csv", text(List.of(entry)))));
                model.feed.put(entry.id, entry);
                check();
            }
            case 9, 10 -> {
                stage = Math.min(2, stage + random.nextInt(2));
                names += random.nextInt(2);
                if (random.nextBoolean()) {
                    deploy(options().withSelect("Count"));
                    check();
                }
            }
            case 11 ->
                assertThat(problem(() -> box.edk.deploy(template(OnlyIdFields.TYPE), box.root))
                                .code())
                        .isEqualTo(Code.WOULD_DISCARD);
            case 12 -> badNight();
            case 13 -> box.edk.tag("t" + ++serial, box.edk.history().get(0).number());
            case 14 -> rollback();
            default -> {
                Path clone = box.root.resolve("clone" + ++serial);
                box.edk.tags().values().forEach(this::assertHolds);
                try (Snapshot snapshot = box.edk.snapshot()) {
                    snapshot.cloneTo(Sandbox.place(clone));
                }
                box.edk.close();
                box = new Sandbox(box.root, Edk.open(Sandbox.place(clone), settings(Sandbox.ENGINE)));
                commits.clear();
                check();
            }
        }
        return options();
    }

    @ParameterizedTest
    @MethodSource("histories")
    void everyCommitHoldsWhatTheModelSays(long seed) throws IOException {
        random = new Random(seed * 104_729);
        save("0.csv", List.of(entry(0)));
        table.put(0L, entry(0));
        night(options());
        box.edk.keep(4, 1);
        for (int step = 0; step < (SPARK ? 8 : 30); step++) {
            night(event());
        }
        box.edk.history().forEach(commit -> assertHolds(commit.number()));
        assertThat(box.edk.verify()).isPositive();
    }
}
