package dev.edk.testkit;

import dev.edk.deploy.Edk;
import dev.edk.deploy.Options;
import dev.edk.deploy.Snapshot;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Level;
import dev.edk.engine.Settings;
import dev.edk.internal.diagnostic.Problems;
import dev.edk.internal.duckdb.EmbeddedEngine;
import dev.edk.internal.facade.LocalEdk;
import dev.edk.internal.facade.Templates;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.plan.Selection;
import dev.edk.internal.source.Source;
import dev.edk.internal.store.SpillFolder;
import dev.edk.internal.text.Text;
import dev.edk.internal.workspace.disk.Disk;
import dev.edk.internal.workspace.disk.DiskWorkspace;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A test's workspace, into which the streams of its graph are deployed as they are asked for. */
final class TestWorkspace {
    /** All tests of a JVM share it. */
    private static final EmbeddedEngine ENGINE =
            new EmbeddedEngine(Settings.defaults(), EmbeddedEngine.IDLE, SpillFolder::temporary);

    private final Graph graph;
    private final Set<String> forbidden;
    private final Edk edk;
    private final Instant now;
    private final Set<String> deployed = new HashSet<>();
    private List<Diagnostic> warnings = List.of();

    /** {@code forbidden} are the sources that would read real data, and that the test has not allowed. */
    TestWorkspace(Graph graph, Set<String> forbidden, Path folder, Instant now) {
        this.graph = graph;
        this.now = now;
        this.forbidden = forbidden;
        this.edk = new LocalEdk(new DiskWorkspace(folder, Disk.TEMPORARY), ENGINE, () -> {});
    }

    /** A name without a prefix is a pipeline's. */
    String fullName(String stream) {
        String name = graph.has(stream) ? stream : StreamDefinition.PIPELINE + stream;
        if (!graph.has(name)) {
            List<String> names = graph.streams().stream()
                    .map(each -> each.name().startsWith(StreamDefinition.PIPELINE) ? each.shortName() : each.name())
                    .toList();
            throw Code.UNKNOWN_STREAM
                    .because("The template has no stream " + Text.quote(stream) + ".")
                    .withHelp("It has " + Text.quoteAll(names) + ".")
                    .suggesting(stream, names)
                    .error();
        }
        return name;
    }

    /** Runs what these streams need, or with none named everything, and gives the warnings of that. */
    synchronized List<Diagnostic> run(List<String> streams) {
        Selection needed = Selection.of(graph, streams, Set.of());
        if (!deployed.containsAll(needed.streams())) {
            refuseForbidden(needed, streams);
            // The rest is left out of the graph, so that none of its files is so much as listed.
            List<StreamDefinition> part = graph.streams().stream()
                    .filter(stream -> needed.has(stream.name()) || deployed.contains(stream.name()))
                    .toList();
            warnings = edk.deploy(
                            Templates.of(new Graph(part, List.of())),
                            Path.of(""),
                            Options.defaults().withCreate(true).withNow(now))
                    .at(Level.WARNING);
            deployed.addAll(needed.streams());
        }
        return warnings.stream()
                .filter(warning -> needed.has(warning.details().getOrDefault("stream", "")))
                .toList();
    }

    private void refuseForbidden(Selection needed, List<String> streams) {
        Problems problems = new Problems();
        graph.streams().stream()
                .filter(stream -> needed.has(stream.name()) && forbidden.contains(stream.name()))
                .forEach(source -> problems.add(Code.NOT_ALLOWED
                        .because((streams.isEmpty() ? "The template" : String.join(" and ", streams)) + " needs "
                                + source.name() + ", which would read "
                                + (((Source) source).query().isPresent() ? "a real database." : "real files."))
                        .withHelp("Give it records with .source(" + Text.quote(source.shortName())
                                + ", TYPE, rows), or add .allow("
                                + Text.quote(source.shortName()) + ") to let it read."
                                + (streams.isEmpty()
                                        ? " In place of .run(folder), .in(folder) runs only what is asserted."
                                        : ""))
                        .at(source.at())));
        problems.throwIfAny();
    }

    Snapshot snapshot() {
        return edk.snapshot();
    }
}
