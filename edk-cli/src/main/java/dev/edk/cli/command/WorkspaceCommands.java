package dev.edk.cli.command;

import static java.util.Objects.requireNonNull;

import dev.edk.cli.render.Outcome;
import dev.edk.cli.render.Terminal;
import dev.edk.cli.report.ReportPage;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Text;
import dev.edk.internal.deploy.read.CommitReader;
import dev.edk.internal.format.export.TextTable;
import dev.edk.internal.workspace.Workspaces;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.StoredStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code edk workspace}. */
@Command(
        description = "Manage workspaces, which live in $EDK_HOME (default: ~/.edk).",
        subcommands = {
            WorkspaceCommands.Create.class,
            WorkspaceCommands.ListAll.class,
            WorkspaceCommands.Delete.class,
            WorkspaceCommands.History.class,
            WorkspaceCommands.Rollback.class,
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
                throw Code.INVALID_USAGE.because("Name one workspace.").error();
            }
            return plain != null ? plain : requireNonNull(flagged);
        }
    }

    @Command(name = "create", description = "Create an empty workspace.")
    static final class Create extends Leaf {
        @Mixin
        Name name;

        @Mixin
        LockOption lock;

        @Override
        public Outcome run(Terminal terminal) {
            Workspaces.in(terminal.home()).create(name.get(), lock.timeout);
            return new Outcome(Outcome.object("workspace", name.get()), "✔ Created workspace " + name.get() + "\n");
        }
    }

    @Command(name = "list", description = "List the workspaces.")
    static final class ListAll extends Leaf {
        @Override
        public Outcome run(Terminal terminal) {
            Workspaces workspaces = Workspaces.in(terminal.home());
            List<String> names = workspaces.names();
            return new Outcome(
                    Outcome.object(
                            "workspaces",
                            names.stream()
                                    .map(name -> Outcome.object(
                                            "name",
                                            name,
                                            "folder",
                                            workspaces.named(name).folder().toString()))
                                    .toList()),
                    names.stream().map(name -> name + "\n").collect(Collectors.joining()));
        }
    }

    @Command(name = "delete", description = "Delete a workspace, with all its streams and history.")
    static final class Delete extends Leaf {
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
            Workspaces workspaces = Workspaces.in(terminal.home());
            if (!yes) {
                terminal.confirm("Delete workspace "
                        + Text.quote(workspaces.named(name.get()).existing().name()) + " for good?");
            }
            workspaces.delete(name.get(), lock.timeout);
            return new Outcome(Outcome.object("workspace", name.get()), "✔ Deleted workspace " + name.get() + "\n");
        }
    }

    @Command(name = "history", description = "List the last ten commits, newest first.")
    static final class History extends Leaf {
        @Mixin
        Name name;

        @Override
        public Outcome run(Terminal terminal) {
            List<Commit> commits =
                    Workspaces.in(terminal.home()).named(name.get()).history();
            List<List<String>> table = new ArrayList<>(List.of(List.of("commit", "time", "streams", "made by")));
            commits.forEach(commit -> table.add(List.of(
                    Long.toString(commit.number()),
                    commit.time(),
                    commit.damaged() ? "" : Integer.toString(commit.streams().size()),
                    commit.reason())));
            return new Outcome(
                    Outcome.object(
                            "commits",
                            commits.stream()
                                    .map(commit -> Outcome.object(
                                            "number",
                                            commit.number(),
                                            "time",
                                            commit.time(),
                                            "reason",
                                            commit.reason(),
                                            "damaged",
                                            commit.damaged(),
                                            "streams",
                                            commit.streams().stream()
                                                    .map(StoredStream::name)
                                                    .toList()))
                                    .toList()),
                    TextTable.of(table, Set.of(0, 2)));
        }
    }

    @Command(
            name = "rollback",
            description = "Restore an earlier commit. This is a new commit, so it can be undone too.")
    static final class Rollback extends Changing {
        @Parameters(
                arity = "0..1",
                paramLabel = "COMMIT",
                description = "A number from `workspace history`. Default: the commit before the current one.")
        @Nullable
        Long commit;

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
                            commit == null ? OptionalLong.empty() : OptionalLong.of(commit),
                            options.withDiscard(discard)));
        }
    }

    @Command(
            name = "report",
            description = "Write one self-contained page with the graph, types, figures, previews, charts and lineage.")
    static final class Page extends Leaf {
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
                reader.refuseAsOutput(output);
                refuseExisting(output, overwrite);
                write(output, ReportPage.of(commit.workspace.name, reader));
            }
            return new Outcome(Outcome.object("file", output.toAbsolutePath().toString()), "✔ Wrote " + output + "\n");
        }
    }
}
