package dev.edk.internal.source;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Level;
import dev.edk.diagnostic.Message;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.engine.Written;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Identity;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where a source's change is stored. {@code before} is what the same definition stored last, and {@code intact} says that all its files
 * are sound. {@code notes} takes the messages that are about no single file. The other arguments describe the stream as it will be.
 */
public record Loading(
        Layout layout,
        Identity identity,
        Optional<StoredStream> before,
        boolean intact,
        Workspace workspace,
        Transaction transaction,
        Supplier<DuckDb> local,
        Workers workers,
        Steps steps,
        Consumer<List<Message>> notes) {
    /** Further embedded engines, each with a share of the cores. */
    public interface Workers {
        /** The results by name of the pieces of work that succeeded. There are none if the engine may not be shared. */
        <T> Map<String, T> attempt(Map<String, Function<DuckDb, T>> work);
    }

    /** Runs a step on the embedded engine, with its checks. */
    public interface Steps {
        Written run(Step step, Layout input, Written rows);
    }

    public DuckDb engine() {
        return local.get();
    }

    public Path scratchPath() {
        return transaction.scratchPath();
    }

    /** The stored segments whose input files are all unchanged, under the origin of each of those files. */
    public Map<String, Segment> unchanged(List<InputFile> files) {
        Map<String, String> contents = files.stream().collect(Collectors.toMap(InputFile::origin, InputFile::content));
        Map<String, Segment> kept = new HashMap<>();
        before.filter(stored -> stored.storage() instanceof Storage.InFiles).stream()
                .flatMap(stored -> stored.segments().stream())
                .filter(segment -> segment.inputs().stream()
                                .allMatch(input -> input.content().equals(contents.get(input.origin())))
                        && (intact || workspace.data().damage(segment.files()).isEmpty()))
                .forEach(segment -> segment.inputs().forEach(input -> kept.put(input.origin(), segment)));
        return kept;
    }

    /** The segments of some files, of which only the changed ones are read. */
    public List<Segment> eachFile(List<InputFile> files, Function<InputFile, Segment> read) {
        return eachFile(unchanged(files), files, read);
    }

    public static List<Segment> eachFile(
            Map<String, Segment> kept, List<InputFile> files, Function<InputFile, Segment> read) {
        return files.stream()
                .flatMap(file -> Stream.of(
                                Optional.ofNullable(kept.get(file.origin())).orElseGet(() -> read.apply(file)))
                        .filter(segment -> segment.origin().equals(file.origin())))
                .toList();
    }

    public Segment segment(InputFile file, Written rows, List<Message> messages) {
        return new Segment(
                file.origin(), file.content(), transaction.adopt(rows.files(), "parquet"), rows.rows(), messages);
    }

    /** What a reader has noted of a source's files, as that stream's messages. */
    public static List<Message> messages(Source source, Graph graph, Stream<Diagnostic> notes) {
        return notes.map(note -> new Message(
                        note.code() == Code.LOGGED ? Level.LOG : Level.WARNING,
                        graph.secrets().mask(note).inStream(source.name())))
                .toList();
    }
}
