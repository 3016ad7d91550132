package dev.edk.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Finds the programs that some tests need. Such a test is skipped without its program, except under CI. */
public final class Programs {
    private Programs() {}

    /** Looks on the PATH, and then in the given folders. */
    public static Path require(String name, Stream<Path> folders) {
        Optional<Path> found = Stream.concat(
                        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                                .map(Path::of),
                        folders)
                .map(folder -> folder.resolve(name))
                .filter(Files::isExecutable)
                .findFirst();
        assumeInstalled(name, found.isPresent());
        return found.orElseThrow();
    }

    public static void assumeInstalled(String name, boolean installed) {
        if (!installed) {
            assertThat(System.getenv("CI")).as(name + " is required under CI").isNull();
            System.err.println("Skipping tests: " + name + " is not installed.");
        }
        Assumptions.assumeTrue(installed, name + " is not installed");
    }

    public static boolean asRoot() {
        return System.getProperty("user.name").equals("root");
    }

    /** Runs a program that must succeed, and gives its stdout. */
    public static String run(List<String> command, Path folder) throws IOException {
        Path out = Files.createTempFile("edk-test-", ".out");
        Path err = Files.createTempFile("edk-test-", ".err");
        try {
            Process process = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            assertThat(process.onExit().orTimeout(2, TimeUnit.MINUTES).join().exitValue())
                    .as(Files.readString(err))
                    .isZero();
            return Files.readString(out);
        } finally {
            Files.delete(out);
            Files.delete(err);
        }
    }
}
