package dev.edk.deploy;

import dev.edk.graph.StreamDefinition;
import dev.edk.workspace.Commit;
import dev.edk.workspace.Run;
import dev.edk.workspace.Workspace;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A pipeline's last run, which may have failed and so be in no commit. */
public record TaskState(String name, Status status, Run run) {
    static final String NOTE = "failure";

    /** How the run ended. */
    public enum Status {
        SUCCEEDED,
        FAILED,
        WAITING
    }

    /** The run that stopped the last change, which started from this commit. */
    record Failure(long commit, List<TaskState> tasks) {}

    static List<TaskState> all(Workspace workspace) {
        Optional<Failure> failure = workspace.note(NOTE, Failure.class);
        Commit head = (failure.isEmpty() ? workspace.existing() : workspace).head();
        Map<String, TaskState> tasks = new LinkedHashMap<>();
        head.streams().stream()
                .filter(stream -> stream.name().startsWith(StreamDefinition.PIPELINE)
                        || !stream.messages().isEmpty())
                .forEach(stream -> tasks.put(
                        stream.name(),
                        new TaskState(
                                stream.name(),
                                stream.waiting() ? Status.WAITING : Status.SUCCEEDED,
                                new Run(
                                        stream.run().started(),
                                        stream.run().millis(),
                                        stream.run().figures(),
                                        stream.messages()))));
        failure.filter(each -> each.commit() == head.number())
                .ifPresent(each -> each.tasks().forEach(task -> tasks.put(task.name(), task)));
        return List.copyOf(tasks.values());
    }
}
