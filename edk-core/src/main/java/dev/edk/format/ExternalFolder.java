package dev.edk.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.diagnostic.Text;
import dev.edk.duckdb.DuckDb;
import dev.edk.engine.Engine;
import dev.edk.engine.Table;
import dev.edk.graph.StreamDefinition;
import dev.edk.sql.Idiom;
import dev.edk.sql.Layout;
import dev.edk.sql.Quoting;
import dev.edk.sql.Sql;
import dev.edk.type.BadValue;
import dev.edk.type.Field;
import dev.edk.type.Headers;
import dev.edk.type.Kind;
import dev.edk.type.ScalarText;
import dev.edk.type.Sha256;
import dev.edk.type.Type;
import dev.edk.type.Values;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A folder of Parquet files that engines read where it lies. Only the listing and the files' footers are read here. */
public final class ExternalFolder {
    private static final String NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__";

    /** One character, escaped as the bytes of UTF-8. */
    private static final Pattern ESCAPE = Pattern.compile("(?i)%[0-9a-f]{2}(%[89ab][0-9a-f])*");

    private final StreamDefinition.External source;
    private final Path folder;
    private final Map<String, Path> files;

    public ExternalFolder(StreamDefinition.External source, Path base) {
        this.source = source;
        folder = base.resolve(source.folder()).toAbsolutePath().normalize();
        files = Listing.of(folder, StreamDefinition.External.GLOB, source.folder());
        // Writers keep unfinished work under names such as _temporary.
        files.keySet().removeIf(name -> name.matches("(?s)(.*/)?_[^/=]*(/.*)?"));
        if (files.isEmpty()) {
            throw Code.FILE_NOT_FOUND
                    .because("There is no finished Parquet file in " + folder + ".")
                    .at(place(""))
                    .error();
        }
    }

    private Location place(String name) {
        return new Location(Path.of(source.folder(), name).toString(), 0);
    }

    /** A hash of the files' names, sizes and times. */
    public String listing() {
        List<String> lines = new ArrayList<>();
        try {
            for (Map.Entry<String, Path> file : files.entrySet()) {
                lines.add(file.getKey() + " " + Files.size(file.getValue()) + " "
                        + Files.getLastModifiedTime(file.getValue()));
            }
        } catch (IOException e) {
            throw EdkException.io("list " + folder, e);
        }
        return Sha256.of(lines);
    }

    private static Map<String, String> partitions(String name) {
        Map<String, String> values = new LinkedHashMap<>();
        Matcher level = Pattern.compile("([^/=]+)=([^/]*)/").matcher(name);
        while (level.find()) {
            values.putIfAbsent(level.group(1), level.group(2));
        }
        return values;
    }

    private String first() {
        return files.keySet().iterator().next();
    }

    /** The name of each declared column among the first file's partitions and columns. */
    private List<String> names(DuckDb local) {
        List<String> found = Stream.concat(
                        partitions(first()).keySet().stream(),
                        ParquetReading.columns(
                                local,
                                DuckDb.parquet(List.of(requireNonNull(files.get(first())))),
                                place(first()).file())
                                .keySet()
                                .stream())
                .distinct()
                .toList();
        try {
            return Arrays.stream(Headers.locate(
                            source.row().names().stream()
                                    .map(name -> source.headers().getOrDefault(name, name))
                                    .toList(),
                            found))
                    .mapToObj(found::get)
                    .toList();
        } catch (EdkException e) {
            throw e.at(place(first()));
        }
    }

    /** Checks every file against the declared types, and counts the rows. */
    public long check(DuckDb local) {
        List<String> names = names(local);
        Set<String> partitioned = partitions(first()).keySet();
        Sql sql = new Sql(local.dialect());
        long rows = 0;
        for (Map.Entry<String, Path> file : files.entrySet()) {
            Map<String, String> columns = ParquetReading.columns(
                    local,
                    DuckDb.parquet(List.of(file.getValue())),
                    place(file.getKey()).file());

            try {
                columns.keySet().stream()
                        .filter(name -> !Layout.columnName(name).equals(name))
                        .findFirst()
                        .ifPresent(name -> {
                            throw Code.BAD_FILE
                                    .because("A file that is read in place cannot have a column " + Text.quote(name)
                                            + ".")
                                    .withHelp("Read it with `files`.")
                                    .error();
                        });
                for (int i = 0; i < names.size(); i++) {
                    Type type = source.row().fields().get(i).type();
                    if (partitioned.contains(names.get(i))) {
                        checkPartition(
                                names.get(i), type, partitions(file.getKey()).get(names.get(i)));
                    } else {
                        checkColumn(local, file.getValue(), names.get(i), type, columns);
                    }
                }
                rows += Long.parseLong(requireNonNull(local.query("SELECT " + sql.cast("count(*)", Type.STRING)
                                + " FROM " + DuckDb.parquet(List.of(file.getValue())))
                        .get(0)
                        .get(0)));
            } catch (EdkException e) {
                throw e.at(place(file.getKey()));
            }
        }
        return rows;
    }

    private static void checkPartition(String name, Type type, @Nullable String value) {
        try {
            if (value == null) {
                throw new BadValue("", "is missing from this file's path");
            }
            if (value.equals(NULL_PARTITION)) {
                Values.canonical(type, null);
                return;
            }
            String text = URLDecoder.decode(value.replace("+", "%2B"), UTF_8);
            if (type.kind() == Kind.INTEGER && !NumberSpelling.plain(text)) {
                throw ScalarText.notA(type, text);
            }
            ScalarText.parse(type, text, ZoneOffset.UTC);
        } catch (BadValue e) {
            throw e.in(name).as(Code.BAD_VALUE).error();
        } catch (IllegalArgumentException e) {
            throw new BadValue(String.valueOf(value), "has a % that escapes nothing")
                    .in(name)
                    .as(Code.BAD_VALUE)
                    .error();
        }
    }

    private static void checkColumn(DuckDb local, Path file, String name, Type type, Map<String, String> columns) {
        String actual = columns.get(name);
        if (actual == null) {
            throw Headers.missing(List.of(name), columns.keySet()).error();
        }
        Sql sql = new Sql(local.dialect());
        boolean nested = type.kind().nested()
                && !needsChecking(type)
                && !type.holds(inner -> needsChecking(inner) || !inner.nullable())
                && actual.equals(local.query("SELECT typeof(" + sql.literal(type, null) + ")")
                        .get(0)
                        .get(0));
        // An engine that reads files together would first make integers and floats one type, and round.
        if (!nested && (!ParquetReading.fits(actual, type) || (type.kind() == Kind.FLOAT && actual.contains("INT")))) {
            throw Code.BAD_VALUE
                    .because("Column " + Text.quote(name) + " holds " + actual + ", which cannot be read in place as "
                            + type + ".")
                    .withHelp(
                            "Declare the type that it has; in place, an array or a struct needs nullable parts. Or read the folder with `files`, which checks each value.")
                    .error();
        }
        if (type.nullable()) {
            return;
        }
        String noNulls = Sql.fill(
                "SELECT 1::VARCHAR FROM parquet_metadata($0) WHERE path_in_schema = $1 HAVING count(*) = count(*) FILTER (stats_null_count = 0) AND count(*) > 0",
                Quoting.STANDARD.path(file),
                sql.text(name));
        if (local.query(noNulls).isEmpty()
                && !local.query(Sql.fill(
                                "SELECT '' FROM $0 WHERE $1 IS NULL LIMIT 1",
                                DuckDb.parquet(List.of(file)),
                                sql.name(name)))
                        .isEmpty()) {
            throw Code.BAD_VALUE
                    .because("Column " + Text.quote(name) + " holds nulls, but is not nullable.")
                    .withHelp("Make its component boxed or @Nullable.")
                    .error();
        }
    }

    /** Sets and dicts must be sorted, and variants tagged, which only reading every value would show. */
    private static boolean needsChecking(Type type) {
        return type.kind() == Kind.SET || type.kind() == Kind.DICT || type.kind() == Kind.VARIANT;
    }

    /** Names a view in the layout of a folder source. A filter on a partition's column lets the engine skip files. */
    public void scan(Engine engine, String view, DuckDb local) {
        Sql sql = new Sql(engine.dialect());
        List<String> names = names(local);
        Set<String> partitioned = partitions(first()).keySet();
        String root = folder.toString();
        String relative = "substring(" + Table.PATH + ", " + (root.codePointCount(0, root.length()) + 2) + ")";
        List<Field> stored = new ArrayList<>();
        List<String> select = new ArrayList<>(List.of(Table.POSITION, relative + " AS " + Layout.FILE));
        for (int i = 0; i < names.size(); i++) {
            Field field = source.row().fields().get(i);
            String value = sql.name(names.get(i));
            if (partitioned.contains(names.get(i))) {
                value = sql.tryCast(partitionText(sql, relative, names.get(i)), field.type());
            } else {
                stored.add(new Field(names.get(i), field.type()));
                value = sql.cast(value, field.type());
            }
            select.add(value + " AS " + sql.name(Layout.columnName(field.name())));
        }
        engine.scan(view + "_files", new Table(List.copyOf(files.values()), stored, true));
        engine.define(view, "SELECT " + Sql.list(select) + " FROM " + view + "_files");
    }

    /** It undoes only the escapes that occur, because DuckDB skips no files by an expression that can fail, as a general decoder can. */
    private String partitionText(Sql sql, String path, String name) {
        String text =
                "nullif(" + sql.of(Idiom.PATH_EXTRACT, path, sql.text("(?:^|/)" + Pattern.quote(name) + "=([^/]*)/"), 1)
                        + ", '" + NULL_PARTITION + "')";
        List<String> escapes = files.keySet().stream()
                .flatMap(file ->
                        ESCAPE.matcher(partitions(file).getOrDefault(name, "")).results())
                .map(found -> found.group())
                .distinct()
                .sorted(Comparator.comparing("%25"::equals))
                .toList();
        for (String escape : escapes) {
            text = Sql.fill("replace($0, $1, $2)", text, sql.text(escape), sql.text(URLDecoder.decode(escape, UTF_8)));
        }
        return text;
    }
}
