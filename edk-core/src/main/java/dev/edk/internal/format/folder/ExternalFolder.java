package dev.edk.internal.format.folder;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.diagnostic.Text;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.engine.Engine;
import dev.edk.internal.engine.Table;
import dev.edk.internal.format.Loaded;
import dev.edk.internal.format.Reading;
import dev.edk.internal.format.parquet.ParquetReading;
import dev.edk.internal.format.parquet.ParquetSchema;
import dev.edk.internal.format.parquet.ParquetValue;
import dev.edk.internal.graph.ReadOptions;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.StoredObject;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A folder of Parquet files that engines read where it lies, if they can. What they cannot is left to the reader of any other Parquet file. */
public final class ExternalFolder {
    /** Hive and Spark read nothing under such a name, unless it is a partition's. */
    private static final Pattern PRIVATE = Pattern.compile("(?s)(.*/)?_[^/=]*(/.*)?");

    private static final Pattern PARQUET =
            Pattern.compile("(?is).*\\.(parquet|parq)(\\.(gz|gzip|snappy|zst|zstd|lz4))?");
    private static final Pattern RENAMED = Pattern.compile("(?is).*\\.parquet[^/]+");

    /** What engines name a table's data, in whatever format. Hive leaves empty ones for empty buckets. */
    private static final Pattern DATA = Pattern.compile("(?s)(.*/)?(part-|\\d+_\\d)[^./]*|.*\\.(orc|avro)");

    /** Advice that names an option of a file source, such as .nullMarkers("NA"). */
    private static final Pattern OPTION = Pattern.compile("\\s\\.\\w+\\(");

    private final StreamDefinition.External source;
    private final Address folder;
    private final ListedFiles files;
    private @Nullable List<Group> groups;

    /** A file that the engines cannot read as it lies, and why. The reason completes a sentence about the file. */
    public record Obstacle(String file, String reason) {}

    /** The number of rows, if there is no obstacle. */
    public record Checked(long rows, Optional<Obstacle> obstacle) {}

    /** What files that are read together share. */
    private record Form(ParquetSchema schema, List<String> partitionKeys) {}

    /** Such files, and the name of each declared column among their partitions and columns. */
    private record Group(ParquetSchema schema, List<String> files, List<String> names) {
        boolean partitioned(int field) {
            return Partitions.of(files.get(0)).names().contains(names.get(field));
        }
    }

    public ExternalFolder(StreamDefinition.External source, Path base) {
        this.source = source;
        folder = Address.of(base, source.folder());
        Glob all = new Glob("**");
        String wanted = "is a finished Parquet file";
        files = folder.local()
                .<ListedFiles>map(path -> new ListedFiles.OnDisk(
                        path,
                        Listing.of(
                                path,
                                all,
                                (name, file) -> holdsData(name, () -> start(file)),
                                wanted,
                                source.folder())))
                .orElseGet(() -> new ListedFiles.InStore(
                        ObjectListing.of(folder, all, (name, object) -> holdsData(name, () -> start(object)), wanted)));
        files.names().stream()
                .filter(name -> ("/" + name).contains("//"))
                .findFirst()
                .ifPresent(name -> {
                    throw Code.BAD_FILE
                            .because("The key has two slashes in a row, which no engine reads in place.")
                            .withHelp("Rename the object, or read the folder with `files`.")
                            .at(new Location(shown(name), 0))
                            .error();
                });
    }

    /** {@code start} gives a file's first four bytes, or fewer. */
    private boolean holdsData(String name, Supplier<byte[]> start) {
        if (PRIVATE.matcher(name).matches()) {
            return false;
        }
        if (PARQUET.matcher(name).matches()) {
            return true;
        }
        String mark = new String(start.get(), US_ASCII);
        if (mark.equals("PAR1") && RENAMED.matcher(name).matches()) {
            throw Code.AMBIGUOUS_FILE
                    .because(folder.resolve(name) + " holds Parquet, but is named like a copy that was set aside.")
                    .withHelp("End its name in .parquet to read it, or move it out of the folder.")
                    .error();
        }
        return mark.equals("PAR1") || (!mark.isEmpty() && DATA.matcher(name).matches());
    }

    /** A broken link or a pipe is not empty, so that one with the name of data is reported. */
    private static byte[] start(Path file) {
        if (!Files.isRegularFile(file)) {
            return new byte[1];
        }
        try (InputStream in = Files.newInputStream(file)) {
            return in.readNBytes(4);
        } catch (IOException e) {
            throw EdkException.io("read " + file, e);
        }
    }

    private static byte[] start(StoredObject object) {
        byte[] start = new byte[(int) Math.min(4, object.size())];
        object.address().store().read(object, 0, start, 0, start.length);
        return start;
    }

    /** The data files. */
    public ListedFiles files() {
        return files;
    }

    /** A file's name in messages. */
    public String shown(String name) {
        return folder.isRemote()
                ? folder.resolve(name).text()
                : Path.of(source.folder(), name).toString();
    }

    private static List<Path> paths(Path root, Collection<String> names) {
        return names.stream().map(root::resolve).toList();
    }

    private synchronized List<Group> groups(DuckDb local) {
        if (groups == null) {
            groups = readGroups(local);
        }
        return groups;
    }

    private List<Group> readGroups(DuckDb local) {
        List<String> names = List.copyOf(files.names());
        Path footers = files.footers(local);
        List<ParquetSchema> schemas = ParquetSchema.of(
                local, paths(footers, names), file -> shown(Listing.slashed(footers.relativize(file))));
        Map<Form, List<String>> alike = new LinkedHashMap<>();
        for (int i = 0; i < names.size(); i++) {
            List<String> keys = Partitions.of(names.get(i)).levels().values().stream()
                    .map(Partitions.Level::key)
                    .toList();
            alike.computeIfAbsent(new Form(schemas.get(i), keys), form -> new ArrayList<>())
                    .add(names.get(i));
        }
        List<String> headers = source.row().names().stream()
                .map(name -> source.headers().getOrDefault(name, name))
                .toList();
        List<Group> found = new ArrayList<>();
        alike.forEach((form, members) -> {
            try {
                found.add(new Group(
                        form.schema(),
                        members,
                        form.schema()
                                .locate(headers, Partitions.of(members.get(0)).names())));
            } catch (EdkException e) {
                throw e.at(new Location(shown(members.get(0)), 0));
            }
        });
        return found;
    }

    private ParquetValue value(Group group, int field) {
        return ParquetValue.of(
                group.schema(), group.names().get(field), source.row().fields().get(field), source.headers());
    }

    /** Checks every file against the declared types, and counts the rows. It reads values only where a file's statistics leave a doubt. */
    public Checked check(DuckDb local) {
        for (Group group : groups(local)) {
            checkPartitions(group);
            Optional<Obstacle> obstacle =
                    nameObstacle(group).or(() -> zoneObstacle(group)).or(() -> valueObstacle(group, local));
            if (obstacle.isPresent()) {
                return new Checked(0, obstacle);
            }
        }
        String rows = local.query("SELECT sum(num_rows)::VARCHAR FROM parquet_file_metadata("
                        + ParquetSchema.paths(paths(files.footers(local), files.names())) + ")")
                .get(0)
                .get(0);
        return new Checked(Long.parseLong(requireNonNull(rows)), Optional.empty());
    }

    private ReadOptions options() {
        return ReadOptions.defaults().withHeaders(source.headers()).withTemplateZone(source.zone());
    }

    /** Engines read a time without an offset as UTC. */
    private Optional<Obstacle> zoneObstacle(Group group) {
        return source.zone()
                .flatMap(zone -> IntStream.range(0, group.names().size())
                        .filter(i -> group.partitioned(i)
                                ? source.row().fields().get(i).type().kind() == Kind.DATE_TIME
                                : value(group, i).needsZone())
                        .mapToObj(i -> new Obstacle(
                                group.files().get(0),
                                "has a column " + Text.quote(group.names().get(i)) + " of times to be read in " + zone))
                        .findFirst());
    }

    private void checkPartitions(Group group) {
        for (String file : group.files()) {
            Partitions partitions = Partitions.of(file);
            try {
                for (int i = 0; i < group.names().size(); i++) {
                    if (partitions.names().contains(group.names().get(i))) {
                        partitions.value(
                                group.names().get(i),
                                source.row().fields().get(i).type(),
                                options().zoneId());
                    }
                }
            } catch (EdkException e) {
                throw e.at(new Location(shown(file), 0));
            }
        }
    }

    /** Engines ignore the case of columns and reserve some names, and Hadoop takes a colon in a file's name for the end of a scheme. */
    private static Optional<Obstacle> nameObstacle(Group group) {
        return group.schema()
                .ambiguousName()
                .map(name -> new Obstacle(
                        group.files().get(0),
                        "has a column " + Text.quote(name) + ", which an engine would take for another"))
                .or(() -> group.files().stream()
                        .filter(file -> file.indexOf(':', file.lastIndexOf('/') + 1) >= 0)
                        .findFirst()
                        .map(file -> new Obstacle(file, "has a colon in its name")));
    }

    private Optional<Obstacle> valueObstacle(Group group, DuckDb local) {
        List<ParquetValue> values = new ArrayList<>();
        for (int i = 0; i < group.names().size(); i++) {
            if (!group.partitioned(i)) {
                ParquetValue value = value(group, i);
                if (!value.inPlace() && !value.column().untyped()) {
                    return Optional.of(new Obstacle(
                            group.files().get(0),
                            "has a column " + Text.quote(value.column().name()) + " that must be converted to "
                                    + value.type()));
                }
                values.add(value);
            }
        }
        if (values.isEmpty()) {
            return Optional.empty();
        }
        Path footers = files.footers(local);
        var doubts = local.query(Sql.fill(
                "SELECT file_name, $0 FROM parquet_metadata($1) GROUP BY file_name ORDER BY file_name",
                Sql.list(values.stream()
                        .map(value -> "bool_or(" + value.unproved() + ")::VARCHAR")
                        .toList()),
                ParquetSchema.paths(paths(footers, group.files()))));
        for (var row : doubts) {
            List<String> conditions = new ArrayList<>();
            for (int i = 0; i < values.size(); i++) {
                if ("true".equals(row.get(i + 1))) {
                    conditions.addAll(values.get(i).unusual());
                }
            }
            String name = Listing.slashed(footers.relativize(Path.of(requireNonNull(row.get(0)))));
            if (!conditions.isEmpty()
                    && files.read(
                            name,
                            local,
                            file -> occurs(local, group.schema().table(file), Sql.chain("OR", conditions), name))) {
                return Optional.of(new Obstacle(name, "has a value that is not of its type"));
            }
        }
        return Optional.empty();
    }

    private boolean occurs(DuckDb local, String table, String condition, String name) {
        try {
            return !local.query("SELECT '' FROM " + table + " WHERE " + condition + " LIMIT 1")
                    .isEmpty();
        } catch (EdkException e) {
            throw ParquetSchema.damaged(e, shown(name));
        }
    }

    /** Reads one file into a scratch folder as {@code files} would, and with its partitions. */
    public Loaded copy(String name, DuckDb local, Path scratch) {

        try {

            return files.read(
                    name,
                    local,
                    file -> load(
                            new Reading(local, file, shown(name), Optional.of(name), source.row(), options(), scratch),
                            name));
        } catch (EdkException e) {
            throw e.map(problem -> OPTION.matcher(problem.help()).find()
                    ? problem.withHelp("Read the folder with `files`, which takes options. " + problem.help())
                    : problem);
        }
    }

    private static Loaded load(Reading reading, String name) {
        try {
            Files.createDirectories(reading.folder());
            return new ParquetReading(reading, Partitions.of(name)).load();
        } catch (IOException e) {
            throw EdkException.io("write to " + reading.folder(), e);
        }
    }

    /**
     * Names a view in the layout of a folder source, of files that were checked and had no obstacle. A filter on a partition's column
     * lets the engine skip files.
     */
    public void scan(Engine engine, String view, DuckDb local) {
        Sql sql = new Sql(engine.dialect());
        Path root = files.mount(engine);
        String relative = engine.pathWithin(root);
        List<String> selects = new ArrayList<>();
        for (Group group : groups(local)) {
            List<Partitions> partitions =
                    group.files().stream().map(Partitions::of).toList();
            Map<String, Field> stored = new LinkedHashMap<>();
            List<String> select = new ArrayList<>(List.of(Table.POSITION, relative + " AS " + Layout.FILE));
            for (int i = 0; i < group.names().size(); i++) {
                Field field = source.row().fields().get(i);
                String name = group.names().get(i);
                String value;
                if (group.partitioned(i)) {
                    value = Partitions.sql(sql, relative, name, field.type(), partitions);
                } else if (value(group, i).column().untyped()) {
                    value = sql.literal(field.type(), null);
                } else {
                    stored.put(name, new Field(name, value(group, i).column().plainType()));
                    value = sql.cast(sql.name(name), field.type());
                }
                select.add(value + " AS " + sql.name(Layout.columnName(field.name())));
            }
            String part = view + "_files" + selects.size();
            engine.scan(part, new Table(paths(root, group.files()), List.copyOf(stored.values()), true));
            selects.add("SELECT " + Sql.list(select) + " FROM " + part);
        }
        engine.define(view, String.join(" UNION ALL ", selects));
    }
}
