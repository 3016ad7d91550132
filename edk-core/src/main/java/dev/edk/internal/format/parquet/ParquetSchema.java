package dev.edk.internal.format.parquet;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.duckdb.Cursor;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.engine.QueryFailure;
import dev.edk.internal.format.parquet.ParquetColumn.Shape;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Quoting;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.value.Headers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the footer of a Parquet file says. {@code julian} says that its writer counted old dates in the Julian calendar. */
public record ParquetSchema(List<ParquetColumn> columns, boolean julian) {
    private static final String NODES = """
            SELECT file_name, coalesce(name, ''), coalesce(num_children, 0)::VARCHAR, coalesce(type, ''),
                coalesce(duckdb_type, ''),
              (coalesce(logical_type, '') LIKE '%isAdjustedToUTC=0%')::VARCHAR, field_id::VARCHAR
            FROM parquet_schema($0) ORDER BY column_id""";

    /** Spark before 3.0 always did, and later marks it. So does Hive. */
    private static final String JULIAN = """
            SELECT file_name FROM parquet_kv_metadata($0)
            WHERE key::VARCHAR IN ('org.apache.spark.legacyDateTime', 'org.apache.spark.legacyINT96')
                OR (key::VARCHAR = 'org.apache.spark.version' AND value::VARCHAR SIMILAR TO '[12][.].*')
                OR (key::VARCHAR = 'writer.date.proleptic' AND value::VARCHAR = 'false')""";

    public static ParquetSchema of(DuckDb engine, Path file, String shown) {
        return of(engine, List.of(file), each -> shown).get(0);
    }

    /** The schemas of files, in their order. {@code shown} names a file that is damaged. */
    public static List<ParquetSchema> of(DuckDb engine, List<Path> files, Function<Path, String> shown) {
        try {
            Map<String, Tree> trees = new HashMap<>();
            try (Cursor node = engine.open(Sql.fill(NODES, paths(files)))) {
                while (node.next()) {
                    Tree tree = trees.computeIfAbsent(node.text(0), file -> new Tree());
                    tree.nodes.add(new Node(
                            node.text(1),
                            Integer.parseInt(node.text(2)),
                            node.text(3),
                            node.text(4),
                            Boolean.parseBoolean(node.text(5)),
                            node.get(6) == null
                                    ? OptionalInt.empty()
                                    : OptionalInt.of(Integer.parseInt(node.text(6)))));
                }
            }
            Set<String> julian = engine.query(Sql.fill(JULIAN, paths(files))).stream()
                    .map(row -> requireNonNull(row.get(0)))
                    .collect(Collectors.toSet());
            return files.stream()
                    .map(file -> file.toAbsolutePath().toString())
                    .map(file ->
                            new ParquetSchema(requireNonNull(trees.get(file)).columns(), julian.contains(file)))
                    .toList();
        } catch (EdkException e) {
            if (files.size() == 1) {
                throw damaged(e, shown.apply(files.get(0)));
            }
            files.forEach(file -> of(engine, List.of(file), shown));
            throw e;
        }
    }

    public static String paths(List<Path> files) {
        return "[" + Sql.list(files.stream().map(Quoting.STANDARD::path).toList()) + "]";
    }

    public static EdkException damaged(EdkException e, String shown) {
        if (!QueryFailure.mayBeOfInput(e)) {
            return e;
        }
        String reason = e.diagnostics().get(0).message().lines().findFirst().orElse("");
        return Code.BAD_FILE
                .because("This is not a whole Parquet file: " + reason)
                .at(new Location(shown, 0))
                .error();
    }

    public List<String> names() {
        return columns.stream().map(ParquetColumn::name).toList();
    }

    /** A column that an engine would take for another, since engines ignore case and reserve some names. */
    public Optional<String> ambiguousName() {
        Set<String> seen = new HashSet<>();
        return names().stream()
                .filter(name -> !seen.add(name.toLowerCase(Locale.ROOT))
                        || name.isEmpty()
                        || !Layout.columnName(name).equals(name))
                .findFirst();
    }

    /** The name that each header stands for, among a path's partitions and these columns. A partition hides a column of its name. */
    public List<String> locate(List<String> headers, Collection<String> partitions) {
        List<String> found = Stream.concat(
                        partitions.stream(), names().stream().filter(name -> !partitions.contains(name)))
                .toList();
        return Arrays.stream(Headers.locate(headers, found))
                .mapToObj(found::get)
                .toList();
    }

    /** A file with this schema as a table, whose columns are named by {@link #reference}. */
    public String table(Path file) {
        return "read_parquet(" + Quoting.STANDARD.path(file) + ", hive_partitioning = false) AS t("
                + Sql.list(IntStream.range(0, columns.size())
                        .mapToObj(ParquetSchema::reference)
                        .toList()) + ")";
    }

    /** Columns go by position, because the engine renames those that differ only in case. */
    public static String reference(int column) {
        return "c" + column;
    }

    private record Node(
            String name, int children, String physicalType, String engineType, boolean local, OptionalInt id) {
        /** The engine's type within any lists. */
        String core() {
            return engineType.replaceFirst("(\\[])+$", "");
        }
    }

    /** Parquet lists a schema depth first. Writers wrap a list's element in groups in several ways, which the engine's types see through. */
    private static final class Tree {
        private final List<Node> nodes = new ArrayList<>();
        private int next;
        private int leaves;

        List<ParquetColumn> columns() {
            return children(nodes.get(next++));
        }

        private List<ParquetColumn> children(Node group) {
            List<ParquetColumn> children = new ArrayList<>();
            for (int i = 0; i < group.children(); i++) {
                children.add(column());
            }
            return children;
        }

        private ParquetColumn column() {
            Node outer = nodes.get(next++);
            Node inner = outer;
            while (inner.children() == 1 && nodes.get(next).core().equals(outer.core())) {
                inner = nodes.get(next++);
            }
            String name = outer.name();
            String core = outer.core();
            List<ParquetColumn> parts = children(inner);
            ParquetColumn struct = ParquetColumn.nested(name, Shape.STRUCT, parts);
            ParquetColumn column;
            if (core.startsWith("STRUCT(") || core.startsWith("TUPLE(")) {
                column = struct;
            } else if (core.startsWith("MAP(")) {
                column = ParquetColumn.nested(name, Shape.MAP, List.of(struct));
            } else {
                String physical = inner.physicalType();
                String type = core.equals("DOUBLE") && !physical.equals("DOUBLE") ? ParquetColumn.WIDE_DECIMAL : core;
                int leaf = parts.isEmpty() ? leaves++ : -1;
                column = new ParquetColumn(
                        name, Shape.SCALAR, type, physical, inner.local(), leaf, OptionalInt.empty(), List.of());
            }
            for (int end = core.length(); end < outer.engineType().length(); end += 2) {
                column = ParquetColumn.nested(name, Shape.LIST, List.of(column));
            }
            return column.withId(outer.id());
        }
    }
}
