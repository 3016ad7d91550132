package dev.edk.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.internal.connector.Jars;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.duckdb.DuckDBDriver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class PrepareTest {
    /** The start script would hide a failure, and every start would be slow. */
    @Test
    void theRehearsalSucceedsAndLeavesNothing(@TempDir Path folder) throws IOException {
        Prepare.main(new String[] {"rehearse", folder.resolve("rehearsal").toString()});
        assertThat(folder).isEmptyDirectory();
    }

    /** The repacked parser must pass the verifier, and the driver must find its library and leave the flight recorder alone. */
    @Test
    void aCommandRunsOnTheRepackedLibraries(@TempDir Path folder) throws IOException, InterruptedException {
        Path libraries = Files.createDirectory(folder.resolve("lib"));
        Path driver = Jars.of(DuckDBDriver.class);
        Path parser = Jars.of(CommandLine.class);
        Files.copy(driver, libraries.resolve("duckdb_jdbc.jar"));
        Files.copy(parser, libraries.resolve("picocli.jar"));
        Prepare.main(new String[] {"repack", libraries.toString(), folder.toString()});

        String classPath = folder.resolve("quick.jar") + File.pathSeparator + StreamGet.OWN_CLASS_PATH;
        StreamGet get = StreamGet.of(1234567, folder, classPath, "-verbose:class");
        assertThat(get.exitCode()).isZero();
        assertThat(get.output())
                .contains("1234567")
                .containsPattern("picocli.CommandLine source: .*quick.jar")
                .doesNotContain("jdk.jfr.");
    }
}
