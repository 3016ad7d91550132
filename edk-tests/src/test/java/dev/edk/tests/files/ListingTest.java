package dev.edk.tests.files;

import static dev.edk.tests.Sandbox.problem;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.internal.folder.Listing;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which files of a folder a source reads. */
class ListingTest extends Sandboxed {
    private void files(String... names) {
        List.of(names).forEach(name -> box.write(name, "v\n1\n"));
    }

    private void link(String name, String target) throws IOException {
        Files.createDirectories(box.root.resolve(name).getParent());
        Files.createSymbolicLink(box.root.resolve(name), Path.of(target));
    }

    private Set<String> listed(String folder, String glob) {
        return Listing.of(box.root.resolve(folder), glob, folder).keySet();
    }

    private boolean covers(String glob, String file) {
        return Listing.covers(box.root.resolve("in"), glob, box.root.resolve(file));
    }

    @Test
    void eachPairOfStarsMayStandForNoFolder() {
        files("in/sales/a.csv", "in/sales/x/b.CSV", "in/eu/sales/c.csv", "in/eu/sales/x/y/d.csv");
        files("in/presales/e.csv", "in/eu/f.csv", "in/report.Q1.csv");
        assertThat(listed("in", "**/sales/**/*.csv"))
                .containsExactly("eu/sales/c.csv", "eu/sales/x/y/d.csv", "sales/a.csv", "sales/x/b.CSV");
        assertThat(listed("in", "report.Q*")).containsExactly("report.Q1.csv");
    }

    @Test
    void unfinishedWorkIsLeftOutUnlessTheGlobSpellsIt() {
        files("in/a.csv", "in/_2024.csv", "in/_eu/b.csv", "in/_temporary/0/c.csv", "in/_SUCCESS", "in/.d.csv");
        files("in/.spark-staging-1/e.csv", "in/f.csv._COPYING_", "in/a.csv~", "in/~$g.xlsx", "in/_tmp.000000_0");
        assertThat(listed("in", "**")).containsExactly("_2024.csv", "_eu/b.csv", "a.csv");
        assertThat(listed("in", "_temporary/*/*.csv")).containsExactly("_temporary/0/c.csv");
    }

    @Test
    void aFileCountsOnceUnderItsOwnName() throws IOException {
        files("in/m.csv", "in/y2024/n.csv", "elsewhere/o.csv");
        link("in/latest.csv", "m.csv");
        link("in/current", "y2024");
        link("in/y2024/up", "..");
        link("in/p.csv", "../elsewhere/o.csv");
        link("in/q.csv", "../elsewhere/o.csv");
        link("alias", "in");
        assertThat(listed("in", "**/*.csv")).containsExactly("m.csv", "p.csv", "y2024/n.csv");
        assertThat(listed("alias", "**/*.csv")).containsExactly("m.csv", "p.csv", "y2024/n.csv");
        assertThat(listed("in", "l*.csv")).containsExactly("latest.csv");
    }

    @ParameterizedTest
    @CsvSource({
        "_delta_log/00000000000000000000.json, Delta table",
        "metadata/00001-9c12.metadata.json, Iceberg table",
        ".hoodie/hoodie.properties, Hudi table",
        "_spark_metadata/0, Spark stream",
        "snapshot/snapshot-1, Paimon table",
        "data/delta_0000002_0000002_0000/000000_0.parquet, transactional Hive table"
    })
    void aTableIsRefusedFromAboveAndFromWithin(String marker, String name) {
        files("lake/t/data/a.parquet", "lake/t/" + marker, "lake/t/notes.csv", "lake/plain/b.parquet");
        for (String folder : List.of("lake", "lake/t", "lake/t/data")) {
            assertThat(problem(() -> listed(folder, "**/*.parquet")).message()).contains(name);
        }
        assertThat(listed("lake", "plain/*.parquet")).containsExactly("plain/b.parquet");
        assertThat(listed("lake", "**/*.csv")).containsExactly("t/notes.csv");
    }

    @Test
    void aFileThatIsNotYetWrittenIsCoveredThroughLinks() throws IOException {
        link("out", "in");
        assertThat(covers("*.csv", "out/sum.csv")).isTrue();
        files("in/a.csv");
        link("later", "in/new/deep");
        link("in/shared", "../exports");
        link("in/total.csv", "../results/total.csv");
        link("pointer.csv", "in/b.csv");
        for (String file : List.of(
                "out/x/y/sum.csv",
                "later/sum.csv",
                "exports/sum.csv",
                "results/total.csv",
                "pointer.csv",
                "in/total.csv")) {
            assertThat(covers("**/*.csv", file)).as(file).isTrue();
        }
        for (String file : List.of("out/sum.json", "results/other.csv", "inner/sum.csv", "out/.cache/sum.csv")) {
            assertThat(covers("**/*.csv", file)).as(file).isFalse();
        }
        assertThat(covers("*.csv", "exports/sum.csv")).isFalse();
    }
}
