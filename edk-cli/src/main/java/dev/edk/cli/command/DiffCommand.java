package dev.edk.cli.command;

import static java.util.Objects.requireNonNull;

import dev.edk.cli.render.DiffView;
import dev.edk.cli.render.Outcome;
import dev.edk.cli.render.Terminal;
import dev.edk.deploy.DiffOptions;
import dev.edk.diagnostic.Code;
import dev.edk.internal.compare.CommitDiff;
import dev.edk.internal.read.CommitReader;
import dev.edk.internal.store.Address;
import dev.edk.internal.text.Text;
import dev.edk.internal.workspace.Workspaces;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code edk workspace diff}. */
@Command(
        name = "diff",
        description = "Show what differs between two commits, or two workspaces: types, rows and columns.")
final class DiffCommand extends LeafCommand {

    @Parameters(
            index = "0",
            arity = "0..1",
            paramLabel = "BEFORE",
            description =
                    "A workspace, WORKSPACE@COMMIT, or with -w a commit. A workspace is a name, an absolute path or s3://bucket/prefix. A commit is a number or a tag. Default: the commit before the current one.")
    @Nullable
    String before;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "AFTER",
            description = "Likewise. Default: the current commit.")
    @Nullable
    String after;

    @Option(
            names = {"-w", "--workspace"},
            paramLabel = "NAME",
            description = "The workspace whose commits are meant.")
    @Nullable
    String workspace;

    @Option(names = "--stream", paramLabel = "STREAM", description = "Compare only these streams.")
    List<String> streams = new ArrayList<>();

    @Option(
            names = "--key",
            paramLabel = "COLUMN",
            split = ",",
            description = "Match rows by these columns, in streams that are keyed only by position.")
    List<String> key = new ArrayList<>();

    @Option(names = "--samples", paramLabel = "N", description = "Rows to show of each kind. Default: 3.")
    int samples = DiffOptions.defaults().samples();

    @Option(
            names = "--tolerance",
            paramLabel = "FRACTION",
            description = "How far two Floats may differ, relative to their size, as in 1e-9. Default: 0.")
    double tolerance;

    @Mixin
    EngineOptions engine;

    @Override
    public Outcome run(Terminal terminal) {
        Workspaces all = terminal.workspaces();
        DiffOptions options = DiffOptions.defaults()
                .withStreams(streams)
                .withKey(key)
                .withSamples(samples)
                .withTolerance(tolerance)
                .withCancellation(terminal.cancellation());
        if (workspace == null && after == null) {
            throw Code.INVALID_USAGE.error(
                    "There must be two things to compare.",
                    "Name two workspaces, or one with -w and any of its commits, as in `edk workspace diff 1 2 -w NAME`.");
        }
        try (CommitReader now = after != null
                        ? open(all, after)
                        : new CommitReader(all.named(requireNonNull(workspace)), engine.settings());
                CommitReader old = before != null ? open(all, before) : previous(now)) {
            DiffView view = new DiffView(old, now, new CommitDiff(old, now, options).run());
            return new Outcome(view.data(), view::text, view.diff().warnings());
        }
    }

    private CommitReader open(Workspaces all, String side) {
        int at = Address.checked(side).indexOf('@');
        boolean number = side.matches("[0-9]{1,18}");
        String name = at > 0
                ? side.substring(0, at)
                : workspace != null
                                && (number
                                        || all.named(workspace)
                                                .retention()
                                                .tags()
                                                .containsKey(side)
                                        || !(Workspaces.isPlace(side)
                                                || all.names().contains(side)))
                        ? workspace
                        : null;
        if (name != null) {
            return new CommitReader(
                    all.at(name), engine.settings(), CommitOption.number(all.at(name), side.substring(at + 1)));
        }
        if (number && !all.named(side).exists()) {
            throw Code.UNKNOWN_WORKSPACE.error(
                    "There is no workspace " + Text.quote(side) + ".",
                    "If that is a commit, name its workspace with -w.");
        }
        return new CommitReader(all.at(side), engine.settings());
    }

    private CommitReader previous(CommitReader now) {
        if (now.commit().kept().isEmpty()) {
            throw Code.INVALID_USAGE.error(
                    "Workspace " + Text.quote(now.workspace().name()) + " has no earlier commit.",
                    "Name another workspace to compare it with.");
        }
        long number = now.commit().kept().get(0);
        return new CommitReader(now.workspace(), engine.settings(), OptionalLong.of(number));
    }
}
