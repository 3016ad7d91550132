package dev.edk.deploy;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Problems;
import dev.edk.diagnostic.Text;
import dev.edk.format.Connections;
import dev.edk.format.Export;
import dev.edk.format.Listing;
import dev.edk.format.Printer;
import dev.edk.format.StreamRows;
import dev.edk.graph.Graph;
import dev.edk.graph.Level;
import dev.edk.graph.Sink;
import dev.edk.graph.StreamDefinition;
import dev.edk.graph.TemplateJson;
import dev.edk.type.Sha256;
import dev.edk.workspace.Disk;
import dev.edk.workspace.Message;
import dev.edk.workspace.Transaction;
import dev.edk.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Writes sinks' files beside their targets before a commit, and renames them into place after it. */
final class Publisher implements AutoCloseable {
    private static final String NOTE = "published";

    /** What a target was last made from, and the hashes that it may have: two while it is being replaced. */
    record Published(String fingerprint, List<String> hashes) {}

    record Note(Map<String, Published> files) {}

    private final Graph graph;
    private final Map<String, Published> known;
    private final Map<Path, Sink> due = new LinkedHashMap<>();
    private final Map<Path, Published> next = new HashMap<>();
    private final TableSinks tables;
    private final List<Message> messages = new ArrayList<>();

    /** Finds the sinks that are due, and refuses one that would destroy a file. A stream that waits has no fingerprint. */
    Publisher(
            Workspace workspace,
            Graph graph,
            Path base,
            Function<String, Optional<String>> fingerprints,
            Connections connections,
            Options options) {
        this.graph = graph;
        known = new TreeMap<>(workspace.note(NOTE, Note.class).map(Note::files).orElse(Map.of()));
        tables = new TableSinks(connections, known);
        Set<String> targets = new HashSet<>();
        Problems problems = new Problems();
        for (Sink sink : graph.sinks()) {
            Path target = base.resolve(sink.path()).toAbsolutePath().normalize();
            boolean table = sink.database().isPresent();
            String name = table ? TableSinks.name(sink) : target.toString();
            if (!targets.add(name)
                    || (!table && graph.streams().stream().anyMatch(stream -> reads(stream, base, target)))) {
                problems.add(Code.INVALID_ARGUMENT
                        .because("Sink " + Text.quote(sink.name()) + " writes " + sink.path()
                                + ", which this template also reads or writes.")
                        .withHelp("Give the sink a path of its own.")
                        .at(sink.at()));
            } else if (sink.sheets().stream()
                    .allMatch(sheet -> fingerprints.apply(sheet.stream()).isPresent())) {
                String fingerprint = Sha256.of(Stream.concat(
                                Stream.of(TemplateJson.canonical(sink)),
                                sink.sheets().stream()
                                        .map(sheet -> fingerprints
                                                .apply(sheet.stream())
                                                .orElseThrow()))
                        .toList());
                problems.attempt(
                        table
                                ? () -> tables.consider(sink, fingerprint, options)
                                : () -> consider(sink, target, fingerprint, options));
            } else if (known.containsKey(name)) {
                messages.add(new Message(
                        Level.LOG,
                        Code.LOGGED
                                .because("Sink " + Text.quote(sink.name()) + " waits, so " + sink.path()
                                        + " still holds what was last published.")
                                .at(sink.at())));
            }
        }
        problems.throwIfAny();
    }

    private static boolean reads(StreamDefinition stream, Path base, Path target) {
        if (stream instanceof StreamDefinition.External external) {
            return Listing.covers(base.resolve(external.folder()), StreamDefinition.External.GLOB, target);
        }
        return stream instanceof StreamDefinition.FileSource source
                && source.glob()
                        .map(glob -> Listing.covers(base.resolve(source.path()), glob, target))
                        .orElseGet(() -> base.resolve(source.path())
                                .toAbsolutePath()
                                .normalize()
                                .equals(target));
    }

    private void consider(Sink sink, Path target, String fingerprint, Options options) {
        Published last = known.getOrDefault(target.toString(), new Published("", List.of()));
        if (Files.isDirectory(target)) {
            throw Code.FILE_EXISTS
                    .because(target + " is a folder.")
                    .withHelp("Give the sink the path of a file.")
                    .at(sink.at())
                    .error();
        }
        List<String> present = Files.exists(target) ? List.of(hash(target)) : List.of();
        if (!last.hashes().containsAll(present) && !options.overwrite()) {
            throw Code.FILE_EXISTS
                    .because("Sink " + Text.quote(sink.name()) + " would replace " + target + ", which "
                            + (last.hashes().isEmpty()
                                    ? "this workspace did not write."
                                    : "was edited after it was published."))
                    .at(sink.at())
                    .error();
        }
        if (!last.equals(new Published(fingerprint, present))) {
            due.put(target, sink);
            next.put(target, new Published(fingerprint, present));
        }
    }

    private static String hash(Path file) {
        try {
            return Sha256.of(file);
        } catch (IOException e) {
            throw EdkException.io("read " + file, e);
        }
    }

    /** A fixed name, so that the next run replaces what a killed one left. */
    private static Path draft(Path target) {
        return target.resolveSibling("." + target.getFileName() + ".edk-draft");
    }

    List<String> due() {
        return Stream.concat(due.keySet().stream().map(Path::toString), tables.due().stream())
                .toList();
    }

    List<Message> messages() {
        return messages;
    }

    void prepare(Catalog catalog, Transaction change) {
        tables.prepare(catalog);
        due.forEach((target, sink) -> {
            List<Map.Entry<String, StreamRows>> sheets = new ArrayList<>();
            sink.sheets()
                    .forEach(sheet -> sheets.add(Map.entry(
                            graph.stream(sheet.stream()).shortName(),
                            catalog.rows(sheet.stream(), "sheet" + sheets.size())
                                    .sorted(sheet.order())
                                    .renamed(sheet.headers()))));
            try {
                long guarded = new Export(
                                target,
                                sheets,
                                sink.exact() ? Printer.EXACT_CSV : Printer.CSV,
                                Descriptions.of(graph, sink.sheets().get(0).stream()))
                        .writeTo(draft(target))
                        .guarded();
                if (guarded > 0) {
                    messages.add(new Message(
                            Level.LOG,
                            Code.LOGGED
                                    .because(Printer.guardNote(guarded))
                                    .withHelp("Add .exact() to the sink to write the text untouched.")
                                    .at(sink.at())));
                }
            } catch (EdkException e) {
                throw e.at(sink.at());
            }
            Published before = requireNonNull(next.get(target));
            String hash = hash(draft(target));
            known.put(
                    target.toString(),
                    new Published(
                            "",
                            Stream.concat(before.hashes().stream(), Stream.of(hash))
                                    .toList()));
            next.put(target, new Published(before.fingerprint(), List.of(hash)));
        });
        if (!due().isEmpty()) {
            change.note(NOTE, new Note(known));
        }
    }

    void publish(Transaction change) {
        tables.publish();
        for (Path target : due.keySet()) {
            try {
                Disk.REAL.rename(draft(target), target);
            } catch (IOException e) {
                throw EdkException.io("publish " + target + " after the commit", e);
            }
            known.put(target.toString(), next.get(target));
        }
        if (!due().isEmpty()) {
            change.note(NOTE, new Note(known));
        }
    }

    @Override
    public void close() {
        tables.close();
        due.keySet().forEach(target -> FileUtils.deleteQuietly(draft(target).toFile()));
    }
}
