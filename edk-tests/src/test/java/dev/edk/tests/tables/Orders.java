package dev.edk.tests.tables;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.tests.Sandbox.*;

import dev.edk.dsl.*;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The row that most tables of these tests have. */
final class Orders {
    @Schema
    record Purchase(long id, @Nullable Long n, @Nullable String region) {}

    private Orders() {}

    static TableSource<PurchaseFields> iceberg(String location) {
        return new SourceBuilder("S").iceberg(PurchaseFields.TYPE, location);
    }

    static TableSource<PurchaseFields> delta(String location) {
        return new SourceBuilder("S").delta(PurchaseFields.TYPE, location);
    }

    /** Rows of these ids, with ten times the id as n. */
    static CollectionStream<PurchaseFields> given(long... ids) {
        return source(
                "Given",
                PurchaseFields.TYPE,
                LongStream.of(ids)
                        .mapToObj(id -> new Purchase(id, id * 10, id % 2 == 0 ? "even" : "odd"))
                        .toList());
    }

    /** The rows as the engine of this run reads them. A source by itself is printed by the embedded one. */
    static <R extends Row> TemplatePart all(CollectionSource<R> source) {
        return from("All", source.outputStream()).filter(row -> Expressions.Const(true));
    }

    static TemplatePart totals(CollectionSource<PurchaseFields> source) {
        return from("Totals", source.outputStream()).aggregate(f -> f.region, f -> new Row() {
            IntegerExpr n = Sum(f.n);
        });
    }

    static List<String> names(Path folder) {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile)
                    .map(file -> folder.relativize(file).toString())
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
