package dev.edk.internal.workspace;

import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.DataFile;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The names in the data folder that a sweep must spare. */
public final class NeededFiles {
    private NeededFiles() {}

    /** Those that a commit needs, with those of the figures and copies that a reader may yet put there. */
    public static Stream<String> names(Commit commit) {
        return Stream.concat(
                commit.files().map(DataFile::name),
                commit.streams().stream()
                        .flatMap(stream -> Stream.concat(
                                KeptFigures.fileName(stream).stream(), PlainCopy.fileName(stream).stream())));
    }

    /** Those that one commit needs and the next does not. */
    public static List<String> released(Commit before, Commit after) {
        Set<String> needed = names(after).collect(Collectors.toSet());
        return names(before).filter(name -> !needed.contains(name)).distinct().toList();
    }

    /** Those of the rows on which the last change failed. */
    public static Stream<String> failedRows(Workspace workspace, Commit head) {
        return FailedStreams.of(workspace, head).stream()
                .flatMap(StoredStream::allFiles)
                .map(DataFile::name);
    }
}
