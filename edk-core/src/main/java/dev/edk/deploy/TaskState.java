package dev.edk.deploy;

import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.Run;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A pipeline's last run, which may have failed and so be in no commit. */
public record TaskState(String name, Status status, Run run) {
    static final String NOTE = "failure";

    /** How the run ended. */
    public enum Status {
        SUCCEEDED,
        FAILED,
        WAITING,
        /** The last change failed before it came to this pipeline, whose stored value is from an earlier one. */
        NOT_RUN;

        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    /** The runs of the last change, which started from this commit and failed. */
    record Failure(long commit, List<TaskState> tasks) {}

    static TaskState notRun(String name) {
        return new TaskState(name, Status.NOT_RUN, new Run("", 0, List.of(), List.of()));
    }

    static boolean isTask(StoredStream stream) {
        return stream.name().startsWith(StreamDefinition.PIPELINE)
                || !stream.messages().isEmpty();
    }

    static TaskState of(StoredStream stream, Status status) {
        Run run = stream.run();
        return new TaskState(
                stream.name(), status, new Run(run.started(), run.millis(), run.figures(), stream.messages()));
    }

    static List<TaskState> all(Workspace workspace) {
        Optional<Failure> failure = workspace.note(NOTE, Failure.class);
        Commit head = (failure.isEmpty() ? workspace.existing() : workspace).head();
        Map<String, TaskState> tasks = new LinkedHashMap<>();
        head.streams().stream()
                .filter(TaskState::isTask)
                .forEach(stream ->
                        tasks.put(stream.name(), of(stream, stream.waiting() ? Status.WAITING : Status.SUCCEEDED)));
        failure.filter(each -> each.commit() == head.number())
                .ifPresent(each -> each.tasks().forEach(task -> tasks.put(task.name(), task)));
        return List.copyOf(tasks.values());
    }
}
