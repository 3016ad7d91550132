package dev.edk.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.edk.diagnostic.Category;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Problems;
import dev.edk.dsl.TriFunction;
import dev.edk.engine.Settings;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.engine.Written;
import dev.edk.internal.format.database.Connections;
import dev.edk.internal.format.database.DatabaseSession;
import dev.edk.internal.format.json.ValueFile;
import dev.edk.internal.graph.Database;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.TemplateJson;
import dev.edk.internal.graph.step.Level;
import dev.edk.internal.value.Sha256;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.DataFile;
import dev.edk.internal.workspace.record.Message;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.type.StreamType;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** One change of a workspace under the writer's lock: plan, build, commit, publish. */
public final class Change implements AutoCloseable {
    private final Workspace workspace;
    private final Options options;
    private final Transaction transaction;
    private final Engines engines;
    private final Connections connections;
    private final Function<Database, DatabaseSession> connect;

    Change(Workspace workspace, Settings settings, Options options) {
        Engines.dialect(settings);
        this.workspace = workspace;
        this.options = options;
        connections = new Connections(settings.environment());
        connect = database -> connections.writing(database, settings.lockTimeout());
        transaction = workspace.begin(settings.lockTimeout(), () -> {
            options.cancellation().check();
            options.listener().waiting();
        });
        engines = new Engines(
                settings, transaction::scratchPath, workspace.folder().resolve("engine.log"), options.cancellation());
    }

    Commit head() {
        return transaction.head();
    }

    Report deploy(Graph graph, Path base) {
        byte[] text = new TemplateJson(graph, ".").text().getBytes(UTF_8);
        String hash = HexFormat.of().formatHex(Sha256.digest().digest(text));
        DataFile file = head().template()
                .filter(old -> old.hash().equals(hash)
                        && workspace.damage(List.of(old.file())).isEmpty())
                .map(Commit.Deployed::file)
                .orElseGet(() -> transaction.store(text, "json"));
        return apply(
                "deploy",
                graph,
                new Commit.Deployed(file, hash, base.toString()),
                new Planner.Request(
                        Optional.of(new Planner.Sources(
                                new FileHashes(workspace),
                                connections,
                                transaction::scratchPath,
                                options.cancellation())),
                        Map.of(),
                        options.discard()));
    }

    /** {@code source} is given the stream's type, the local engine and a scratch folder. */
    Report set(String name, TriFunction<StreamType, DuckDb, Path, ValueFile.Source> source) {
        Instant started = Instant.now();
        StoredStream old = Edk.writeable(head().stream(name));
        ValueFile.Hash hash = new ValueFile.Hash(old.type());
        Written written;
        try {
            ValueFile.Source given = source.apply(old.type(), engines.local(), transaction.scratchPath());
            written = ValueFile.write(
                    old.type(),
                    entries -> given.read(entry -> {
                        hash.add(entry);
                        entries.add(entry);
                    }),
                    engines.local(),
                    transaction.scratchPath());
        } catch (EdkException e) {
            throw e.map(each -> each.inStream(name));
        }
        StoredStream value = new StoredStream(
                name,
                old.layout(),
                Planner.valueIdentity(old.type(), hash.value()),
                List.of(Builder.whole(transaction, written)),
                List.of(),
                true,
                List.of(),
                Builder.run(started, List.of(), List.of()));
        boolean same = old.written()
                && old.identity().equals(value.identity())
                && workspace.damage(old.files()).isEmpty();
        return recompute(
                "set " + name, new Planner.Request(Optional.empty(), Map.of(name, same ? old : value), Set.of()));
    }

    Report reset(String name) {
        return recompute(
                "reset " + Edk.writeable(head().stream(name)).name(),
                new Planner.Request(Optional.empty(), Map.of(), Set.of(name)));
    }

    private Report recompute(String reason, Planner.Request request) {
        return apply(
                reason, Snapshot.graph(workspace, head()), head().template().orElseThrow(), request);
    }

    private Report apply(String reason, Graph graph, Commit.Deployed template, Planner.Request request) {
        Path base = Path.of(template.base());
        Plan plan = plan(graph, base, request);
        Map<String, TaskState> tasks = new LinkedHashMap<>();
        plan.items().stream()
                .filter(item -> item.ready().isEmpty() && item.name().startsWith(StreamDefinition.PIPELINE))
                .forEach(item -> tasks.put(item.name(), TaskState.notRun(item.name())));
        try (Publisher publisher =
                new Publisher(workspace, graph, base, Publisher.fingerprints(plan), connect, options)) {
            Builder builder = new Builder(workspace, transaction, engines, graph, base, request.hashes(), options);
            plan.items().forEach(item -> build(builder, item, tasks));
            List<StoredStream> streams = builder.streams();
            if (options.failOnWarning()) {
                refuseWarnings(streams, tasks);
            }
            request.hashes().ifPresent(hashes -> hashes.save(transaction));
            builder.saveNotes();
            finish(reason, Optional.of(template), streams, publisher, builder.catalog());
            return Reports.done(plan, streams, publisher);
        } catch (EdkException e) {
            // After a commit the note is about an earlier one, and so is ignored.
            throw noted(e, List.copyOf(tasks.values()));
        }
    }

    /** A source that cannot be looked at has failed, and no pipeline has run. */
    private Plan plan(Graph graph, Path base, Planner.Request request) {
        Instant started = Instant.now();
        try {
            return new Planner(workspace, head(), graph, base, request).plan();
        } catch (EdkException e) {
            if (e.code().category() == Category.USAGE && e.code() != Code.MISSING_VARIABLE) {
                throw e;
            }
            List<TaskState> tasks = new ArrayList<>();
            for (StreamDefinition stream : graph.streams()) {
                List<Message> errors = errors(e)
                        .filter(error -> stream.name()
                                .equals(error.diagnostic().details().get("stream")))
                        .toList();
                if (!errors.isEmpty()) {
                    tasks.add(new TaskState(
                            stream.name(), TaskState.Status.FAILED, Builder.run(started, List.of(), errors)));
                } else if (stream.name().startsWith(StreamDefinition.PIPELINE)) {
                    tasks.add(TaskState.notRun(stream.name()));
                }
            }
            throw noted(e, tasks);
        }
    }

    private static Stream<Message> errors(EdkException failure) {
        return failure.diagnostics().stream().map(each -> new Message(Level.ERROR, each));
    }

    private EdkException noted(EdkException failure, List<TaskState> tasks) {
        try {
            noteFailure(tasks);
        } catch (EdkException unsaved) {
            failure.addSuppressed(unsaved);
        }
        return failure;
    }

    private void finish(
            String reason,
            Optional<Commit.Deployed> template,
            List<StoredStream> streams,
            Publisher publisher,
            Catalog catalog) {
        publisher.prepare(catalog, transaction);
        options.cancellation().check();
        long commit = head().number();
        if (!streams.equals(head().streams()) || !template.equals(head().template())) {
            commit++;
            try {
                transaction.commit(reason, template, streams);
            } catch (EdkException e) {
                // The last step of a commit comes after it shows.
                throw workspace.head().number() == commit ? publisher.unpublished(commit, e) : e;
            }
        } else if (workspace
                .note(TaskState.NOTE, TaskState.Failure.class)
                .filter(failure -> !failure.tasks().isEmpty())
                .isPresent()) {
            noteFailure(List.of());
        }
        publisher.publish(transaction, commit);
    }

    private void build(Builder builder, Plan.Item item, Map<String, TaskState> tasks) {
        options.cancellation().check();
        Instant started = Instant.now();
        if (item.ready().isEmpty()) {
            options.listener().started(item.name(), engines::progress);
        }
        try {
            StoredStream stream = builder.build(item);
            if (item.ready().isEmpty() && TaskState.isTask(stream)) {
                tasks.put(item.name(), TaskState.of(stream, TaskState.Status.SUCCEEDED));
            }
        } catch (EdkException e) {
            EdkException placed = e.code() == Code.CANCELLED
                    ? e
                    : e.at(item.definition().at()).map(each -> each.inStream(item.name()));
            List<Message> messages = Stream.concat(builder.lastMessages().stream(), errors(placed))
                    .toList();
            tasks.put(
                    item.name(),
                    new TaskState(item.name(), TaskState.Status.FAILED, Builder.run(started, List.of(), messages)));
            throw placed;
        }
        if (item.ready().isEmpty()) {
            options.listener().finished(item.name());
        }
    }

    private void noteFailure(List<TaskState> tasks) {
        transaction.note(TaskState.NOTE, new TaskState.Failure(head().number(), tasks));
    }

    private void refuseWarnings(List<StoredStream> streams, Map<String, TaskState> tasks) {
        List<StoredStream> warned = streams.stream()
                .filter(stream -> stream.messages().stream().anyMatch(message -> message.level() == Level.WARNING))
                .toList();
        if (warned.isEmpty()) {
            return;
        }
        warned.forEach(stream -> tasks.put(stream.name(), TaskState.of(stream, TaskState.Status.FAILED)));
        throw new EdkException(warned.stream()
                .flatMap(stream -> stream.messages().stream())
                .filter(message -> message.level() == Level.WARNING)
                .map(message -> message.diagnostic().withHelp("Warnings fail this run because of --fail-on-warning."))
                .toList());
    }

    Report rollback(OptionalLong number) {
        List<Commit> earlier = workspace.history().stream().skip(1).toList();
        Commit target = earlier.stream()
                .filter(commit -> number.isEmpty() || commit.number() == number.getAsLong())
                .findFirst()
                .orElseThrow(() -> Code.INVALID_USAGE
                        .because(
                                earlier.isEmpty()
                                        ? "The workspace has no earlier commit."
                                        : "Commit " + number.orElse(0)
                                                + " is not among the earlier commits that are kept.")
                        .withHelp("`edk workspace history` lists them.")
                        .error());
        if (target.damaged()) {
            throw Code.DAMAGED_DATA
                    .because("Commit " + target.number()
                            + " is damaged: its file in the workspace's commits folder cannot be read.")
                    .withHelp("Name another commit. `edk workspace history` lists them.")
                    .error();
        }
        target.streams()
                .forEach(stream -> workspace.damage(stream.files()).ifPresent(problem -> {
                    throw problem.withHelp("Choose another commit.")
                            .inStream(stream.name())
                            .error();
                }));
        Graph graph = Snapshot.graph(workspace, target);
        Problems problems = new Problems();
        WrittenValues.guard(head(), graph, "a rollback to commit " + target.number(), options.discard(), problems);
        problems.throwIfAny();
        Path base = Snapshot.base(target);
        try (Publisher publisher = new Publisher(
                workspace,
                graph,
                base,
                name -> target.find(name)
                        .filter(stream -> !stream.waiting())
                        .map(stream -> stream.identity().fingerprint()),
                connect,
                options)) {
            finish(
                    "rollback to " + target.number(),
                    target.template(),
                    target.streams(),
                    publisher,
                    new Catalog(workspace, target::stream, () -> graph, base, engines::local));
            return Reports.restored(head(), target, publisher);
        }
    }

    @Override
    public void close() {
        try (transaction) {
            engines.close();
        }
    }
}
