package dev.edk.internal.workspace;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.diagnostic.Problems;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.DataFile;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.HashSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/** Checks every data file of the commits that a workspace keeps, each once. */
public final class Verification {

    private final Set<DataFile> seen = new HashSet<>();
    private final Problems problems = new Problems();

    private Verification() {}

    /** The number of files, if all are sound. */
    public static long of(Workspace known) {
        Workspace workspace = known.at(known.address());
        Verification all = new Verification();
        for (Commit listed : workspace.history()) {
            all.problems.attempt(() -> {
                try (Workspace.Pinned pinned = workspace.pin(OptionalLong.of(listed.number()))) {
                    all.check(pinned.workspace().data(), pinned.commit(), all.seen.isEmpty());
                }
            });
        }
        all.problems.throwIfAny();
        return all.seen.size();
    }

    private void check(DataFolder data, Commit commit, boolean current) {
        String earlier = "Only commit " + commit.number() + " and earlier ones need it, so do not roll back to those.";
        for (StoredStream stream : commit.streams()) {
            Optional<String> help = stream.irreplaceable()
                    .map(
                            any ->
                                    "Nothing can compute it again. Restore the file from a backup, or go back with `edk workspace rollback`.");
            damage(data, stream.history().orElse(stream).files().stream())
                    .forEach(problem -> problems.add(problem.withHelp(current ? help.orElse(problem.help()) : earlier)
                            .inStream(stream.name())));
            damage(data, stream.allFiles())
                    .forEach(problem ->
                            problems.add((current ? problem : problem.withHelp(earlier)).inStream(stream.name())));
        }
        damage(data, commit.files()).forEach(problem -> problems.add(current ? problem : problem.withHelp(earlier)));
    }

    private Stream<Diagnostic> damage(DataFolder data, Stream<DataFile> files) {
        return data.verify(files.filter(seen::add).toList()).stream();
    }
}
