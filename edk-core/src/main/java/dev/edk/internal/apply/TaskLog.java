package dev.edk.internal.apply;

import dev.edk.deploy.FailedRun;
import dev.edk.deploy.TaskState;
import dev.edk.deploy.TaskState.Status;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Level;
import dev.edk.diagnostic.Message;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.graph.Secrets;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.plan.Plan;
import dev.edk.internal.text.Text;
import dev.edk.internal.workspace.FailedStreams;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.Run;
import dev.edk.internal.workspace.record.StoredStream;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How the runs of one change went. A change that fails makes no commit, so it leaves these in a note. */
public final class TaskLog {
    private static final String NOTE = "failure";
    private static final String RUNS = "failed-runs";
    private static final int MOST_RUNS = 20;

    record Entry(String name, Status status, Run run) {}

    /** The runs of the last change, which failed and left the workspace at this commit. */
    record Note(long commit, List<Entry> tasks, Optional<Failure> failure) {}

    /** A change that failed, with all its errors. {@code commit} is the one that it left the workspace at, which has the rest of its work if it {@code keptGoing}. */
    public record Failure(long commit, String time, List<Diagnostic> errors, boolean keptGoing) {}

    /** A {@link FailedRun} as it is stored. */
    record PastRun(String time, long commit, String reason, Code code, String message) {}

    record PastRuns(List<PastRun> runs) {}

    private final Map<String, Entry> entries = new LinkedHashMap<>();

    private final List<StoredStream> failedRows = new ArrayList<>();
    private Secrets secrets = Secrets.NONE;

    TaskLog() {}

    private static List<PastRun> pastRuns(Workspace workspace) {
        return workspace.note(RUNS, PastRuns.class).map(PastRuns::runs).orElse(List.of());
    }

    /** Newest first. */
    public static List<FailedRun> failedRuns(Workspace workspace) {
        return pastRuns(workspace).stream()
                .map(run ->
                        new FailedRun(Instant.parse(run.time()), run.commit(), run.reason(), run.code(), run.message()))
                .toList();
    }

    /** Empty once a later change has succeeded. */
    public static Optional<Failure> lastFailure(Workspace workspace) {
        return workspace
                .note(NOTE, Note.class)
                .flatMap(Note::failure)
                .filter(failure -> failure.commit() == workspace.head().number());
    }

    /** Each pipeline's last run, and that of any source which had something to report. */
    public static List<TaskState> read(Workspace workspace) {
        Optional<Note> failure = workspace.note(NOTE, Note.class);
        Commit head = (failure.isEmpty() ? workspace.existing() : workspace).head();
        TaskLog log = new TaskLog();
        for (StoredStream stream : head.streams()) {
            log.ended(
                    stream,
                    stream.stale().isPresent() ? Status.STALE : stream.waiting() ? Status.WAITING : Status.SUCCEEDED);
        }
        if (failure.isPresent() && failure.get().commit() == head.number()) {
            for (Entry task : failure.get().tasks()) {
                log.put(
                        task.status() == Status.SUCCEEDED
                                ? new Entry(task.name(), Status.NOT_COMMITTED, task.run())
                                : task);
            }
        }
        return log.entries.values().stream()
                .map(task -> new TaskState(
                        task.name(),
                        task.status(),
                        task.run().start(),
                        task.run().millis(),
                        task.run().messages()))
                .toList();
    }

    private void put(Entry entry) {
        entries.put(entry.name(), entry);
    }

    /** A pipeline counts as not run until it has ended. A stream that could not be planned has failed already. */
    void expect(Graph graph, Plan plan) {
        secrets = graph.secrets();
        Set<String> ready = plan.items().stream()
                .filter(item -> item.ready().isPresent())
                .map(Plan.Item::name)
                .collect(Collectors.toSet());
        for (StreamDefinition stream : graph.streams()) {
            List<Diagnostic> errors = plan.failures().stream()
                    .filter(error -> stream.name().equals(error.details().get("stream")))
                    .toList();
            if (!errors.isEmpty()) {
                failed(stream.name(), Instant.now(), List.of(), errors);
            } else if (stream instanceof Pipeline && !ready.contains(stream.name())) {
                put(new Entry(stream.name(), Status.NOT_RUN, Run.NONE));
            }
        }
    }

    void ended(StoredStream stream, Status status) {
        // That a file has gone is an event of one deploy, and says nothing of the rows that the stream has now.
        List<Message> messages = stream.messages().stream()
                .filter(message ->
                        status == Status.FAILED || message.diagnostic().code() != Code.FILE_GONE)
                .toList();
        if (stream.name().startsWith(StreamDefinition.PIPELINE) || !messages.isEmpty()) {
            put(new Entry(
                    stream.name(),
                    status,
                    new Run(stream.run().started(), stream.run().millis(), List.of(), messages)));
        }
    }

    /** {@code earlier} is what the run had reported before its errors. */
    void failed(String stream, Instant started, List<Message> earlier, List<Diagnostic> errors) {
        List<Message> messages = Stream.concat(
                        earlier.stream(), errors.stream().map(each -> new Message(Level.ERROR, secrets.mask(each))))
                .toList();
        put(new Entry(stream, Status.FAILED, Run.since(started, List.of(), messages)));
    }

    void keep(StoredStream rows) {
        failedRows.add(rows);
    }

    /** Leaves the note, and gives the failure back. A failure after the commit leaves the runs as that has them. */
    EdkException save(Workspace workspace, Transaction transaction, String reason, EdkException cause) {
        EdkException failure = cause.map(secrets::mask);
        boolean committed = failure.diagnostics().get(0).details().containsKey("committed");
        try {
            save(workspace, transaction, reason, failure.diagnostics(), task -> !committed, false);
        } catch (EdkException unsaved) {
            failure.addSuppressed(unsaved);
        }
        return failure;
    }

    /** For a change that has kept going, and has committed all but its stale streams. */
    void saveRest(Workspace workspace, Transaction transaction, String reason, List<Diagnostic> errors) {
        try {
            save(
                    workspace,
                    transaction,
                    reason,
                    errors.stream().map(secrets::mask).toList(),
                    task -> task.status() == Status.FAILED,
                    true);
        } catch (EdkException unsaved) {
            // The commit stands and marks those streams as stale, and the report has the errors.
        }
    }

    private void save(
            Workspace workspace,
            Transaction transaction,
            String reason,
            List<Diagnostic> errors,
            Predicate<Entry> uncommitted,
            boolean keptGoing) {
        long commit = transaction.current();
        String time = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
        FailedStreams.save(workspace, transaction, failedRows);
        transaction.note(
                NOTE,
                new Note(
                        commit,
                        entries.values().stream().filter(uncommitted).toList(),
                        Optional.of(new Failure(commit, time, errors, keptGoing))));
        PastRun run = new PastRun(
                time,
                commit,
                reason,
                errors.get(0).code(),
                Text.shorten(errors.get(0).message().lines().findFirst().orElse(""), 200));
        transaction.note(
                RUNS,
                new PastRuns(Stream.concat(Stream.of(run), pastRuns(workspace).stream())
                        .limit(MOST_RUNS)
                        .toList()));
        transaction.saveNotes();
    }

    /** For a change that succeeds and makes no commit. */
    static void clear(Workspace workspace, Transaction transaction) {
        FailedStreams.save(workspace, transaction, List.of());
        Note last = workspace.note(NOTE, Note.class).orElse(null);
        if (last != null && (!last.tasks().isEmpty() || last.failure().isPresent())) {
            transaction.note(NOTE, new Note(transaction.head().number(), List.of(), Optional.empty()));
        }
    }
}
