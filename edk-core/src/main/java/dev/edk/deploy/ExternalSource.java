package dev.edk.deploy;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.engine.Written;
import dev.edk.internal.format.folder.ExternalFolder;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.step.Level;
import dev.edk.internal.value.Sha256;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Identity;
import dev.edk.internal.workspace.record.Message;
import dev.edk.internal.workspace.record.Segment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What a workspace keeps of an external folder: the hashes and the row count of its files, or copies if they cannot be read in place. */
record ExternalSource(Workspace workspace, StreamDefinition.External stream, Path base) {
    List<Plan.Input> inputs(FileHashes hashes) {
        return hashes.inputs(stream.folder(), new ExternalFolder(stream, base).files());
    }

    /** Checks the files that a plan found. */
    List<Segment> build(Plan.Item item, DuckDb local, Transaction change) {
        ExternalFolder folder = new ExternalFolder(stream, base);
        List<Segment> segments;
        try {
            ExternalFolder.Checked checked = folder.check(local);
            segments = checked.obstacle()
                    .map(obstacle -> copies(folder, obstacle, item, local, change))
                    .orElseGet(() -> List.of(new Segment("", "", List.of(), checked.rows(), List.of())));
        } catch (EdkException e) {
            // Half a file looks like a bad file, but is not.
            confirm(item.identity());
            throw e;
        }
        confirm(item.identity());
        return segments;
    }

    /** The file with the obstacle goes first, since it may be bad. A file that is as it was keeps its copy. */
    private List<Segment> copies(
            ExternalFolder folder, ExternalFolder.Obstacle obstacle, Plan.Item item, DuckDb local, Transaction change) {
        Message why = new Message(
                Level.LOG,
                Code.LOGGED
                        .because("The folder is copied into the workspace, not read in place, because this file "
                                + obstacle.reason() + ".")
                        .withHelp("docs/spark.md lists what is read in place.")
                        .at(new Location(folder.shown(obstacle.file()), 0))
                        .inStream(stream.name()));
        Map<String, Segment> stored =
                item
                        .before()
                        .filter(before -> before.identity()
                                .definition()
                                .equals(item.identity().definition()))
                        .stream()
                        .flatMap(before -> before.segments().stream())
                        .collect(Collectors.toMap(Segment::origin, segment -> segment));
        Map<String, Segment> segments = new TreeMap<>();
        for (Plan.Input input : item.inputs().stream()
                .sorted(Comparator.comparing(each -> !each.origin().equals(obstacle.file())))
                .toList()) {
            List<Message> notes = segments.isEmpty() ? List.of(why) : List.of();
            Segment old = stored.get(input.origin());
            if (old != null
                    && old.content().equals(input.content())
                    && workspace.damage(old.files()).isEmpty()) {
                segments.put(
                        input.origin(), new Segment(input.origin(), input.content(), old.files(), old.rows(), notes));
            } else {
                Written rows =
                        folder.copy(input.origin(), local, change.scratchPath()).rows();
                segments.put(
                        input.origin(),
                        new Segment(
                                input.origin(),
                                input.content(),
                                change.adopt(rows.files(), "parquet"),
                                rows.rows(),
                                notes));
            }
        }
        return List.copyOf(segments.values());
    }

    /** Refuses files that are no longer those of an identity. */
    void confirm(Identity identity) {
        String listing = identity.inputs().get("the listing of " + stream.folder());
        if (!(listing != null
                ? listing.equals(listing())
                : identity.inputs().equals(FileHashes.contents(inputs(new FileHashes(workspace)))))) {
            throw Code.FILE_CHANGED
                    .because("The files of " + stream.name() + " are no longer those that were checked.")
                    .withHelp("Deploy again.")
                    .at(new Location(stream.folder(), 0))
                    .error();
        }
    }

    /** A hash of the files' names, sizes and times, which is all that older commits hold. */
    private String listing() {
        List<String> lines = new ArrayList<>();
        new ExternalFolder(stream, base).files().forEach((name, file) -> {
            try {
                lines.add(name + " " + Files.size(file) + " " + Files.getLastModifiedTime(file));
            } catch (IOException e) {
                throw EdkException.io("read " + file, e);
            }
        });
        return Sha256.of(lines);
    }
}
