package dev.edk.tests.s3;

import static dev.edk.tests.Sandbox.problem;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.connector.Connectors;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.Lease;
import dev.edk.internal.store.ObjectCache;
import dev.edk.internal.store.ObjectStore;
import dev.edk.internal.store.Requests;
import dev.edk.internal.store.StoredObject;
import dev.edk.internal.workspace.log.CommitLog;
import dev.edk.internal.workspace.log.Manifests;
import dev.edk.internal.workspace.record.LogEntry;
import dev.edk.tests.Sandboxed;
import dev.edk.tests.s3.Relay.Fate;
import dev.edk.tests.s3.Relay.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the core and the other connectors rely on, in a folder and in a bucket alike, and then on a bad network. */
class ObjectStoreTest extends Sandboxed {
    private final Bucket bucket = S3Server.shared().bucket();

    private Address root(String kind) {
        return Address.of(box.root, kind.equals("s3") ? bucket.url("root") : "root");
    }

    private Path file(String content) {
        return box.write(UUID.randomUUID().toString(), content);
    }

    private static String text(Address address) {
        return new String(address.store().bytes(address.store().get(address)), UTF_8);
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "s3"})
    void listsWritesAndDeletes(String kind) {
        Address root = root(kind);
        ObjectStore store = root.store();
        assertThat(store.list(root)).isEmpty();
        List<String> names = List.of("a", "b/c d+e%20é&<?#.csv", "empty");
        List<StoredObject> written = names.stream()
                .map(name -> store.put(root.resolve(name), file(name.equals("empty") ? "" : name)))
                .toList();
        store.put(new Address(root + "-beside"), file("other"));

        assertThat(store.list(root).keySet()).containsExactlyElementsOf(names);
        assertThat(store.list(root).values()).containsExactlyElementsOf(written);
        assertThat(store.children(root).keySet()).containsExactly("a", "empty");
        assertThat(text(root.resolve(names.get(1)))).isEqualTo(names.get(1));
        assertThat(text(root.resolve("empty"))).isEmpty();
        assertThat(store.find(root.resolve("b"))).isEmpty();

        store.delete(root.resolve("a"));
        store.delete(root.resolve("a"));
        assertThat(store.find(root.resolve("a"))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "s3"})
    void readsAVersionOrNothing(String kind) {
        Address address = root(kind).resolve("a");
        StoredObject first = address.store().put(address, file("0123456789"));
        byte[] into = "......".getBytes(UTF_8);
        address.store().read(first, 7, into, 2, 3);
        assertThat(into).asString(UTF_8).isEqualTo("..789.");

        address.store().put(address, file("9876543210"));
        assertThat(problem(() -> address.store().bytes(first)).code()).isEqualTo(Code.FILE_CHANGED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "s3"})
    void ofWritersThatRaceOneCreates(String kind) {
        Address address = root(kind).resolve("v1.json");
        Set<String> winners = ConcurrentHashMap.newKeySet();
        Requests.forEach(
                IntStream.range(0, 8).mapToObj(i -> "writer " + i).toList(),
                writer -> address.store().create(address, file(writer)).ifPresent(won -> winners.add(writer)));
        assertThat(winners).containsExactly(text(address));
        assertThat(address.store().list(root(kind))).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "s3"})
    void aCommitLogNeedsNothingButTheStore(String kind) {
        CommitLog log =
                new CommitLog(root(kind).store(), root(kind), new ObjectMapper().registerModule(new Jdk8Module()));
        Manifests.Draft draft = log.manifests().draft();
        LogEntry.Part note = draft.add(new byte[] {7});
        draft.write();
        LogEntry entry = LogEntry.of(1, List.of(), Map.of("published", note), Optional.empty());
        log.append(entry);
        log.reach(1);
        assertThat(problem(() -> log.append(LogEntry.of(1, List.of(), Map.of(), Optional.empty())))
                        .code())
                .isEqualTo(Code.WORKSPACE_BUSY);
        assertThat(log.newest()).isEqualTo(entry);
        assertThat(log.manifests().bytes(note).orElseThrow()).containsExactly(7);
        log.delete(1);
        assertThat(problem(log::newest).code()).isEqualTo(Code.DAMAGED_DATA);
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "s3"})
    void anUploadShowsOnlyOnceItIsPublishedOverWhatItExpects(String kind) {
        Address address = root(kind).resolve("a");
        ObjectStore store = address.store();
        StoredObject old = store.put(address, file("old"));
        try (ObjectStore.Upload upload = store.stage(address, file(""))) {
            assertThat(upload.publish(Optional.empty())).isEmpty();
        }
        try (ObjectStore.Upload upload = store.stage(address, file("new"))) {
            assertThat(text(address)).isEqualTo("old");
            assertThat(upload.publish(Optional.of(old))).isEqualTo(store.find(address));
        }
        assertThat(text(address)).isEqualTo("new");
        assertThat(store.list(root(kind))).hasSize(1);
        assertThat(bucket.uploads()).isEmpty();
    }

    @Test
    void aLargeObjectGoesInPartsAndComesInRanges() throws IOException {
        byte[] content = new byte[(16 << 20) + 5];
        new Random(1).nextBytes(content);
        Address address = root("s3").resolve("large");
        StoredObject object =
                address.store().create(address, box.write("large", content)).orElseThrow();
        assertThat(Arrays.equals(bucket.bytes("root/large"), content)).isTrue();
        assertThat(bucket.requests())
                .filteredOn(request -> request.method().equals("PUT"))
                .hasSize(3);
        try (Lease lease = new ObjectCache(box.root.resolve("cache"), 0).lease()) {
            assertThat(Files.mismatch(lease.file(object), box.root.resolve("large")))
                    .isEqualTo(-1);
        }
        assertThat(bucket.requests()).extracting(Request::bytes).containsExactlyInAnyOrder(8L << 20, 8L << 20, 5L);
    }

    @ParameterizedTest
    @EnumSource(names = {"THROTTLE", "DROP", "LOSE_REPLY", "CUT_REPLY"})
    void everyRequestOutlastsAPassingFault(Fate fault) {
        Address address = root("s3").resolve("a");
        ObjectStore store = address.store();
        bucket.once(any -> true, fault);
        StoredObject object = store.create(address, file("content")).orElseThrow();
        bucket.once(any -> true, fault);
        assertThat(store.list(root("s3"))).containsExactly(Map.entry("a", object));
        bucket.once(any -> true, fault);
        assertThat(store.find(address)).contains(object);
        bucket.once(any -> true, fault);
        assertThat(store.bytes(object)).asString(UTF_8).isEqualTo("content");
        try (ObjectStore.Upload upload = store.stage(address, file("next"))) {
            bucket.once(Request::completesUpload, fault);
            assertThat(upload.publish(Optional.of(object))).isPresent();
        }
        assertThat(bucket.text("root/a")).isEqualTo("next");
    }

    @ParameterizedTest
    @CsvSource({
        "s3://b-1/a/b/, s3://b-1/a/b",
        "S3A://b-1/a%20b?c, s3://b-1/a%20b?c",
        "s3://b-1/, s3://b-1",
        "file:///x/../y, /y",
        "file:/y, /y",
        "a/s3://b, /base/a/s3:/b"
    })
    void anAddressHasOneSpelling(String written, String expected) {
        assertThat(Address.of(Path.of("/base"), written)).hasToString(expected);
    }

    @Test
    void aMissingConnectorNamesItsDependency() {
        Diagnostic problem = problem(() -> Connectors.load(ObjectStore.class, "absent"));
        assertThat(problem.code()).isEqualTo(Code.MISSING_CONNECTOR);
        assertThat(problem.help()).startsWith("Add the dependency dev.edk:edk-absent:");
    }
}
