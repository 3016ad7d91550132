package dev.edk.tests.tables;

import static dev.edk.tests.Sandbox.*;
import static dev.edk.tests.tables.Orders.*;
import static dev.edk.tests.tables.OtherWriter.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Edk;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.*;
import dev.edk.tests.Sandbox;
import dev.edk.tests.Sandboxed;
import dev.edk.tests.s3.Bucket;
import dev.edk.tests.s3.Relay.Fate;
import dev.edk.tests.s3.Relay.Request;
import dev.edk.tests.s3.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.commons.io.FileUtils;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tables in a store on the loopback address. */
class TablesOnS3Test extends Sandboxed {
    private final Bucket bucket = S3Server.shared().bucket();

    private void upload(String folder) throws IOException {
        for (String name : names(box.root.resolve(folder))) {
            if (!name.endsWith(".crc")) {
                bucket.put(
                        folder + "/" + name,
                        Files.readAllBytes(box.root.resolve(folder).resolve(name)));
            }
        }
        FileUtils.deleteDirectory(box.root.resolve(folder).toFile());
    }

    private SinkPart sink(long... ids) {
        return new SinkBuilder("Out").iceberg(bucket.url("t")).from(given(ids));
    }

    /** By Iceberg's reader, from a copy of the bucket. */
    private List<String> published() {
        InMemoryFileIO copy = new InMemoryFileIO();
        bucket.keys().stream()
                .filter(key -> !key.endsWith("/"))
                .forEach(key -> copy.addFile(bucket.url(key), bucket.bytes(key)));
        String metadata = bucket.url("t/metadata/v" + bucket.text("t/metadata/version-hint.text") + ".metadata.json");
        return new OtherWriter(new BaseTable(new StaticTableOperations(metadata, copy), "t")).read();
    }

    private static Predicate<Request> commits(int version) {
        return request -> request.method().equals("PUT") && request.target().contains("v" + version + ".metadata.json");
    }

    @Test
    @Tag("engine")
    void aDeltaTableGoesToAnIcebergTable() throws IOException {
        DeltaTest.unpack(box);
        upload("orders");
        box.deploy(new SinkBuilder("Out")
                .iceberg(bucket.url("t"))
                .from(from("All", delta(bucket.url("orders")).outputStream())
                        .filter(f -> f.id.greaterThanOrEqualTo(0L))
                        .outputStream())
                .partitionBy("region"));

        assertThat(published()).containsExactlyInAnyOrderElementsOf(DeltaTest.orders(5));
        box.deploy(all(iceberg(bucket.url("t"))));
        assertThat(box.rows("All")).containsExactlyInAnyOrderElementsOf(DeltaTest.orders(5));
        S3Server.assertNoCredentialsIn(box.root);
    }

    @Test
    @Tag("engine")
    void deletesApplyAndPrunedFilesAreNotFetched() throws IOException {
        OtherWriter other = OtherWriter.create(
                box.root.resolve("t"),
                OtherWriter.ORDERS,
                PartitionSpec.builderFor(OtherWriter.ORDERS).identity("region").build(),
                3);
        DataFile kept = other.append(row(1, 10L, "a"), row(2, 20L, "a"), row(3, 30L, "a"));
        String spared =
                Path.of(other.append(row(4, 40L, "b")).location()).getFileName().toString();
        other.delete(other.vectors(Map.of(kept, List.of(0L))));
        other.delete(List.of(other.equalities(kept.partition(), List.of("id"), List.of(row(3)))));
        upload("t");
        var source = iceberg(bucket.url("t"));
        box.deploy(source);

        bucket.always(request -> request.reads(spared), Fate.DENY);
        box.deploy(from("A", source.outputStream()).filter(f -> f.region.equalTo("a")));
        assertThat(box.rows("A")).containsExactly("2,20,a");
        assertThat(problem(() -> box.rows("Source.S")).message()).contains(spared, "denied");
    }

    @Test
    void aLostConnectionOrTableLeavesTheWorkspace() {
        assertThat(box.failure(iceberg(bucket.url("t"))).message()).contains("no Iceberg table at " + bucket.url("t"));
        assertThat(box.failure(delta(bucket.url("t"))).message()).contains("no Delta table at " + bucket.url("t"));
        new Sandbox(box.root, Edk.open(box.root.resolve("writer"))).deploy(sink(1));
        box.deploy(all(iceberg(bucket.url("t"))));

        bucket.always(request -> request.reads(".avro"), Fate.DROP);
        assertThat(box.failure(all(iceberg(bucket.url("t")))).render("error")).contains(bucket.url("t/metadata/snap-"));
        assertThat(box.edk.history()).hasSize(1);
        assertThat(box.rows("All")).containsExactly("1,10,odd");
    }

    @Test
    void aRacingWritersCommitStandsAndALostReplyIsSettled() {
        bucket.once(commits(1), Fate.LOSE_REPLY);
        box.deploy(sink(1));
        assertThat(published()).containsExactly("1,10,odd");

        List<String> before = bucket.keys();
        String theirs = bucket.text("t/metadata/v1.metadata.json") + "\n";
        bucket.before(commits(2), () -> bucket.put("t/metadata/v2.metadata.json", theirs));
        assertThat(problems(() -> box.deployHard(sink(2))))
                .map(Diagnostic::code)
                .containsExactly(Code.NOT_PUBLISHED, Code.FILE_EXISTS);
        assertThat(bucket.text("t/metadata/v2.metadata.json")).isEqualTo(theirs);
        assertThat(bucket.keys()).containsAll(before).hasSize(before.size() + 1);

        box.deploy(sink(2));
        assertThat(published()).containsExactly("2,20,even");
    }
}
