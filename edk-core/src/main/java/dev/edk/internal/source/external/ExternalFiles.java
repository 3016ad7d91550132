package dev.edk.internal.source.external;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Level;
import dev.edk.diagnostic.Location;
import dev.edk.diagnostic.Message;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.format.intake.Loaded;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.source.FileHashes;
import dev.edk.internal.source.InputFile;
import dev.edk.internal.source.ListedFiles;
import dev.edk.internal.source.Loading;
import dev.edk.internal.value.Sha256;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Identity;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The files of an external source, which may change at any time. */
public record ExternalFiles(Workspace workspace, ExternalSource stream, Path base) {

    private static final int MOST_REMEMBERED = 256;

    /** What this process has read in the footers of each source's files, when they had a fingerprint. */
    private static final Map<ExternalSource, Footers> FOOTERS = new ConcurrentHashMap<>();

    private record Footers(String fingerprint, List<ExternalFolder.Group> groups) {}

    /** As {@link #confirm}, of a folder whose footers have been read. */
    ExternalFolder withFooters(Identity identity, DuckDb local) {
        ExternalFolder folder = confirm(identity);
        Footers known = FOOTERS.get(stream);
        if (known != null && known.fingerprint().equals(identity.fingerprint())) {
            folder.assume(known.groups());
        } else {
            List<ExternalFolder.Group> groups = folder.groups(local);
            confirm(identity);
            remember(identity, groups);
        }
        return folder;
    }

    /** The files must have been confirmed after their footers were read. */
    private void remember(Identity identity, List<ExternalFolder.Group> groups) {
        if (FOOTERS.size() >= MOST_REMEMBERED) {
            FOOTERS.clear();
        }
        FOOTERS.put(stream, new Footers(identity.fingerprint(), groups));
    }

    /** Lists the files, and refuses them if they are no longer those of an identity. */
    public ExternalFolder confirm(Identity identity) {
        ExternalFolder folder = new ExternalFolder(stream, base);
        String listing = identity.inputs().get("the listing of " + stream.folder());
        if (!((listing != null && folder.files() instanceof ListedFiles.OnDisk local)
                ? listing.equals(listing(local))
                : identity.inputs()
                        .equals(InputFile.contents(new FileHashes(workspace).of(stream.folder(), folder.files()))))) {
            throw Code.FILE_CHANGED
                    .because("The files of " + stream.name() + " are no longer those that were checked.")
                    .withHelp("Deploy again.")
                    .at(new Location(stream.folder(), 0))
                    .error();
        }
        return folder;
    }

    /** A hash of the files' names, sizes and times, which is all that older commits hold. */
    private static String listing(ListedFiles.OnDisk local) {
        List<String> lines = new ArrayList<>();
        local.files().forEach((name, file) -> {
            try {
                lines.add(name + " " + Files.size(file) + " " + Files.getLastModifiedTime(file));
            } catch (IOException e) {
                throw EdkException.io("read " + file, e);
            }
        });
        return Sha256.of(lines);
    }

    /** Checks the files, and copies them only if they cannot be read in place. */
    Storage store(List<InputFile> files, Graph graph, Loading loading) {
        ExternalFolder folder = new ExternalFolder(stream, base);
        Storage storage;
        try {
            storage = store(folder, files, graph, loading);
        } finally {
            // A file that is still being written looks damaged. If one has changed, that is the failure to report.
            confirm(loading.identity());
        }
        remember(loading.identity(), folder.groups(loading.engine()));
        return storage;
    }

    private Storage store(ExternalFolder folder, List<InputFile> files, Graph graph, Loading loading) {
        ExternalFolder.Checked checked = folder.check(loading.engine());
        loading.notes().accept(Loading.messages(stream, graph, folder.absences(loading.engine())));
        if (checked.obstacle().isPresent()) {
            return copies(folder, checked.obstacle().get(), loading, files);
        }
        List<Segment> segments = files.stream()
                .map(file ->
                        new Segment(file.origin(), file.content(), List.of(), checked.rows() / files.size(), List.of()))
                .toList();
        return new Storage.External(checked.rows(), segments);
    }

    /** The file with the obstacle goes first, since it may be bad, and its segment says why the folder is copied. */
    private Storage copies(
            ExternalFolder folder, ExternalFolder.Obstacle obstacle, Loading loading, List<InputFile> files) {
        Message why = new Message(
                Level.LOG,
                Code.LOGGED
                        .because("The folder is copied into the workspace, not read in place, because this file "
                                + obstacle.reason() + ".")
                        .withHelp("docs/spark.md lists what is read in place.")
                        .at(new Location(folder.shown(obstacle.file()), 0))
                        .inStream(stream.name()));
        List<InputFile> ordered = files.stream()
                .sorted(Comparator.comparing(file -> !file.origin().equals(obstacle.file())))
                .toList();
        List<Segment> copies = loading.eachFile(ordered, file -> {
            Loaded copy = folder.copy(file.origin(), loading.engine(), loading.scratchPath());
            return loading.segment(file, copy.rows(), List.of());
        });
        return Storage.InFiles.computed(copies.stream()
                .map(copy -> new Segment(
                        copy.origin(),
                        copy.content(),
                        copy.files(),
                        copy.rows(),
                        copy.origin().equals(ordered.get(0).origin()) ? List.of(why) : List.of()))
                .sorted(Comparator.comparing(Segment::origin))
                .toList());
    }
}
