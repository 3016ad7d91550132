package dev.edk.engine;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Function;
import javax.sql.DataSource;
import org.immutables.value.Value;
import org.jspecify.annotations.Nullable;

/** What an engine may use. */
@Value.Immutable
@Value.Style(
        jdkOnly = true,
        allowedClasspathAnnotations = {SuppressWarnings.class})
public interface Settings {
    String EMBEDDED = "duckdb";

    static ImmutableSettings defaults() {
        return ImmutableSettings.builder().build();
    }

    /** The engine that computes pipelines. The embedded one reads and writes local files in any case. */
    @Value.Default
    default String engine() {
        return EMBEDDED;
    }

    /** Bytes of memory for the embedded engine, which all reads and writes of an {@code Edk} share, and past which it spills. The default is 80% of the machine's. */
    OptionalLong memoryLimit();

    /** The default is one for each core. */
    OptionalInt threads();

    /** Where the embedded engine spills. The default is within the workspace, or if that cannot be written the system's temporary folder. */
    Optional<Path> spillFolder();

    /** The cluster of an engine that has one. */
    Optional<String> master();

    /** A folder that all machines of the cluster see under one path. */
    Optional<Path> staging();

    /** In place of {@link #staging}: a path as text, which may be a prefix in a store such as {@code s3://bucket/staging}. */
    Optional<String> stagingUrl();

    /** The engine's own options. */
    Map<String, String> engineOptions();

    /** Where the passwords of databases are looked up. */
    @Value.Default
    default Function<String, @Nullable String> environment() {
        return System::getenv;
    }

    /** The program's own connections, by the names that {@code Jdbc.named} gives. */
    Map<String, DataSource> dataSources();

    /** Adds one of the {@link #dataSources}, or replaces that of its name. */
    default ImmutableSettings withDataSource(String name, DataSource source) {
        Map<String, DataSource> more = new HashMap<>(dataSources());
        more.put(name, source);
        return ImmutableSettings.copyOf(this).withDataSources(more);
    }

    /** The operators that are known. A deploy refuses any other, and no explanation, figure or description of a stream names one. */
    @Value.Default
    default Profile profile() {
        return Profile.EVERYTHING;
    }

    /** Whether the fix that an error advises names the command line's flags, and not the library's methods. */
    @Value.Default
    default boolean commandLine() {
        return false;
    }

    /** How long to wait for another writer. */
    @Value.Default
    default Duration lockTimeout() {
        return Duration.ofSeconds(30);
    }
}
