package dev.edk.cli.command;

import dev.edk.cli.render.Outcome;
import dev.edk.cli.render.ReportView;
import dev.edk.cli.render.Terminal;
import dev.edk.deploy.Edk;
import dev.edk.deploy.TaskState;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Message;
import dev.edk.internal.apply.TaskLog;
import dev.edk.internal.export.TextTable;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.text.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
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
        return Outcome.object("tasks", tasks.stream().map(TaskCommands::data).toList());
    }

    private static Object data(TaskState task) {
        List<Object> messages = new ArrayList<>();
        for (Message message : task.messages()) {
            var json = message.diagnostic().toJson();
            json.put("level", message.level().label());
            messages.add(json);
        }
        return Outcome.object(
                "name",
                task.name(),
                "status",
                task.status().label(),
                "started",
                started(task),
                "millis",
                task.millis(),
                "messages",
                messages);
    }

    private static String started(TaskState task) {
        return task.started().map(Instant::toString).orElse("");
    }

    @Command(name = "list", description = "List each pipeline's last run, a failed one too.")
    static final class ListAll extends LeafCommand {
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
                    started(task),
                    task.started().isEmpty() ? "" : ReportView.time(task.millis()),
                    Integer.toString(task.messages().size()))));
            return new Outcome(data(tasks), TextTable.of(table, Set.of(3, 4)));
        }
    }

    @Command(name = "logs", description = "Show the messages of a pipeline's last run, or of all.")
    static final class Logs extends LeafCommand {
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
            List<TaskState> tasks =
                    all.stream().filter(task -> named.test(task.name())).toList();
            if (allRows) {
                try (Edk edk = Edk.open(workspace.workspace(terminal).address().text(), workspace.settings())) {
                    tasks = edk.tasksWithAllRows(named);
                }
            }
            if (name != null && tasks.isEmpty()) {
                throw Code.UNKNOWN_STREAM
                        .because("The workspace has no task " + Text.quote(name) + ".")
                        .withHelp("`edk task list` shows the names.")
                        .suggesting(name, all.stream().map(TaskState::name).toList())
                        .error();
            }
            StringBuilder text = new StringBuilder();
            for (TaskState task : tasks) {
                text.append((task.name() + ": " + task.status().label() + " " + started(task)).strip() + "\n");
                for (Message message : task.messages()) {
                    text.append(
                            message.diagnostic().render(message.level().label()).indent(2));
                }
            }
            return new Outcome(data(tasks), text.toString());
        }
    }
}
