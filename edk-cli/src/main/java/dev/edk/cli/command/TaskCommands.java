package dev.edk.cli.command;

import dev.edk.cli.render.Outcome;
import dev.edk.cli.render.ReportView;
import dev.edk.cli.render.Terminal;
import dev.edk.deploy.Edk;
import dev.edk.deploy.TaskState;
import dev.edk.diagnostic.Code;
import dev.edk.internal.apply.TaskLog;
import dev.edk.internal.export.TextTable;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.text.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code edk task}. */
@Command(
        description = "Show each pipeline's last run.",
        subcommands = {TaskCommands.ListAll.class, TaskCommands.Logs.class})
public final class TaskCommands {
    private static Object data(List<TaskState> tasks) {
        return Outcome.object(
                "tasks",
                tasks.stream()
                        .map(task -> Outcome.object(
                                "name",
                                task.name(),
                                "status",
                                task.status().label(),
                                "started",
                                task.started().map(Instant::toString).orElse(""),
                                "millis",
                                task.millis(),
                                "messages",
                                task.messages().stream()
                                        .map(message -> {
                                            var json = message.diagnostic().toJson();
                                            json.put("level", message.level().label());
                                            return json;
                                        })
                                        .toList()))
                        .toList());
    }

    @Command(name = "list", description = "List each pipeline's last run, a failed one too.")
    static final class ListAll extends Leaf {
        @Mixin
        WorkspaceOption workspace;

        @Override
        public Outcome run(Terminal terminal) {
            List<TaskState> tasks = TaskLog.read(workspace.workspace(terminal));
            List<List<String>> table =
                    new ArrayList<>(List.of(List.of("task", "status", "started", "time", "messages")));
            tasks.forEach(task -> table.add(List.of(
                    task.name(),
                    task.status().label(),
                    task.started().map(Instant::toString).orElse(""),
                    task.started().map(Instant::toString).orElse("").isEmpty() ? "" : ReportView.time(task.millis()),
                    Integer.toString(task.messages().size()))));
            return new Outcome(data(tasks), TextTable.of(table, Set.of(3, 4)));
        }
    }

    @Command(name = "logs", description = "Show the messages of a pipeline's last run, or of all.")
    static final class Logs extends Leaf {
        @Mixin
        WorkspaceOption workspace;

        @Parameters(arity = "0..1", paramLabel = "PIPELINE", description = "With or without \"Pipeline.\".")
        @Nullable
        String name;

        @Option(names = "--all", description = "List every row of a message, with its columns, its file and its line.")
        boolean allRows;

        @Override
        public Outcome run(Terminal terminal) {
            List<TaskState> all = TaskLog.read(workspace.workspace(terminal));
            Predicate<String> named =
                    task -> name == null || task.equals(name) || task.equals(StreamDefinition.PIPELINE + name);
            List<TaskState> tasks = allRows
                    ? Edk.open(workspace.workspace(terminal).folder(), workspace.settings())
                            .tasksWithAllRows(named)
                    : all.stream().filter(task -> named.test(task.name())).toList();
            if (name != null && tasks.isEmpty()) {
                throw Code.UNKNOWN_STREAM
                        .because("The workspace has no task " + Text.quote(name) + ".")
                        .withHelp("`edk task list` shows the names.")
                        .suggesting(name, all.stream().map(TaskState::name).toList())
                        .error();
            }
            return new Outcome(
                    data(tasks),
                    tasks.stream()
                            .map(task -> (task.name() + ": " + task.status().label() + " "
                                                    + task.started()
                                                            .map(Instant::toString)
                                                            .orElse(""))
                                            .strip()
                                    + "\n"
                                    + task.messages().stream()
                                            .map(message -> message.diagnostic()
                                                    .render(message.level().label())
                                                    .indent(2))
                                            .collect(Collectors.joining()))
                            .collect(Collectors.joining()));
        }
    }
}
