package dev.edk.internal.duckdb;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** DuckDB's native library, which its driver unpacks and loads once. Java shows the cause of a failure only to the first who tries. */
final class NativeLibrary {
    private static final String PLATFORM = System.getProperty("os.name") + " on " + System.getProperty("os.arch");
    private static final String BUNDLED =
            "Linux on (amd64|x86_64|aarch64|arm64)|Mac.* on (aarch64|arm64)|Windows.* on (amd64|x86_64)";
    private static final Optional<Diagnostic> PROBLEM = load();

    private NativeLibrary() {}

    static void require() {
        PROBLEM.ifPresent(problem -> {
            throw problem.error();
        });
    }

    private static Optional<Diagnostic> load() {
        // The driver would print a stack trace of its own.
        if (!PLATFORM.matches(BUNDLED)) {
            try {
                System.loadLibrary("duckdb_java");
            } catch (UnsatisfiedLinkError noOwnBuild) {
                return Optional.of(unsupported("DuckDB has no native library for " + PLATFORM + "."));
            }
        }
        try {
            Class.forName("org.duckdb.DuckDBNative");
            Class.forName("org.duckdb.DuckDBDriver");
            return Optional.empty();
        } catch (ClassNotFoundException | LinkageError e) {
            return Optional.of(explain(e));
        }
    }

    private static Diagnostic explain(Throwable failure) {
        List<Throwable> causes =
                Stream.iterate(failure, Objects::nonNull, Throwable::getCause).toList();
        Throwable root = causes.get(causes.size() - 1);
        String reason = Objects.toString(root.getMessage(), root.toString());
        // The loader cannot map a library in a folder that is mounted noexec.
        if (root instanceof IOException || reason.contains("failed to map segment")) {
            return Code.IO_FAILURE
                    .because("DuckDB's native library cannot be unpacked and run in the temporary folder "
                            + System.getProperty("java.io.tmpdir") + ": " + reason)
                    .withHelp("Name a folder that exists, has 100 MB free and allows programs to run, as in"
                            + " EDK_JAVA_OPTS=-Djava.io.tmpdir=/var/tmp.");
        }
        return unsupported("DuckDB's native library does not load on this " + PLATFORM + ": " + reason);
    }

    private static Diagnostic unsupported(String message) {
        return Code.ENGINE_FAILURE
                .because(message)
                .withHelp(
                        "Use a JDK for Linux with glibc (not musl, as in Alpine) on x86-64 or ARM64, macOS on Apple silicon,"
                                + " or Windows on x86-64; or a container of such a Linux.");
    }
}
