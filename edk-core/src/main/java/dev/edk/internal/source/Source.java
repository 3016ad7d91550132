package dev.edk.internal.source;

import dev.edk.diagnostic.Code;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.VisibleRows;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.step.Phrases;
import dev.edk.internal.store.Address;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Difference;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.type.StreamType;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A stream whose rows come from outside the graph. A deploy {@linkplain #observe observes} its version, and stores that version's change
 * since the last one. Readers then {@linkplain #scan scan} it at the stored version. The other methods tell people and guards about it.
 */
public interface Source extends StreamDefinition {
    /** Which commands look at a source. */
    enum Observed {
        /** Every change, a {@code stream set} too, because the workspace may have no copy to go on with. */
        ALWAYS,
        /** Every deploy, to tell whether it is stale if it is not selected. */
        BY_DEPLOYS,
        /** Only a deploy that selects it, and only once, because each look is a query. */
        IF_SELECTED
    }

    /** Finds what the source holds now. It writes nothing to the workspace. */
    SourceVersion observe(Observation at);

    /** Names a view of a stored version's rows. A kind that leaves its rows where they lie overrides this. */
    default void scan(StoredStream stored, Scanning at) {
        at.ownFiles(stored);
    }

    /** How a stored version differs from an earlier one, as parts to {@link #scan}. Empty if the rows that left can no longer be read. */
    default Optional<Difference> changeSince(StoredStream before, StoredStream now) {
        return Optional.of(Difference.between(before, now)).filter(Difference::leftIsStored);
    }

    /** Refuses what was scanned, if the rows lie outside the workspace and have changed meanwhile. */
    default void confirm(StoredStream stored, Workspace workspace, Path base) {}

    default Observed observed() {
        return Observed.BY_DEPLOYS;
    }

    /** Whether it has no rows until a value is written to it. */
    default boolean awaitsValue() {
        return false;
    }

    /** The expression that keys its rows, unless their position does. */
    default Optional<Node> key() {
        return Optional.empty();
    }

    @Override
    default boolean keyedByPosition() {
        return key().isEmpty();
    }

    /** What it reads, for people. Empty text if that is within the template. */
    default String place() {
        return "";
    }

    /** The query that it runs there, if any. */
    default Optional<String> query() {
        return Optional.empty();
    }

    /** What the columns that are declared under another name are called there. */
    default Map<String, String> headers() {
        return Map.of();
    }

    /** What follows "One row for each". */
    default String each(StreamType type) {
        return type.flatKey().isEmpty() ? "row of " + name() : Phrases.list(type.flatKey());
    }

    /** Whether it would read a file, so that no sink or export may write there. */
    default boolean covers(Address file, Path base) {
        return false;
    }

    /** The full name of the Iceberg or Delta table that it reads, which no sink may write. */
    default Optional<String> tableName(Path base) {
        return Optional.empty();
    }

    /** The local files whose saving starts another deploy under {@code --watch}. A store is not polled, since it charges for each request. */
    default Stream<Path> watched(Path base) {
        return Stream.empty();
    }

    /** The SQL of a row's file in messages, given the SQL of that file's path within the source. */
    default Optional<String> shownFile(Sql sql, String file) {
        return Optional.empty();
    }

    /** Finds the lines of some failing rows, if its files have lines. */
    default void findLines(Observation at, LineSearch search) {}

    /** A folder's name with one slash after it. */
    static String within(String folder) {
        return folder.replaceFirst("/*$", "/");
    }

    /** The type of rows once a step has keyed them, if there is one. */
    static StreamType keyed(StreamType rows, Optional<Step> keyBy) {
        return keyBy.map(step -> VisibleRows.of(rows)
                        .then(step, other -> {
                            throw Code.MISPLACED.error("A source's key cannot read another stream.");
                        })
                        .type())
                .orElse(rows);
    }
}
