package dev.edk.cli.command;

import static java.util.Objects.requireNonNull;

import dev.edk.cli.render.Outcome;
import dev.edk.cli.render.ReportView;
import dev.edk.cli.render.Terminal;
import dev.edk.codegen.TemplateLoader;
import dev.edk.deploy.Edk;
import dev.edk.deploy.ImmutableOptions;
import dev.edk.deploy.Options;
import dev.edk.deploy.PreparedDeploy;
import dev.edk.deploy.Report;
import dev.edk.diagnostic.Level;
import dev.edk.internal.describe.KnownOperators;
import dev.edk.internal.facade.Templates;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.source.ProtectedPaths;
import dev.edk.internal.template.TemplateJson;
import dev.edk.internal.text.Text;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code edk template}. */
@Command(
        description = "Build and deploy templates.",
        subcommands = {TemplateCommands.Deploy.class, TemplateCommands.Build.class})
public final class TemplateCommands {
    @Command(
            name = "deploy",
            description = "Compile, validate and run a template into a workspace, rebuilding only what changed.")
    static final class Deploy extends ChangeCommand {
        @Mixin
        TemplateOption template;

        @Option(
                names = {"-c", "--create"},
                description = "Create the workspace if it does not exist.")
        boolean create;

        @Option(
                names = {"-y", "--yes"},
                description = "Do not ask for confirmation.")
        boolean yes;

        @Option(
                names = "--dry-run",
                description = "List what would be rebuilt, why, and each change of type. Nothing is written.")
        boolean dryRun;

        @Option(names = "--explain", description = "As --dry-run, with each pipeline's steps, types, plan and SQL.")
        boolean explain;

        @Option(
                names = "--keep-going",
                description =
                        "After a failure, commit all that does not depend on it, and leave the rest stale. The exit code is the failure's.")
        boolean keepGoing;

        @Option(
                names = "--discard",
                paramLabel = "STREAM[:PART]",
                description = DISCARD + " A part is one column, or files of a landing folder.")
        List<String> discard = new ArrayList<>();

        @Option(
                names = "--select",
                paramLabel = "NAME[+]",
                description =
                        "Deploy only this stream or sink and what it needs; + adds what reads it. The rest is kept, and may be stale.")
        List<String> select = new ArrayList<>();

        @Option(
                names = "--change-channel",
                description = "Deploy without the channel of the last deploy, or with another.")
        boolean changeChannel;

        @Option(names = "--change-template", description = "Replace the workspace's template by one of another class.")
        boolean changeTemplate;

        @Option(
                names = "--reread",
                description = "Fetch all rows of the queries that have a cursor, and not only the changed ones.")
        boolean reread;

        @Option(names = "--strict", description = "Refuse a sink with a column whose description is weak or missing.")
        boolean strict;

        @Option(names = "--watch", description = "Stay, and deploy again whenever a source or a data file is saved.")
        boolean watch;

        @Override
        public Outcome run(Terminal terminal) throws IOException {
            WarmUp.forDeploy(() -> workspace.workspace(terminal));
            if (!watch) {
                return deploy(terminal, template.load(terminal));
            }
            Watch.run(terminal, json, template, built -> deploy(terminal, built));
            return Outcome.SILENT;
        }

        private Outcome deploy(Terminal terminal, TemplateLoader.Built built) throws IOException {
            // JDBC drivers are looked for there.
            Thread.currentThread().setContextClassLoader(built.libraries());
            String headline = "Deployed to workspace " + workspace.name;
            Outcome outcome;
            if (yes && !dryRun && !explain) {
                outcome = change(
                        terminal,
                        headline,
                        (edk, options) -> edk.deploy(built.template(), built.base(), deployOptions(options, built)));
            } else {
                try (Edk planner = open(terminal);
                        PreparedDeploy prepared = planner.prepare(
                                built.template(), built.base(), deployOptions(options(terminal), built))) {
                    Report plan = prepared.report();
                    if (dryRun || explain) {
                        return new Outcome(
                                ReportView.data(workspace.name, plan),
                                () -> ReportView.planned(plan),
                                plan.at(Level.WARNING));
                    }
                    terminal.status(ReportView.planned(plan));
                    terminal.confirm("Deploy to workspace " + Text.quote(workspace.name) + "?");
                    yes = true;
                    outcome = change(terminal, headline, (edk, options) -> prepared.apply(options.listener()));
                }
            }
            // A watch must not discard again what its later deploys add.
            discard.clear();
            return outcome;
        }

        private Options deployOptions(ImmutableOptions options, TemplateLoader.Built built) {
            return options.withCreate(create)
                    .withProvenance(built.provenance())
                    .withChangeChannel(changeChannel)
                    .withChangeTemplate(changeTemplate)
                    .withDiscard(discard)
                    .withKeepGoing(keepGoing)
                    .withSelect(select)
                    .withReread(reread)
                    .withExplain(explain)
                    .withStrict(strict);
        }
    }

    @Command(name = "build", description = "Compile and validate a template, and write it as template.json.")
    static final class Build extends LeafCommand {
        @Mixin
        ProfileOption profile;

        @Mixin
        TemplateOption template;

        @Option(
                names = {"-o", "--output"},
                paramLabel = "FILE",
                description = "Default: template.json in the project's folder.")
        @Nullable
        Path output;

        @Option(names = "--overwrite", description = "Replace the file if it exists.")
        boolean overwrite;

        @Override
        public Outcome run(Terminal terminal) {
            TemplateLoader.Built built = template.load(terminal);
            Graph graph = Templates.graph(built.template());
            new KnownOperators(profile.read()).require(graph);
            Path file = (output == null ? built.base().resolve("template.json") : output)
                    .toAbsolutePath()
                    .normalize();
            ProtectedPaths.refuseSource(file, graph, built.base());
            refuseExisting(file, overwrite);
            String base = requireNonNull(file.getParent())
                    .relativize(built.base())
                    .toString()
                    .replace(File.separatorChar, '/');
            write(file, new TemplateJson(graph, base.isEmpty() ? "." : base, built.provenance()).text());
            var streams = graph.streams().stream()
                    .map(StreamDefinition::name)
                    .map(name -> Outcome.object(
                            "name", name, "type", graph.type(name).toString()))
                    .toList();
            return new Outcome(
                    Outcome.object("file", file.toString(), "streams", streams),
                    "✔ Wrote " + file + ", with " + Text.count(streams.size(), "stream") + "\n");
        }
    }
}
