package dev.edk.testkit;

import static java.util.Objects.requireNonNull;

import dev.edk.deploy.Edk;
import dev.edk.deploy.Options;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Text;
import dev.edk.dsl.DataType;
import dev.edk.dsl.RowType;
import dev.edk.dsl.Template;
import dev.edk.dsl.TemplateDefinition;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.ImmutableStreamDefinition;
import dev.edk.internal.graph.ReadOptions;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.value.Constant;
import dev.edk.internal.value.ValueJson;
import dev.edk.internal.value.Values;
import dev.edk.type.Kind;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs a template on the embedded engine with some of its sources replaced. Sinks do not run. Each call gives a new tester. */
public final class TemplateTester {
    private final TemplateDefinition definition;
    private final Map<String, String> variables;
    private final Map<String, Replacement> sources;

    /** The value that a source gets, given the stream's type. */
    private interface Replacement {
        @Nullable
        Object of(StreamType type);
    }

    private TemplateTester(
            TemplateDefinition definition, Map<String, String> variables, Map<String, Replacement> sources) {
        this.definition = definition;
        this.variables = variables;
        this.sources = sources;
    }

    public static TemplateTester of(TemplateDefinition definition) {
        return new TemplateTester(definition, Map.of(), Map.of());
    }

    private static <V> Map<String, V> with(Map<String, V> map, String name, V value) {
        Map<String, V> more = new HashMap<>(map);
        more.put(name, value);
        return more;
    }

    public TemplateTester variable(String name, String value) {
        return new TemplateTester(definition, with(variables, name, value), sources);
    }

    /** Replaces the rows of a file, folder, external, JDBC or value source, named as in its {@code SourceBuilder}. */
    public <T> TemplateTester source(String name, RowType<?, T> type, List<T> rows) {
        return replace(name, stream -> {
            check(name, stream.value(), type.type());
            boolean textKeys =
                    stream.key().filter(key -> key.kind() == Kind.STRING).isPresent();
            if (stream.key()
                    .filter(key -> textKeys || key.kind() == Kind.INTEGER)
                    .isEmpty()) {
                throw Code.TYPE_MISMATCH
                        .because("Source " + Text.quote(name) + " is " + stream + ".")
                        .withHelp("Replace it with value(...).")
                        .error();
            }
            return IntStream.range(0, rows.size())
                    .mapToObj(i -> Values.tuple(
                            textKeys ? String.format(Locale.ROOT, "%09d", i) : (Object) (long) i,
                            type.encode(rows.get(i))))
                    .toList();
        });
    }

    /** Replaces the value of a value or writeable source. Rows under keys are a {@code Types.dict(key, row)}. */
    public <T> TemplateTester value(String name, DataType<?, T> type, @Nullable T value) {
        return replace(name, stream -> {
            check(name, stream.whole(), type.type());
            return type.encode(value);
        });
    }

    private static void check(String name, Type declared, Type given) {
        if (declared.tryUnion(given).isEmpty()) {
            throw Code.TYPE_MISMATCH
                    .because("Source " + Text.quote(name) + " holds " + declared + ", but was given " + given + ".")
                    .error();
        }
    }

    private TemplateTester replace(String name, Replacement replacement) {
        return new TemplateTester(definition, variables, with(sources, name, replacement));
    }

    /** Deploys into an empty folder, such as a {@code @TempDir}. The paths of sources that stay start at the working directory. */
    public Results run(Path folder) {
        Graph graph = Template.define(definition, variables).graph();
        List<String> names = graph.streams().stream()
                .filter(TemplateTester::replaceable)
                .map(StreamDefinition::shortName)
                .toList();
        sources.keySet().stream()
                .filter(name -> !names.contains(name))
                .findFirst()
                .ifPresent(name -> {
                    throw Code.UNKNOWN_STREAM
                            .because("The template has no source " + Text.quote(name) + ".")
                            .withHelp("It has " + Text.quoteAll(names) + ".")
                            .suggesting(name, names)
                            .error();
                });
        Path own = folder.toAbsolutePath().resolve(UUID.randomUUID().toString());
        List<StreamDefinition> streams = graph.streams().stream()
                .map(stream -> replaceable(stream) && sources.containsKey(stream.shortName())
                        ? replaced(stream, graph.type(stream.name()), own)
                        : stream)
                .toList();
        Edk edk = Edk.open(own.resolve("workspace"));
        return new Results(
                edk,
                edk.deploy(
                        new Graph(streams, List.of()),
                        Path.of(""),
                        Options.defaults().withCreate(true)));
    }

    /** A calendar is computed, and reads nothing to replace. */
    private static boolean replaceable(StreamDefinition stream) {
        return stream.reads().isEmpty() && !(stream instanceof StreamDefinition.Pipeline);
    }

    private StreamDefinition replaced(StreamDefinition stream, StreamType type, Path folder) {
        Replacement replacement = requireNonNull(sources.get(stream.shortName()));
        if (stream instanceof StreamDefinition.Writeable writeable) {
            return ImmutableStreamDefinition.Writeable.copyOf(writeable)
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
        Optional<StreamDefinition.FileSource> old = Optional.of(stream)
                .filter(StreamDefinition.FileSource.class::isInstance)
                .map(StreamDefinition.FileSource.class::cast);
        boolean several = stream instanceof StreamDefinition.External
                || old.flatMap(StreamDefinition.FileSource::glob).isPresent();
        return ImmutableStreamDefinition.FileSource.of(
                stream.name(),
                stream.at(),
                type.value(),
                String.valueOf(several ? file.getParent() : file),
                Optional.of("*").filter(glob -> several),
                ReadOptions.defaults()
                        .withRejectedShare(
                                old.flatMap(source -> source.options().rejectedShare())),
                old.flatMap(StreamDefinition.FileSource::key));
    }
}
