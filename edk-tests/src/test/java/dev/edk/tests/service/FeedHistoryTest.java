package dev.edk.tests.service;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Expressions.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.*;
import dev.edk.deploy.Batch;
import dev.edk.deploy.RowChange;
import dev.edk.deploy.Snapshot;
import dev.edk.dsl.*;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.StringExpr;
import dev.edk.tests.Sandboxed;
import java.util.*;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random batches beside a model in Java: the rows, the reads by key, the changes since each kept commit, and the number of files. */
class FeedHistoryTest extends Sandboxed {
    private static final String STOCK = "Writeable.Stock";

    @Schema
    record Bin(@Nullable String site, long shelf, double weight, List<String> tags) {
        Place place() {
            return new Place(site, shelf);
        }
    }

    record Place(String site, long shelf) {}

    @Schema
    record Load(@Nullable String site, long bins) {}

    private final Map<Place, Bin> model = new HashMap<>();

    private static Bin bin(Random random, int shelves) {
        return new Bin(
                maybe(random, pick(random, List.of("a", "A", "", "o'é\0"))),
                random.nextInt(shelves),
                pick(random, List.of(0.1, Double.NaN, 2.0)),
                pick(random, List.of(List.of(), List.of("x"))));
    }

    private Batch batch(Random random, int shelves) {
        Batch batch = Batch.of();
        for (int edit = random.nextInt(4); edit >= 0; edit--) {
            List<Bin> bins = Stream.generate(() -> bin(random, shelves))
                    .limit(random.nextInt(6))
                    .toList();
            switch (random.nextInt(3)) {
                case 0 ->
                    batch.append(
                            STOCK,
                            BinFields.TYPE,
                            bins.stream()
                                    .filter(bin -> model.putIfAbsent(bin.place(), bin) == null)
                                    .toList());
                case 1 -> {
                    bins.forEach(bin -> model.put(bin.place(), bin));
                    batch.upsert(STOCK, BinFields.TYPE, bins);
                }
                default -> {
                    bins.forEach(bin -> model.remove(bin.place()));
                    batch.remove(STOCK, bins.stream().map(Bin::place).toList());
                }
            }
        }
        return batch;
    }

    /** Few rows are rewritten and read from the heap. Many are merged, and read by queries. */
    @ParameterizedTest
    @CsvSource({"1, 6, 0", "2, 12, 60000"})
    void everyReadAgreesWithTheModel(long seed, int shelves, int idle) {
        var stock = new SourceBuilder("Stock")
                .feed(BinFields.TYPE)
                .keyBy(f -> new Row() {
                    StringExpr where = f.site;
                    IntegerExpr shelf = f.shelf;
                })
                .outputStream();
        box.deploy(from("Loads", stock).aggregate(f -> f.site, f -> new Row() {
            IntegerExpr bins = Count();
        }));
        IntStream.range(0, idle)
                .mapToObj(shelf -> new Bin("idle", shelf, 0, List.of()))
                .forEach(bin -> model.put(bin.place(), bin));
        box.edk.write(Batch.of().append(STOCK, BinFields.TYPE, model.values()));
        Random random = new Random(seed);
        NavigableMap<Long, Map<Place, Bin>> past = new TreeMap<>();
        for (int round = 0; round < 24; round++) {
            box.edk.write(batch(random, shelves));
            try (Snapshot now = box.edk.snapshot()) {
                Map<Place, Bin> busy = new HashMap<>(model);
                busy.keySet().removeIf(place -> "idle".equals(place.site()));
                past.put(now.commit().number(), busy);
                for (int read = 0; read < 4; read++) {
                    Place place = bin(random, shelves).place();
                    assertThat(now.get(STOCK, BinFields.TYPE, place)).isEqualTo(Optional.ofNullable(model.get(place)));
                    assertThat(now.get("Pipeline.Loads", LoadFields.TYPE, place.site())
                                    .map(Load::bins)
                                    .orElse(0L))
                            .isEqualTo(busy.keySet().stream()
                                    .filter(other -> Objects.equals(other.site(), place.site()))
                                    .count());
                }
                long since = pick(
                        random,
                        List.copyOf(
                                past.tailMap(now.commit().number() - 9, true).keySet()));
                assertThat(now.changes(STOCK, BinFields.TYPE, since))
                        .containsExactlyInAnyOrderElementsOf(changes(past.get(since), busy));
            }
            assertThat(box.stored(STOCK).files()).hasSizeLessThan(14);
        }
        try (Snapshot now = box.edk.snapshot()) {
            assertThat(now.read(STOCK, BinFields.TYPE).collect(Collectors.toMap(Bin::place, bin -> bin)))
                    .isEqualTo(model);
        }
    }

    private static List<RowChange<Bin>> changes(Map<Place, Bin> before, Map<Place, Bin> after) {
        return Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .map(place ->
                        new RowChange<>(Optional.ofNullable(before.get(place)), Optional.ofNullable(after.get(place))))
                .filter(change -> !change.before().equals(change.after()))
                .toList();
    }
}
