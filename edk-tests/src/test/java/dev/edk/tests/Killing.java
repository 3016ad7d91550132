package dev.edk.tests;

import dev.edk.internal.change.Sizes;
import dev.edk.tests.s3.S3Server;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.apache.commons.io.FileUtils;

/** Runs a writer in a process of its own, which merges whatever the sizes and prints the number of each round that it has committed. */
public final class Killing {
    private Killing() {}

    /** After so many rounds, kills it within the time that its next is likely to take. It gives the last round that it acknowledged. */
    public static long run(Class<?> main, Path folder, Random random, int rounds, String... arguments)
            throws IOException, InterruptedException {
        ProcessBuilder builder = ChildJvm.of(
                        main, folder.resolve("tmp"), List.of("-D" + Sizes.ALWAYS + "=true"), arguments)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        if (Sandbox.BUCKET) {
            S3Server.shared().configure(builder, "writer");
        }
        Process writer = builder.start();
        try (BufferedReader lines = writer.inputReader()) {
            long start = 0;
            long last = 0;
            for (int round = 0; round < rounds; round++) {
                start = System.nanoTime();
                last = Long.parseLong(lines.readLine());
            }
            // Compacting, committing and sweeping come last, so every second kill aims there.
            double share = random.nextBoolean() ? random.nextDouble() : 0.7 + 0.3 * random.nextDouble();
            Thread.sleep((long) (share * (System.nanoTime() - start) / 1_000_000));
            writer.toHandle().destroyForcibly();
            writer.waitFor();
            return last + lines.lines().count();
        } finally {
            writer.destroyForcibly();
            FileUtils.deleteQuietly(folder.resolve("tmp").toFile());
        }
    }
}
