package dev.edk.internal.read;

import dev.edk.deploy.IncompleteDeploy;
import dev.edk.deploy.Report;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Level;
import dev.edk.diagnostic.Message;
import dev.edk.engine.Settings;
import dev.edk.internal.graph.Secrets;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Rewords failures for the caller: it masks the template's secrets, and for a Java caller the help names methods
 * in place of flags and commands.
 */
public record ErrorWording(Settings settings, Secrets secrets) {
    private static final List<Map.Entry<String, String>> IN_JAVA = List.of(
            Map.entry(
                    "Create it with `edk workspace create`, or deploy with -c",
                    "Deploy to it first, with Options.withCreate(true)"),
            Map.entry(" with -w", ""),
            Map.entry("--discard (\"[^\"]*\")", "Options.withDiscard($1)"),
            Map.entry("--discard", "Options.withDiscard"),
            Map.entry("--select", "Options.withSelect"),
            Map.entry("--overwrite to replace the file", "StandardCopyOption.REPLACE_EXISTING"),
            Map.entry("--overwrite to move", "StandardCopyOption.REPLACE_EXISTING to move"),
            Map.entry("--keep-going", "Options.withKeepGoing(true)"),
            Map.entry("--now", "Options.withNow"),
            Map.entry("--overwrite", "Options.withOverwrite(true)"),
            Map.entry("--change-template", "Options.withChangeTemplate(true)"),
            Map.entry("--change-channel", "Options.withChangeChannel(true)"),
            Map.entry("--channel", "the channel"),
            Map.entry("--fail-on-warning", "Options.withFailOnWarning(true)"),
            Map.entry("--lock-timeout", "Settings.withLockTimeout"),
            Map.entry("--memory-limit", "Settings.withMemoryLimit"),
            Map.entry("--threads", "Settings.withThreads"),
            Map.entry("--staging", "Settings.withStagingUrl"),
            Map.entry("Pass --var NAME=VALUE.*", "Add it to the variables."),
            Map.entry("add -o FILE", "call materialize on its result"),
            Map.entry("`edk workspace (history|rollback|verify)`", "Edk.$1"),
            Map.entry("`edk task list`", "Edk.tasks"),
            Map.entry("`edk stream set`", "Edk.set"),
            Map.entry("`edk stream delete`", "Edk.reset"),
            Map.entry("`edk stream get`", "Snapshot.print"),
            Map.entry("`edk stream describe`", "Snapshot.type"));

    public ErrorWording(Settings settings) {
        this(settings, Secrets.NONE);
    }

    /** Gives the result of the work, or throws its failure reworded. */
    public <T> T run(Supplier<T> work) {
        try {
            return work.get();
        } catch (EdkException e) {
            throw e.map(this::reworded);
        }
    }

    /** As {@link #run}, for a deploy that may have kept going. It throws the errors that such a one reports. */
    public Report deploy(Supplier<Report> work) {
        Report report = run(work);
        if (report.at(Level.ERROR).isEmpty()) {
            return report;
        }
        throw new IncompleteDeploy(new Report(
                report.streams(),
                report.published(),
                report.messages().stream()
                        .map(each -> new Message(each.level(), reworded(each.diagnostic())))
                        .toList()));
    }

    private Diagnostic reworded(Diagnostic problem) {
        return secrets.mask(settings.commandLine() ? problem : inJava(problem));
    }

    private static Diagnostic inJava(Diagnostic problem) {
        String help = problem.help();
        for (Map.Entry<String, String> term : IN_JAVA) {
            help = help.replaceAll(term.getKey(), term.getValue());
        }
        return problem.withHelp(help);
    }
}
