package dev.edk.cli.mcp;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.util.RawValue;
import dev.edk.cli.command.ErrorCommands;
import dev.edk.cli.command.Leaf;
import dev.edk.cli.render.Outcome;
import dev.edk.cli.render.StreamView;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Text;
import dev.edk.dsl.TriFunction;
import dev.edk.engine.Profile;
import dev.edk.format.Printer;
import dev.edk.internal.deploy.describe.KnownOperators;
import dev.edk.internal.deploy.read.CommitReader;
import dev.edk.internal.duckdb.Cursor;
import dev.edk.internal.workspace.record.StoredStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tools of {@code edk mcp}, apart from the protocol. None changes the workspace or runs the author's code. */
final class McpTools {
    private static final int DEFAULT_ROWS = 20;
    private static final int MOST_ROWS = 1000;
    private static final int MOST_CHARACTERS = 200_000;
    private static final Parameter STREAM =
            new Parameter("stream", "string", true, "The stream's full name, as in \"Pipeline.Totals\".");

    record Parameter(String name, String type, boolean required, String description) {}

    record Tool(
            String name, String description, List<Parameter> parameters, Function<Map<String, Object>, Object> body) {
        Map<String, Object> schema() {
            return Map.of(
                    "type",
                    "object",
                    "additionalProperties",
                    false,
                    "required",
                    parameters.stream()
                            .filter(Parameter::required)
                            .map(Parameter::name)
                            .toList(),
                    "properties",
                    parameters.stream()
                            .collect(Collectors.toMap(
                                    Parameter::name,
                                    each -> Map.of("type", each.type(), "description", each.description()))));
        }

        Object call(Map<String, Object> arguments) {
            List<String> names = parameters.stream().map(Parameter::name).toList();
            arguments.keySet().forEach(given -> known("argument", given, names));
            for (Parameter parameter : parameters) {
                Object value = arguments.get(parameter.name());
                if (value == null
                        ? parameter.required()
                        : !(parameter.type().equals("string")
                                ? value instanceof String
                                : parameter.type().equals("integer")
                                        ? value instanceof Integer
                                        : value instanceof Boolean)) {
                    throw usage(
                            "The argument " + Text.quote(parameter.name()) + " must be given as a JSON "
                                    + parameter.type() + ".",
                            parameter.description());
                }
            }
            return body.apply(arguments);
        }
    }

    private final Supplier<CommitReader> commits;
    private final Optional<Path> folder;
    private final Profile profile;

    McpTools(Supplier<CommitReader> commits, Optional<Path> folder, Profile profile) {
        this.commits = commits;
        this.folder = folder;
        this.profile = profile;
        profile.tools()
                .orElse(Set.of())
                .forEach(name ->
                        known("tool", name, all().stream().map(Tool::name).toList()));
    }

    private static EdkException usage(String problem, String help) {
        return Code.INVALID_USAGE.because(problem).withHelp(help).error();
    }

    private static void known(String what, String name, List<String> names) {
        if (!names.contains(name)) {
            throw Code.INVALID_USAGE
                    .because("There is no " + what + " " + Text.quote(name) + ".")
                    .withHelp("Known are " + Text.quoteAll(names) + ".")
                    .suggesting(name, names)
                    .error();
        }
    }

    List<Tool> offered() {
        return all().stream()
                .filter(tool -> profile.knowsTool(tool.name())
                        && (folder.isPresent() || !tool.name().equals("materialize")))
                .toList();
    }

    private List<Tool> all() {
        return List.of(
                new Tool(
                        "list",
                        "List the workspace's streams, with their types and row counts.",
                        List.of(),
                        arguments -> {
                            try (CommitReader reader = commits.get()) {
                                return reader.commit().streams().stream()
                                        .map(StreamView::summary)
                                        .toList();
                            }
                        }),
                new Tool(
                        "describe",
                        "Show a stream's type, column descriptions, inputs and the audit figures of its last run.",
                        List.of(STREAM),
                        reading((reader, stream, arguments) ->
                                StreamView.of(reader, stream.name()).details())),
                new Tool(
                        "get",
                        "Read the first rows of a stream, in its own order or else by key. Integers and Decimals are strings.",
                        List.of(
                                STREAM,
                                new Parameter(
                                        "limit",
                                        "integer",
                                        false,
                                        "From 1 to " + MOST_ROWS + "; " + DEFAULT_ROWS + " by default.")),
                        reading(McpTools::get)),
                new Tool(
                        "explain",
                        "Show a stream's steps, their inferred types and their SQL.",
                        List.of(STREAM),
                        reading((reader, stream, arguments) -> reader.explain(stream.name()))),
                new Tool(
                        "manifest",
                        "List the operators, with their parameters, result type, an example, when to use each, its cost and its audit figures.",
                        List.of(new Parameter("operator", "string", false, "Only this one.")),
                        this::manifest),
                new Tool(
                        "error_lookup",
                        "Explain an error code and its fix.",
                        List.of(new Parameter("code", "string", true, "As in FAN_OUT.")),
                        arguments -> ErrorCommands.data(ErrorCommands.named(text(arguments, "code")))),
                new Tool(
                        "materialize",
                        "Write a stream to a file in the output folder.",
                        List.of(
                                STREAM,
                                new Parameter(
                                        "file",
                                        "string",
                                        true,
                                        "A relative path that ends in .parquet, .csv, .jsonl, .json or .xlsx."),
                                new Parameter("overwrite", "boolean", false, "Whether to replace a file that exists.")),
                        reading(this::materialize)));
    }

    private static String text(Map<String, Object> arguments, String name) {
        return (String) requireNonNull(arguments.get(name));
    }

    private Function<Map<String, Object>, Object> reading(
            TriFunction<CommitReader, StoredStream, Map<String, Object>, Object> body) {
        return arguments -> {
            try (CommitReader reader = commits.get()) {
                return body.apply(reader, reader.commit().stream(text(arguments, "stream")), arguments);
            }
        };
    }

    private Object manifest(Map<String, Object> arguments) {
        KnownOperators known = new KnownOperators(profile);
        return arguments.get("operator") instanceof String name ? List.of(known.named(name)) : known.manifest();
    }

    private static Object get(CommitReader reader, StoredStream stream, Map<String, Object> arguments) {
        int limit = arguments.get("limit") instanceof Integer given ? given : DEFAULT_ROWS;
        if (limit < 1 || limit > MOST_ROWS) {
            throw usage("The limit must be from 1 to " + MOST_ROWS + ".", "Materialize the stream to get more.");
        }
        List<Object> rows = new ArrayList<>();
        try (CommitReader.Session session = reader.session()) {
            try (Cursor cursor =
                    session.rows(stream.name()).limited(OptionalLong.of(limit)).entries()) {
                for (long size = 0;
                        cursor.next() && size + cursor.text(0).length() <= MOST_CHARACTERS;
                        size += cursor.text(0).length()) {
                    rows.add(new RawValue(cursor.text(0)));
                }
            }
            long total = session.count(stream.name());
            return Outcome.object("rows", rows, "totalRows", total, "truncated", rows.size() < total);
        }
    }

    private Object materialize(CommitReader reader, StoredStream stream, Map<String, Object> arguments) {
        try {
            Path root = Files.createDirectories(folder.orElseThrow()).toRealPath();
            Path file = root.resolve(text(arguments, "file")).normalize();
            // A link within the folder may lead out of it.
            if (!file.startsWith(root)
                    || file.equals(root)
                    || !Stream.iterate(file.getParent(), Path::getParent)
                            .filter(each -> Files.exists(each, LinkOption.NOFOLLOW_LINKS))
                            .findFirst()
                            .orElseThrow()
                            .toRealPath()
                            .startsWith(root)) {
                throw usage(
                        Text.quote(text(arguments, "file")) + " is not within the output folder.",
                        "Give a relative path.");
            }
            Leaf.refuseExisting(file, Boolean.TRUE.equals(arguments.get("overwrite")));
            return Outcome.object(
                    "file",
                    file.toString(),
                    "rows",
                    reader.materialize(List.of(stream.name()), file, List.of(), Printer.CSV)
                            .rows());
        } catch (IOException e) {
            throw EdkException.io("write to the output folder", e);
        } catch (InvalidPathException e) {
            throw usage("That is not a path.", "Give a relative path.");
        }
    }
}
