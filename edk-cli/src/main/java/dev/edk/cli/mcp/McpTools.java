package dev.edk.cli.mcp;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.util.RawValue;
import dev.edk.cli.command.ErrorCommands;
import dev.edk.cli.command.LeafCommand;
import dev.edk.cli.render.Outcome;
import dev.edk.cli.render.StreamView;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.dsl.TriFunction;
import dev.edk.engine.Profile;
import dev.edk.format.Printer;
import dev.edk.internal.describe.KnownOperators;
import dev.edk.internal.duckdb.Cursor;
import dev.edk.internal.export.StreamRows;
import dev.edk.internal.query.StoredResult;
import dev.edk.internal.read.CommitReader;
import dev.edk.internal.text.Text;
import dev.edk.internal.workspace.record.StoredStream;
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

/** The tools of {@code edk mcp}, apart from the protocol. None changes the workspace or runs the author's code. */
final class McpTools {
    private static final int DEFAULT_ROWS = 20;
    private static final int MOST_ROWS = 1000;
    private static final int MOST_CHARACTERS = 200_000;
    private static final Parameter STREAM =
            new Parameter("stream", "string", true, "The stream's full name, as in \"Pipeline.Totals\".");

    private static final Parameter LIMIT =
            new Parameter("limit", "integer", false, "From 1 to " + MOST_ROWS + "; " + DEFAULT_ROWS + " by default.");
    private static final Parameter SQL = new Parameter(
            "sql",
            "string",
            true,
            "One DuckDB SELECT. Its tables are the streams, as in Pipeline.Totals or just Totals.");
    private static final Parameter FILE = new Parameter(
            "file", "string", true, "A relative path that ends in .parquet, .csv, .jsonl, .json or .xlsx.");
    private static final Parameter OVERWRITE =
            new Parameter("overwrite", "boolean", false, "Whether to replace a file that exists.");

    record Parameter(String name, String type, boolean required, String description) {
        Parameter optional() {
            return new Parameter(name, type, false, description);
        }

        boolean accepts(Object value) {
            return switch (type) {
                case "string" -> value instanceof String;
                case "integer" -> value instanceof Integer;
                default -> value instanceof Boolean;
            };
        }
    }

    record Reply(Object data, List<Diagnostic> warnings) {
        Reply(Object data) {
            this(data, List.of());
        }
    }

    record Tool(
            String name, String description, List<Parameter> parameters, Function<Map<String, Object>, Reply> body) {
        Map<String, Object> schema() {
            var required = parameters.stream()
                    .filter(Parameter::required)
                    .map(Parameter::name)
                    .toList();
            var properties = parameters.stream()
                    .collect(Collectors.toMap(
                            Parameter::name, each -> Map.of("type", each.type(), "description", each.description())));
            return Map.of(
                    "type", "object", "additionalProperties", false, "required", required, "properties", properties);
        }

        Reply call(Map<String, Object> arguments) {
            List<String> names = parameters.stream().map(Parameter::name).toList();
            arguments.keySet().forEach(given -> known("argument", given, names));
            for (Parameter parameter : parameters) {
                Object value = arguments.get(parameter.name());
                if (value == null ? parameter.required() : !parameter.accepts(value)) {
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
    private final TimeLimit timeLimit;

    McpTools(Supplier<CommitReader> commits, Optional<Path> folder, Profile profile, TimeLimit timeLimit) {
        this.timeLimit = timeLimit;
        this.commits = commits;
        this.folder = folder;
        this.profile = profile;
        profile.tools()
                .orElse(Set.of())
                .forEach(name ->
                        known("tool", name, all().stream().map(Tool::name).toList()));
    }

    private static EdkException usage(String problem, String help) {
        return Code.INVALID_USAGE.error(problem, help);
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
                        arguments -> list()),
                new Tool(
                        "describe",
                        "Show a stream's type, column descriptions, inputs and the audit figures of its last run.",
                        List.of(STREAM),
                        reading((reader, stream, arguments) ->
                                StreamView.of(reader, stream.name()).details())),
                new Tool(
                        "get",
                        "Read the first rows of a stream, in its own order or else by key. Integers and Decimals are strings.",
                        List.of(STREAM, LIMIT),
                        reading(McpTools::get)),
                new Tool(
                        "query",
                        "Filter, join or summarise streams with SQL, and read the first rows of the result. Integers and Decimals are strings.",
                        List.of(SQL, LIMIT),
                        this::query),
                new Tool(
                        "explain",
                        "Show a stream's steps, their inferred types and their SQL.",
                        List.of(STREAM),
                        reading((reader, stream, arguments) -> reader.explain(stream.name()))),
                new Tool(
                        "manifest",
                        "List the operators, with their parameters, result type, an example, when to use each, its cost and its audit figures.",
                        List.of(new Parameter("operator", "string", false, "Only this one.")),
                        arguments -> new Reply(manifest(arguments))),
                new Tool(
                        "error_lookup",
                        "Explain an error code and its fix.",
                        List.of(new Parameter("code", "string", true, "As in FAN_OUT.")),
                        arguments -> new Reply(ErrorCommands.data(ErrorCommands.named(text(arguments, "code"))))),
                new Tool(
                        "materialize",
                        profile.knowsTool("query")
                                ? "Write a stream, or all rows of a query, to a file in the output folder."
                                : "Write a stream to a file in the output folder.",
                        profile.knowsTool("query")
                                ? List.of(STREAM.optional(), SQL.optional(), FILE, OVERWRITE)
                                : List.of(STREAM, FILE, OVERWRITE),
                        this::materialize));
    }

    private Reply list() {
        try (CommitReader reader = commits.get()) {
            return new Reply(reader.streams().stream().map(StreamView::summary).toList());
        }
    }

    private static String text(Map<String, Object> arguments, String name) {
        return (String) requireNonNull(arguments.get(name));
    }

    private Function<Map<String, Object>, Reply> reading(
            TriFunction<CommitReader, StoredStream, Map<String, Object>, Object> body) {
        return arguments -> {
            try (CommitReader reader = commits.get()) {
                StoredStream stream = reader.stream(text(arguments, "stream"));
                return new Reply(body.apply(reader, stream, arguments), reader.staleness(List.of(stream.name())));
            }
        };
    }

    private Object manifest(Map<String, Object> arguments) {
        KnownOperators known = new KnownOperators(profile);
        return arguments.get("operator") instanceof String name ? List.of(known.named(name)) : known.manifest();
    }

    private static int limit(Map<String, Object> arguments) {
        int limit = arguments.get("limit") instanceof Integer given ? given : DEFAULT_ROWS;
        if (limit < 1 || limit > MOST_ROWS) {
            throw usage("The limit must be from 1 to " + MOST_ROWS + ".", "Materialize the rows to get more.");
        }
        return limit;
    }

    /** As many of a cursor's pieces of JSON as an answer has room for. */
    private static List<Object> fitting(Cursor cursor) {
        List<Object> rows = new ArrayList<>();
        try (cursor) {
            for (long size = 0;
                    cursor.next() && size + cursor.text(0).length() <= MOST_CHARACTERS;
                    size += cursor.text(0).length()) {
                rows.add(new RawValue(cursor.text(0)));
            }
        }
        return rows;
    }

    private static Object get(CommitReader reader, StoredStream stream, Map<String, Object> arguments) {
        OptionalLong limit = OptionalLong.of(limit(arguments));
        try (CommitReader.Session session = reader.session()) {
            List<Object> rows =
                    fitting(session.rows(stream.name()).limited(limit).entries());
            long total = session.count(stream.name());
            return Outcome.object("rows", rows, "totalRows", total, "truncated", rows.size() < total);
        }
    }

    private Reply query(Map<String, Object> arguments) {
        int limit = limit(arguments);
        try (CommitReader reader = commits.get();
                StoredResult answer = timeLimit.run(reader, text(arguments, "sql"), OptionalLong.of(limit + 1L))) {
            StreamRows result = answer.open();
            try {
                List<Object> rows =
                        fitting(result.limited(OptionalLong.of(limit)).objects());
                var columns = answer.columns().stream()
                        .map(column -> Outcome.object(
                                "name", column.name(), "type", column.type().toString()))
                        .toList();
                boolean truncated = rows.size() < answer.rows();
                return new Reply(
                        Outcome.object("columns", columns, "rows", rows, "truncated", truncated), answer.warnings());
            } finally {
                result.engine().close();
            }
        }
    }

    private Reply materialize(Map<String, Object> arguments) {
        if ((arguments.get("stream") == null) == (arguments.get("sql") == null)) {
            throw usage(
                    "There must be one thing to write.",
                    "Give a \"stream\"" + (profile.knowsTool("query") ? " or \"sql\", and not both." : "."));
        }
        Path file = new OutputFolder(folder.orElseThrow()).file(text(arguments, "file"));
        boolean overwrite = Boolean.TRUE.equals(arguments.get("overwrite"));
        LeafCommand.refuseExisting(file, overwrite);
        try (CommitReader reader = commits.get()) {
            if (arguments.get("sql") instanceof String sql) {
                try (StoredResult answer = timeLimit.run(reader, sql, OptionalLong.empty())) {
                    return written(
                            file,
                            answer.materialize(file, Printer.CSV, LeafCommand.replacing(overwrite)),
                            answer.warnings());
                }
            }
            List<String> stream =
                    List.of(reader.stream(text(arguments, "stream")).name());
            return written(
                    file,
                    reader.materialize(stream, file, List.of(), Printer.CSV, LeafCommand.replacing(overwrite)),
                    reader.staleness(stream));
        }
    }

    private static Reply written(Path file, Printer.Printed printed, List<Diagnostic> warnings) {
        return new Reply(Outcome.object("file", file.toString(), "rows", printed.rows()), warnings);
    }
}
