package dev.edk.cli.command;

import static java.util.Objects.requireNonNull;

import dev.edk.cli.render.Outcome;
import dev.edk.cli.render.Progress;
import dev.edk.cli.render.ReportView;
import dev.edk.cli.render.Terminal;
import dev.edk.deploy.Edk;
import dev.edk.deploy.ImmutableOptions;
import dev.edk.deploy.IncompleteDeploy;
import dev.edk.deploy.Options;
import dev.edk.deploy.Report;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Level;
import dev.edk.engine.Settings;
import dev.edk.internal.store.Address;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.BadValue;
import dev.edk.internal.value.Values;
import dev.edk.type.Type;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that changes a workspace's streams. */
abstract class ChangeCommand extends LeafCommand {
    static final String DISCARD =
            "Let go what this stream holds and nothing can compute again: a written value, versions, or the rows of a feed or a landing folder.";

    @Mixin
    WorkspaceOption workspace;

    @Mixin
    LockOption lock;

    @Option(names = "--engine", paramLabel = "NAME", description = "duckdb (default) or spark.")
    @Nullable
    String engine;

    @Option(
            names = "--master",
            paramLabel = "URL",
            description = "A Spark cluster, as in spark://host:7077. Default: Spark runs in this process.")
    @Nullable
    String master;

    @Option(names = "--conf", paramLabel = "KEY=VALUE", description = "A Spark setting.")
    Map<String, String> conf = new LinkedHashMap<>();

    @Option(
            names = "--staging",
            paramLabel = "FOLDER",
            description =
                    "A folder, or s3://bucket/prefix, that the driver and the executors share. Default: within the workspace.")
    @Nullable
    String staging;

    @Option(names = "--fail-on-warning", description = "Fail, and change nothing, if any `warn` step fires.")
    boolean failOnWarning;

    @Option(
            names = "--audit",
            description = "Count every audit figure during the run, and not when it is first asked for.")
    boolean audit;

    @Option(names = "--overwrite", description = "Let a sink replace a file or a table that it did not write.")
    boolean overwrite;

    @Option(
            names = "--now",
            paramLabel = "TIME",
            converter = InstantConverter.class,
            description = "The command's time, as in 2024-01-31T06:00:00Z. Default: the clock's.")
    @Nullable
    Instant now;

    /** A time without an offset would mean another instant on each machine. */
    static final class InstantConverter implements CommandLine.ITypeConverter<Instant> {
        @Override
        public Instant convert(String text) {
            try {
                return (Instant) requireNonNull(Values.canonical(
                        Type.DATE_TIME, OffsetDateTime.parse(text).toInstant()));
            } catch (DateTimeException | BadValue e) {
                throw new CommandLine.TypeConversionException(
                        "'" + text + "' is not a time with an offset, such as 2024-01-31T06:00:00Z");
            }
        }
    }

    final Edk open(Terminal terminal) {
        String chosen = engine != null ? engine : master != null ? "spark" : Settings.EMBEDDED;
        if (chosen.equals(Settings.EMBEDDED) && (master != null || staging != null || !conf.isEmpty())) {
            throw Code.INVALID_USAGE.error("--master, --conf and --staging go with --engine spark.");
        }
        return Edk.open(
                workspace.workspace(terminal).address().text(),
                workspace
                        .settings()
                        .withEngine(chosen)
                        .withMaster(Optional.ofNullable(master))
                        .withStagingUrl(Optional.ofNullable(staging).map(Address::checked))
                        .withEngineOptions(conf)
                        .withLockTimeout(lock.timeout));
    }

    final ImmutableOptions options(Terminal terminal) {
        return Options.defaults()
                .withFailOnWarning(failOnWarning)
                .withAudit(audit)
                .withNow(Optional.ofNullable(now))
                .withOverwrite(overwrite)
                .withCancellation(terminal.cancellation());
    }

    /** Makes the change with progress on a terminal, and reports it. */
    final Outcome change(Terminal terminal, String headline, BiFunction<Edk, ImmutableOptions, Report> work) {
        Report report = report(terminal, work);
        List<Diagnostic> errors = report.at(Level.ERROR);
        String last = errors.isEmpty()
                ? "✔ " + headline
                : "✘ " + headline + ", except for what depends on " + Text.count(errors.size(), "error");
        return new Outcome(
                ReportView.data(workspace.name, report),
                () -> ReportView.done(report, () -> workspace.reader(terminal)) + Text.printable(last) + "\n",
                report.at(Level.WARNING),
                errors);
    }

    private Report report(Terminal terminal, BiFunction<Edk, ImmutableOptions, Report> work) {
        try (Edk edk = open(terminal);
                Progress progress = new Progress(terminal)) {
            return work.apply(edk, options(terminal).withListener(progress));
        } catch (IncompleteDeploy e) {
            return e.report();
        }
    }
}
