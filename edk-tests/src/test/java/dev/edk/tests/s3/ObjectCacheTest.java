package dev.edk.tests.s3;

import static dev.edk.tests.Sandbox.duck;
import static dev.edk.tests.Sandbox.problem;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Code;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.Lease;
import dev.edk.internal.store.ObjectCache;
import dev.edk.internal.store.StoredObject;
import dev.edk.tests.s3.Relay.Fate;
import dev.edk.tests.s3.Relay.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The local copies of objects. */
class ObjectCacheTest {
    private final Bucket bucket = S3Server.shared().bucket();

    @TempDir
    Path folder;

    private StoredObject found(String key) {
        Address address = new Address(bucket.url(key));
        return address.store().get(address);
    }

    private StoredObject object(String key, String content) {
        bucket.put(key, content);
        return found(key);
    }

    /** Whether it took a download. */
    private boolean fetches(ObjectCache cache, StoredObject object, String content) {
        bucket.requests();
        try (Lease lease = cache.lease()) {
            assertThat(lease.file(object)).hasContent(content);
        }
        return !bucket.requests().isEmpty();
    }

    /** Sets all copies back by an hour, so that their order does not hang on the clock's tick. */
    private void age() throws IOException {
        try (Stream<Path> copies = Files.list(folder.resolve("copies"))) {
            for (Path copy : copies.toList()) {
                Files.setLastModifiedTime(
                        copy,
                        FileTime.from(
                                Files.getLastModifiedTime(copy).toInstant().minusSeconds(3600)));
            }
        }
    }

    @Test
    void staysWithinItsLimitAndDropsTheLeastRecentlyUsed() throws IOException {
        ObjectCache cache = new ObjectCache(folder, 25);
        Map<String, StoredObject> objects = new HashMap<>();
        List.of("a", "b", "c").forEach(key -> objects.put(key, object(key, key.repeat(10))));
        List<Boolean> downloads = new ArrayList<>();
        for (String key : List.of("a", "b", "a", "c", "a", "b")) {
            downloads.add(fetches(cache, objects.get(key), key.repeat(10)));
            assertThat(FileUtils.sizeOfDirectory(folder.toFile())).isLessThanOrEqualTo(25);
            age();
        }
        assertThat(downloads).containsExactly(true, true, false, true, false, true);
        assertThat(fetches(new ObjectCache(folder, 25), objects.get("b"), "b".repeat(10)))
                .isFalse();
        assertThat(fetches(cache, object("b", "B".repeat(10)), "B".repeat(10))).isTrue();
    }

    @Test
    void whatIsInUseOutlastsItsCopy() {
        ObjectCache cache = new ObjectCache(folder, 10);
        try (Lease lease = cache.lease()) {
            Path mounted = lease.folder(Map.of("k=1/a", object("a", "a".repeat(10)), "b", object("b", "b".repeat(11))));
            assertThat(fetches(cache, object("c", "c".repeat(10)), "c".repeat(10)))
                    .isTrue();
            assertThat(mounted.resolve("k=1/a")).hasContent("a".repeat(10));
            assertThat(mounted.resolve("b")).hasContent("b".repeat(11));
        }
        assertThat(FileUtils.sizeOfDirectory(folder.toFile())).isEqualTo(10);
    }

    @Test
    void aFailedDownloadLeavesNoCopy() {
        ObjectCache cache = new ObjectCache(folder, 100);
        StoredObject object = object("a", "whole content");
        bucket.always(request -> request.reads("a"), Fate.CUT_REPLY);
        assertThat(problem(() -> fetches(cache, object, "")).code()).isEqualTo(Code.STORE_FAILURE);
        assertThat(FileUtils.sizeOfDirectory(folder.toFile())).isZero();
        bucket.heal();
        assertThat(fetches(cache, object, "whole content")).isTrue();
    }

    @Test
    void sweepsWhatAKilledCommandLeftAndNothingElse() throws IOException {
        Path room = Files.createDirectories(folder.resolve("in-use/0-" + UUID.randomUUID()));
        Files.writeString(room.resolve("half"), "half");
        Files.setLastModifiedTime(Files.createFile(Path.of(room + ".lock")), FileTime.fromMillis(0));
        Path foreign = Files.writeString(
                Files.createDirectories(folder.resolve("copies")).resolve("notes.txt"), "mine");
        fetches(new ObjectCache(folder, 1), object("a", "a"), "a");
        assertThat(folder.resolve("in-use")).isEmptyDirectory();
        assertThat(foreign).hasContent("mine");
    }

    @Test
    void refusesADownloadThatTheDiskCannotHold() {
        StoredObject huge = new StoredObject(new Address(bucket.url("huge")), 1L << 60, "listed");
        assertThat(problem(() -> fetches(new ObjectCache(folder, 1), huge, "")).help())
                .contains("EDK_OBJECT_CACHE");
        assertThat(bucket.requests()).isEmpty();
    }

    /** A footer of 2,000 columns does not fit in the first request. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2000})
    void aFooterIsReadWithoutTheRows(int columns) {
        int rows = 400_000 / columns;
        bucket.putParquet(
                "a",
                "SELECT "
                        + IntStream.range(0, columns)
                                .mapToObj(i -> "hash(range) AS c" + i)
                                .collect(Collectors.joining(", "))
                        + " FROM range(" + rows + ")");
        StoredObject object = found("a");
        try (Lease lease = new ObjectCache(folder, 0).lease()) {
            Path footer = lease.footers(Map.of("a.parquet", object)).resolve("a.parquet");
            assertThat(duck("SELECT sum(num_values) FROM parquet_metadata('" + footer + "')"))
                    .containsExactly("400000");
        }
        assertThat(bucket.requests().stream().mapToLong(Request::bytes).sum()).isLessThan(object.size() / 5);
    }

    @Test
    void aCopyIsAlwaysOfTheObjectAsItIsNow() {
        Random random = new Random(1);
        ObjectCache cache = new ObjectCache(folder, 25);
        Map<String, String> contents = new HashMap<>();
        for (int round = 0; round < 40; round++) {
            String key = "k" + random.nextInt(3);
            if (!contents.containsKey(key) || random.nextBoolean()) {
                contents.put(key, String.valueOf(random.nextInt(3)).repeat(10));
                bucket.put(key, contents.get(key));
            }
            try (Lease lease = cache.lease()) {
                assertThat(lease.file(found(key))).hasContent(contents.get(key));
            }
        }
    }
}
