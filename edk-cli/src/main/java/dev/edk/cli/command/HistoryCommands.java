package dev.edk.cli.command;

import dev.edk.cli.render.HistoryView;
import dev.edk.cli.render.Outcome;
import dev.edk.cli.render.Terminal;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.apply.TaskLog;
import dev.edk.internal.text.Text;
import dev.edk.internal.workspace.KeptCommits;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.Retention;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands of {@code edk workspace} that show and choose the commits that are kept. */
final class HistoryCommands {
    private HistoryCommands() {}

    @Command(
            name = "history",
            description =
                    "List the kept commits and the last failed runs, newest first. A commit shows its tags, template, revision, channel and variables.")
    static final class History extends LeafCommand {
        @Mixin
        WorkspaceCommands.Name name;

        @Override
        public Outcome run(Terminal terminal) {
            Workspace workspace = terminal.workspaces().named(name.get());
            HistoryView view =
                    new HistoryView(workspace.history(), workspace.retention(), TaskLog.failedRuns(workspace));
            return new Outcome(view.data(), view.table());
        }
    }

    /** A command that changes which commits are kept. */
    abstract static class Keeping extends LeafCommand {
        @Option(
                names = {"-w", "--workspace"},
                required = true,
                paramLabel = "NAME",
                description = "The workspace.")
        String workspace;

        @Mixin
        LockOption lock;

        final KeptCommits kept(Terminal terminal) {
            return new KeptCommits(terminal.workspaces().named(workspace), lock.timeout);
        }
    }

    @Command(name = "tag", description = "Name a commit, and keep it until the tag is removed.")
    static final class Tag extends Keeping {
        @Parameters(paramLabel = "TAG", description = "As in close-2024-01.")
        String tag;

        @Option(names = "--commit", paramLabel = "COMMIT", description = CommitOption.HELP)
        @Nullable
        String commit;

        @Option(names = "--overwrite", description = "Move the tag if it is on another commit.")
        boolean overwrite;

        @Override
        public Outcome run(Terminal terminal) {
            KeptCommits kept = kept(terminal);
            Commit tagged = kept.tag(tag, CommitOption.number(kept.workspace(), commit), replacing(overwrite));
            List<Diagnostic> warnings = tagged.streams().stream()
                    .flatMap(stream -> Stream.concat(stream.staleness().stream(), uncopied(stream).stream()))
                    .toList();
            return new Outcome(
                    Outcome.object("workspace", workspace, "tag", tag, "commit", tagged.number()),
                    () -> "✔ Tagged commit " + tagged.number() + " as " + tag + "\n",
                    warnings);
        }

        private static Optional<Diagnostic> uncopied(StoredStream stream) {
            return Optional.of(stream)
                    .filter(any ->
                            stream.storage() instanceof Storage.External || stream.storage() instanceof Storage.InTable)
                    .map(any -> Code.LOGGED
                            .because(
                                    "It is read where it lies, so the tag keeps it only while those files stay as they are.")
                            .withHelp(
                                    "The pipelines that are stored from it are kept. To keep its own rows, store them in a pipeline.")
                            .inStream(stream.name()));
        }
    }

    @Command(name = "untag", description = "Remove a tag. Its commit goes, unless it is kept for another reason.")
    static final class Untag extends Keeping {
        @Parameters(paramLabel = "TAG", description = "A tag from `workspace history`.")
        String tag;

        @Override
        public Outcome run(Terminal terminal) {
            kept(terminal).untag(tag);
            return new Outcome(Outcome.object("workspace", workspace, "tag", tag), "✔ Removed the tag " + tag + "\n");
        }
    }

    @Command(
            name = "keep",
            description = "Show or set which commits are kept. Any other goes at once, unless it has a tag.")
    static final class Keep extends Keeping {
        @Option(names = "--commits", paramLabel = "N", description = "Keep the last so many. At first: 10.")
        @Nullable
        Integer commits;

        @Option(
                names = "--days",
                paramLabel = "N",
                description = "Also keep the last commit of each of so many past days, in UTC. At first: 7.")
        @Nullable
        Integer days;

        @Override
        public Outcome run(Terminal terminal) {
            KeptCommits kept = kept(terminal);
            if (commits != null || days != null) {
                kept.keep(
                        Stream.ofNullable(commits).mapToInt(n -> n).findFirst(),
                        Stream.ofNullable(days).mapToInt(n -> n).findFirst());
            }
            Retention rule = kept.workspace().retention();
            return new Outcome(
                    Outcome.object(
                            "workspace",
                            workspace,
                            "commits",
                            rule.commits(),
                            "days",
                            rule.days(),
                            "tags",
                            rule.tags()),
                    "Workspace " + workspace + " keeps the last " + Text.count(rule.commits(), "commit")
                            + ", the last of each of the past " + Text.count(rule.days(), "day") + ", and "
                            + Text.count(rule.tags().size(), "tag") + ".\n");
        }
    }
}
