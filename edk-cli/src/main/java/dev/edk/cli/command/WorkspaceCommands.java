package dev.edk.cli.command;

import static java.util.Objects.requireNonNull;

import dev.edk.cli.render.Outcome;
import dev.edk.cli.render.Terminal;
import dev.edk.cli.report.ReportPage;
import dev.edk.diagnostic.Code;
import dev.edk.engine.Settings;
import dev.edk.internal.apply.Cloning;
import dev.edk.internal.compare.CommitDiff;
import dev.edk.internal.read.CommitReader;
import dev.edk.internal.text.Text;
import dev.edk.internal.workspace.Patience;
import dev.edk.internal.workspace.Verification;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.Workspaces;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code edk workspace}. */
@Command(
        description = "Manage workspaces, which live in $EDK_HOME: a folder (default: ~/.edk) or s3://bucket/prefix.",
        subcommands = {
            WorkspaceCommands.Create.class,
            WorkspaceCommands.ListAll.class,
            WorkspaceCommands.Delete.class,
            WorkspaceCommands.Clone.class,
            HistoryCommands.History.class,
            HistoryCommands.Tag.class,
            HistoryCommands.Untag.class,
            HistoryCommands.Keep.class,
            DiffCommand.class,
            WorkspaceCommands.Rollback.class,
            WorkspaceCommands.Verify.class,
            WorkspaceCommands.Page.class,
            ExportCommand.class
        })
public final class WorkspaceCommands {
    /** A workspace's name, given plainly or as everywhere else. */
    static final class Name {
        @Parameters(arity = "0..1", paramLabel = "NAME", description = "The workspace.")
        @Nullable
        String plain;

        @Option(
                names = {"-w", "--workspace"},
                paramLabel = "NAME",
                description = "The same.")
        @Nullable
        String flagged;

        String get() {
            if ((plain == null) == (flagged == null)) {
                throw Code.INVALID_USAGE.error("Name one workspace.");
            }
            return plain != null ? plain : requireNonNull(flagged);
        }
    }

    @Command(name = "create", description = "Create an empty workspace.")
    static final class Create extends LeafCommand {
        @Mixin
        Name name;

        @Mixin
        LockOption lock;

        @Override
        public Outcome run(Terminal terminal) {
            terminal.workspaces().named(name.get()).create(new Patience(lock.timeout));
            return new Outcome(Outcome.object("workspace", name.get()), "✔ Created workspace " + name.get() + "\n");
        }
    }

    @Command(name = "list", description = "List the workspaces.")
    static final class ListAll extends LeafCommand {
        @Override
        public Outcome run(Terminal terminal) {
            Workspaces workspaces = terminal.workspaces();
            List<String> names = workspaces.names();
            var data = names.stream()
                    .map(name -> Outcome.object(
                            "name",
                            name,
                            "folder",
                            workspaces.named(name).address().text()))
                    .toList();
            return new Outcome(
                    Outcome.object("workspaces", data),
                    names.stream().map(name -> name + "\n").collect(Collectors.joining()));
        }
    }

    @Command(name = "delete", description = "Delete a workspace, with all its streams and history.")
    static final class Delete extends LeafCommand {
        @Mixin
        Name name;

        @Mixin
        LockOption lock;

        @Option(
                names = {"-y", "--yes"},
                description = "Do not ask for confirmation.")
        boolean yes;

        @Override
        public Outcome run(Terminal terminal) throws IOException {
            Workspaces workspaces = terminal.workspaces();
            if (!yes) {
                terminal.confirm("Delete workspace "
                        + Text.quote(workspaces.named(name.get()).existing().name()) + " for good?");
            }
            workspaces.named(name.get()).delete(new Patience(lock.timeout));
            return new Outcome(Outcome.object("workspace", name.get()), "✔ Deleted workspace " + name.get() + "\n");
        }
    }

    @Command(
            name = "clone",
            description =
                    "Make a workspace of another's commit. On one disk it shares the data files. It publishes to no sink of the original.")
    static final class Clone extends LeafCommand {
        @Parameters(
                index = "0",
                paramLabel = "FROM",
                description = "The original: a name, an absolute path or s3://bucket/prefix.")
        String from;

        @Parameters(index = "1", paramLabel = "TO", description = "The new workspace, likewise.")
        String to;

        @Option(names = "--commit", paramLabel = "COMMIT", description = CommitOption.HELP)
        @Nullable
        String commit;

        @Override
        public Outcome run(Terminal terminal) {
            Workspace original = terminal.workspaces().at(from);
            try (CommitReader reader =
                    new CommitReader(original, Settings.defaults(), CommitOption.number(original, commit))) {
                Cloning.copy(reader, terminal.workspaces().at(to), List.of());
                long number = reader.commit().number();
                return new Outcome(
                        Outcome.object("workspace", to, "original", from, "commit", number),
                        "✔ Cloned " + CommitDiff.label(reader) + " as workspace " + to + "\n");
            }
        }
    }

    @Command(
            name = "rollback",
            description = "Restore an earlier commit. This is a new commit, so it can be undone too.")
    static final class Rollback extends ChangeCommand {
        @Parameters(
                arity = "0..1",
                paramLabel = "COMMIT",
                description =
                        "A number from `workspace history`, or a tag. Default: the commit before the current one.")
        @Nullable
        String commit;

        @Option(names = "--discard", paramLabel = "STREAM", description = DISCARD)
        List<String> discard = new ArrayList<>();

        @Option(
                names = {"-y", "--yes"},
                hidden = true)
        boolean yes;

        @Override
        public Outcome run(Terminal terminal) {
            return change(
                    terminal,
                    "Rolled back workspace " + workspace.name,
                    (edk, options) -> edk.rollback(
                            CommitOption.number(workspace.workspace(terminal), commit), options.withDiscard(discard)));
        }
    }

    @Command(
            name = "verify",
            description = "Check the contents of every data file. A deploy checks only those that it reads.")
    static final class Verify extends LeafCommand {
        @Mixin
        Name name;

        @Override
        public Outcome run(Terminal terminal) {
            long files = Verification.of(terminal.workspaces().named(name.get()));
            return new Outcome(
                    Outcome.object("workspace", name.get(), "files", files),
                    "✔ Workspace " + name.get() + " is sound: " + Text.count(files, "data file") + " checked\n");
        }
    }

    @Command(
            name = "report",
            description =
                    "Write one self-contained page: the status, the graph, and each column with its formula and its files.")
    static final class Page extends LeafCommand {
        @Mixin
        CommitOption commit;

        @Option(
                names = {"-o", "--output"},
                paramLabel = "FILE",
                description = "Default: report.html.")
        Path output = Path.of("report.html");

        @Option(names = "--overwrite", description = "Replace the file if it exists.")
        boolean overwrite;

        @Override
        public Outcome run(Terminal terminal) throws IOException {
            try (CommitReader reader = commit.reader(terminal)) {
                refuseOutput(reader, output, overwrite);
                write(output, ReportPage.of(reader));
            }
            return new Outcome(Outcome.object("file", output.toAbsolutePath().toString()), "✔ Wrote " + output + "\n");
        }
    }
}
