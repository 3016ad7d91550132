package dev.edk.internal.source;

import dev.edk.engine.Settings;
import dev.edk.internal.database.Connections;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.duckdb.EmbeddedEngine;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Discards;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.StoredStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** What a command offers its sources while they are observed. */
public interface Observation {
    Workspace workspace();

    Graph graph();

    /** Where the graph's relative paths start. */
    Path base();

    EmbeddedEngine engine();

    default Settings settings() {
        return engine().settings();
    }

    /** It knows each file as it was when it was looked at. */
    FileHashes hashes();

    /** They know the tables that the queries have read. */
    Connections connections();

    /** A path that does not exist yet, and lasts as long as the command. */
    Path scratchPath();

    /** The version of a source that was observed earlier. */
    SourceVersion version(String source);

    /** The segments that a fetch may build on: those that the same definition stored, if they are sound. */
    List<Segment> storedSegments(Source source);

    /** What the workspace holds of a source, by whatever definition, and under a former name too. */
    Optional<StoredStream> stored(Source source);

    /** What the user lets go. */
    Discards discards();

    /** The command's time. */
    Instant now();

    /** Whether the user has asked for every row to be fetched and compared. */
    boolean rereads();

    void checkCancelled();

    /** Does some work in a session of its own. */
    <T> T withEngine(Function<DuckDb, T> work);
}
