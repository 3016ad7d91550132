package dev.edk.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A machine on which the engine cannot start is told why. */
class PlatformTest {
    @TempDir
    Path home;

    private String failure(String property) throws IOException, InterruptedException {
        StreamGet get = StreamGet.of(1, home, StreamGet.OWN_CLASS_PATH, property, "-Dedk.prepared=true");
        String output = get.output();
        assertThat(get.exitCode()).as(output).isNotZero();
        assertThat(output).doesNotContain("fault in EDK", "\tat ");
        return output;
    }

    @Test
    void aPlatformWithoutTheLibraryIsNamed() throws Exception {
        assertThat(failure("-Dos.arch=riscv64")).contains("no native library", "riscv64", "Apple silicon");
    }

    @Test
    void aTemporaryFolderThatCannotBeUsedIsNamed() throws Exception {
        Path missing = home.resolve("missing");
        assertThat(failure("-Djava.io.tmpdir=" + missing)).contains("temporary folder " + missing, "-Djava.io.tmpdir=");
    }
}
