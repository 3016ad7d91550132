package dev.edk.tests.bucket;

import static dev.edk.tests.Sandbox.options;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Batch;
import dev.edk.deploy.CommitInfo;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;

/** What an earlier version stored in a bucket opens, whole, in this one. The archive is made once, by the script beside it. */
class FrozenBucketTest extends InBucket {
    @Test
    void itIsReadWrittenSweptAndRolledBack() throws IOException {
        try (ZipInputStream zip = new ZipInputStream(getClass().getResourceAsStream("/frozen/format-3-bucket.zip"))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                if (!entry.isDirectory()) {
                    bucket.put(PREFIX + "/" + entry.getName(), zip.readAllBytes());
                }
            }
        }
        assertThat(totalOf(box)).isEqualTo(1 + 2 + 4 + 8 + 16);
        assertThat(box.edk.history()).extracting(CommitInfo::number).containsExactly(6L, 5L, 2L);
        for (long cents : new long[] {16, 32}) {
            box.edk.write(adding(Batch.from("teller", cents), cents));
        }
        sweep();
        assertThat(keys()).filteredOn(key -> key.startsWith("data/")).hasSameElementsAs(needed());
        assertThat(totalOf(newMachine())).isEqualTo(63);
        box.edk.rollback(OptionalLong.of(box.edk.tags().get("first")), options().withDiscard(List.of(FEED)));
        assertThat(totalOf(newMachine())).isEqualTo(1);
    }
}
