package dev.edk.testkit;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.dsl.DataType;
import dev.edk.dsl.RowType;
import dev.edk.dsl.Template;
import dev.edk.dsl.TemplateDefinition;
import dev.edk.internal.facade.Templates;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.ImmutablePipeline;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.StreamNames;
import dev.edk.internal.source.Source;
import dev.edk.internal.source.file.CopiedFiles;
import dev.edk.internal.source.file.ImmutableCopiedFiles;
import dev.edk.internal.source.writeable.ImmutableWriteableSource;
import dev.edk.internal.source.writeable.WriteableSource;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Constant;
import dev.edk.internal.value.ValueJson;
import dev.edk.internal.value.Values;
import dev.edk.type.Kind;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a template on the embedded engine with some of its sources or pipelines replaced. Sinks do not run, and a real file or database is read only if {@link #allow} names it. Each call gives a new tester. */
public final class TemplateTester {
    private final TemplateDefinition definition;
    private final Map<String, String> variables;
    private final Map<String, Replacement> replacements;
    private final Set<String> allowed;
    private final Optional<Instant> now;

    /** The value that a stream gets, given the stream's type. */
    private interface Replacement {
        @Nullable
        Object of(StreamType type);
    }

    private TemplateTester(
            TemplateDefinition definition,
            Map<String, String> variables,
            Map<String, Replacement> replacements,
            Set<String> allowed,
            Optional<Instant> now) {
        this.definition = definition;
        this.now = now;
        this.variables = variables;
        this.replacements = replacements;
        this.allowed = allowed;
    }

    public static TemplateTester of(TemplateDefinition definition) {
        return new TemplateTester(definition, Map.of(), Map.of(), Set.of(), Optional.empty());
    }

    /** The time for {@code Now()}, {@code Today()}, {@code expectFresh} and versions, in place of the clock's. */
    public TemplateTester now(Instant time) {
        return new TemplateTester(definition, variables, replacements, allowed, Optional.of(time));
    }

    private static <V> Map<String, V> with(Map<String, V> map, String name, V value) {
        Map<String, V> more = new HashMap<>(map);
        more.put(name, value);
        return more;
    }

    public TemplateTester variable(String name, String value) {
        return new TemplateTester(definition, with(variables, name, value), replacements, allowed, now);
    }

    /** Replaces the rows of a file, folder, external, JDBC or value source, named as in its {@code SourceBuilder}. */
    public <T> TemplateTester source(String name, RowType<?, T> type, List<T> rows) {
        return replace(name, stream -> {
            check(name, stream.value(), type.type());
            if (!stream.keyCopies().isEmpty()) {
                return new StandIn(name, stream, type.type())
                        .entries(rows.stream()
                                .<@Nullable Object>map(type::encode)
                                .toList());
            }
            boolean textKeys =
                    stream.key().filter(key -> key.kind() == Kind.STRING).isPresent();
            if (stream.key()
                    .filter(key -> textKeys || key.kind() == Kind.INTEGER)
                    .isEmpty()) {
                throw Code.TYPE_MISMATCH.error(
                        "Source " + Text.quote(name) + " is " + stream + ".", "Replace it with value(...).");
            }
            return IntStream.range(0, rows.size())
                    .mapToObj(i -> Values.tuple(
                            textKeys ? String.format(Locale.ROOT, "%09d", i) : (Object) (long) i,
                            type.encode(rows.get(i))))
                    .toList();
        });
    }

    /**
     * Stands records in for a pipeline, whose steps and inputs then do not run. They have its columns, and those of its key where that
     * shows, as in {@link Results#rows}. A column that may be null can be left out.
     */
    public <T> TemplateTester pipeline(String name, RowType<?, T> type, List<T> rows) {
        return replace(
                name,
                stream -> new StandIn(name, stream, type.type())
                        .entries(rows.stream()
                                .<@Nullable Object>map(type::encode)
                                .toList()));
    }

    /** Replaces the value of a value or writeable source, or of a pipeline. Rows under keys are a {@code Types.dict(key, row)}. */
    public <T> TemplateTester value(String name, DataType<?, T> type, @Nullable T value) {
        return replace(name, stream -> {
            check(name, stream.whole(), type.type());
            return type.encode(value);
        });
    }

    private static void check(String name, Type declared, Type given) {
        if (declared.tryUnion(given).isEmpty()) {
            throw Code.TYPE_MISMATCH.error(Text.quote(name) + " holds " + declared + ", but was given " + given + ".");
        }
    }

    private TemplateTester replace(String name, Replacement replacement) {
        return new TemplateTester(definition, variables, with(replacements, name, replacement), allowed, now);
    }

    /** Lets these sources read their real files or database. Their paths start at the working directory. */
    public TemplateTester allow(String... sources) {
        return new TemplateTester(
                definition,
                variables,
                replacements,
                Stream.concat(allowed.stream(), Stream.of(sources)).collect(Collectors.toSet()),
                now);
    }

    /** Works in a folder such as a {@code @TempDir}, and runs nothing yet: each assertion runs only what its stream needs. */
    public Results in(Path folder) {
        return new Results(workspace(folder));
    }

    /** As {@link #in}, but runs the whole template now, and so throws if any check fails. */
    public Results run(Path folder) {
        TestWorkspace workspace = workspace(folder);
        workspace.run(List.of());
        return new Results(workspace);
    }

    private TestWorkspace workspace(Path folder) {
        Graph graph = Templates.graph(Template.define(definition, variables));
        List<StreamDefinition> named =
                graph.streams().stream().filter(TemplateTester::isAuthors).toList();
        require(replacements.keySet(), named, "source or pipeline");
        require(allowed, named.stream().filter(Source.class::isInstance).toList(), "source");
        Path own = folder.toAbsolutePath().resolve(UUID.randomUUID().toString());
        List<StreamDefinition> streams = new ArrayList<>();
        Set<String> forbidden = new HashSet<>();
        for (StreamDefinition stream : graph.streams()) {
            boolean source = stream instanceof Source && isAuthors(stream);
            if (!isAuthors(stream) || !replacements.containsKey(stream.shortName())) {
                streams.add(stream);
                if (source && !(stream instanceof WriteableSource) && !allowed.contains(stream.shortName())) {
                    forbidden.add(stream.name());
                }
            } else if (source) {
                streams.add(replaced(stream, graph.type(stream.name()), own));
            } else {
                streams.addAll(standIn(stream, graph.type(stream.name()).withOrder(List.of())));
            }
        }
        return new TestWorkspace(
                new Graph(streams, List.of()), forbidden, own.resolve("workspace"), now.orElseGet(Instant::now));
    }

    /** Whether the author has named it, and so can replace it. */
    private static boolean isAuthors(StreamDefinition stream) {
        return !StreamNames.bare(stream.name()).equals(stream.name());
    }

    private static void require(Set<String> given, List<StreamDefinition> streams, String kind) {
        List<String> names = streams.stream().map(StreamDefinition::shortName).toList();
        given.stream().filter(name -> !names.contains(name)).findFirst().ifPresent(name -> {
            throw Code.UNKNOWN_STREAM
                    .because("The template has no " + kind + " " + Text.quote(name) + ".")
                    .withHelp("It has " + Text.quoteAll(names) + ".")
                    .suggesting(name, names)
                    .error();
        });
    }

    /** A pipeline keeps its name, and passes on a value that holds its rows. */
    private List<StreamDefinition> standIn(StreamDefinition pipeline, StreamType type) {
        Object value = requireNonNull(replacements.get(pipeline.shortName())).of(type);
        String holder = StreamDefinition.WRITEABLE + "stand-in for " + pipeline.shortName();
        try {
            return List.of(
                    ImmutableWriteableSource.of(
                            holder, pipeline.at(), type, Optional.of(new Constant(type.whole(), value))),
                    ImmutablePipeline.of(pipeline.name(), pipeline.at(), holder, List.of()));
        } catch (EdkException e) {
            throw e.map(each -> each.inStream(pipeline.name()));
        }
    }

    private StreamDefinition replaced(StreamDefinition stream, StreamType type, Path folder) {
        Replacement replacement = requireNonNull(replacements.get(stream.shortName()));
        if (stream instanceof WriteableSource writeable) {
            return ImmutableWriteableSource.copyOf(writeable)
                    .withInitial(new Constant(type.whole(), replacement.of(type)));
        }
        StreamType rows = StreamType.collection(Type.INTEGER, Optional.empty(), type.value());
        Path file = folder.resolve(UUID.randomUUID().toString()).resolve("rows.jsonl");
        try {
            Files.createDirectories(file.getParent());
            Files.writeString(
                    file,
                    Values.parts(new Constant(rows.whole(), replacement.of(rows)).value()).stream()
                            .map(entry -> ValueJson.text(
                                    type.value(), Values.parts(entry).get(1)))
                            .collect(Collectors.joining("\n", "", "\n")));
        } catch (IOException e) {
            throw EdkException.io("write " + file, e);
        }

        Optional<CopiedFiles> old = stream instanceof CopiedFiles files ? Optional.of(files) : Optional.empty();
        boolean several = (old.isEmpty() && type.key().equals(Optional.of(StreamDefinition.FILE_AND_ROW)))
                || old.flatMap(CopiedFiles::glob).isPresent();
        return ImmutableCopiedFiles.of(
                stream.name(),
                stream.at(),
                type.value(),
                String.valueOf(several ? file.getParent() : file),
                Optional.of("*").filter(glob -> several),
                ReadOptions.defaults()
                        .withRejectedShare(
                                old.flatMap(source -> source.options().rejectedShare())),
                ((Source) stream).key());
    }
}
