package dev.edk.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Edk;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.Template;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A machine on which the engine cannot start is told why. */
class PlatformTest {
    @TempDir
    Path home;

    private String failure(String property) throws IOException, InterruptedException {
        Edk.open(home.resolve("workspaces/w")).deploy(Template.of(new SourceBuilder("N").value(1L)), home);
        ProcessBuilder command = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        property,
                        "-Dedk.prepared=true",
                        "dev.edk.cli.Main",
                        "stream",
                        "get",
                        "Writeable.N",
                        "-w",
                        "w")
                .redirectErrorStream(true);
        command.environment().put("EDK_HOME", home.toString());
        command.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        Process process = command.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isNotZero();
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
