package dev.edk.internal.duckdb;

import dev.edk.diagnostic.EdkException;
import dev.edk.internal.engine.Written;
import dev.edk.internal.sql.Folding;
import dev.edk.internal.sql.Groups;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Feeds a fold from a sorted query, since DuckDB has no aggregates in Java. Small groups are folded on several threads. */
record ChunkedFold(DuckDb engine, Folding folding, int threads) {
    private static final int BATCH_VALUES = 8192;

    Written run(String input, Path folder) {
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try (RowFile out = new RowFile(
                engine,
                List.of(new Field("g", Type.STRING), new Field("r", Type.STRING)),
                Files.createDirectories(folder).resolve("rows.parquet"))) {
            try (Cursor cursor = engine.open("SELECT g, v FROM " + input + " ORDER BY g, o")) {
                Groups groups = new Groups(
                        Stream.generate(() -> cursor.next() ? new Groups.Item(cursor.text(0), cursor.get(1)) : null)
                                .takeWhile(Objects::nonNull)
                                .iterator());
                Deque<CompletableFuture<List<List<String>>>> pending = new ArrayDeque<>();
                while (groups.hasNext() || !pending.isEmpty()) {
                    if (!groups.hasNext() || pending.size() > 2 * threads) {
                        for (List<String> row : pending.remove().join()) {
                            out.add(row);
                        }
                    } else if (folding.small()) {
                        pending.add(CompletableFuture.supplyAsync(batch(groups), pool));
                    } else {
                        out.add(groups.next((group, values) -> List.of(group, folding.fold(values))));
                    }
                }
            }
            return out.finish();
        } catch (IOException e) {
            throw EdkException.io("write to " + folder, e);
        } finally {
            pool.shutdownNow();
        }
    }

    private Supplier<List<List<String>>> batch(Groups groups) {
        Map<String, List<@Nullable String>> held = new LinkedHashMap<>();
        for (int size = 0; size < BATCH_VALUES && groups.hasNext(); ) {
            size += groups.next((group, values) -> {
                List<@Nullable String> list = held.computeIfAbsent(group, name -> new ArrayList<>());
                values.forEachRemaining(list::add);
                return list.size();
            });
        }
        return () -> held.entrySet().stream()
                .map(each -> List.of(each.getKey(), folding.fold(each.getValue().iterator())))
                .toList();
    }
}
