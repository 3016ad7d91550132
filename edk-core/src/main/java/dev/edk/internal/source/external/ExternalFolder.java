package dev.edk.internal.source.external;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.engine.Engine;
import dev.edk.internal.folder.Glob;
import dev.edk.internal.folder.Listing;
import dev.edk.internal.folder.ObjectListing;
import dev.edk.internal.format.FileColumns;
import dev.edk.internal.format.intake.Loaded;
import dev.edk.internal.format.intake.Reading;
import dev.edk.internal.format.parquet.ParquetReading;
import dev.edk.internal.format.parquet.ParquetSchema;
import dev.edk.internal.format.parquet.Partitions;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.source.AbsentColumns;
import dev.edk.internal.source.ListedFiles;
import dev.edk.internal.source.ParquetInPlace;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.store.Address;
import dev.edk.internal.value.ColumnHistory;
import dev.edk.internal.value.Lists;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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

    private final ExternalSource source;
    private final Address folder;
    private final ListedFiles files;
    private @Nullable List<Group> groups;

    /** A file that the engines cannot read as it lies, and why. The reason completes a sentence about the file. */
    public record Obstacle(String file, String reason) {}

    /** The number of rows, if there is no obstacle. */
    public record Checked(long rows, Optional<Obstacle> obstacle) {}

    /** What files that are read together share. */
    private record Form(ParquetSchema schema, List<String> partitionKeys) {}

    /** Such files, and the partition that gives each declared column which they do not hold. */
    record Group(ParquetInPlace columns, List<String> files, Map<Field, String> partitions, List<Diagnostic> notes) {}

    public ExternalFolder(ExternalSource source, Path base) {
        this.source = source;
        folder = Address.of(base, source.folder());
        Glob all = new Glob("**");
        String wanted = "is a finished Parquet file";
        if (folder.isRemote()) {
            files = new ListedFiles.InStore(ObjectListing.of(
                    folder,
                    all,
                    (name, object) -> holdsData(name, () -> object.read(0, Math.min(4, object.size()))),
                    wanted));
        } else {
            Path path = folder.local().orElseThrow();
            files = new ListedFiles.OnDisk(
                    path,
                    Listing.of(path, all, (name, file) -> holdsData(name, () -> start(file)), wanted, source.folder()));
        }
        for (String name : files.names()) {
            if (("/" + name).contains("//")) {
                throw Code.BAD_FILE
                        .because("The key has two slashes in a row, which no engine reads in place.")
                        .withHelp("Rename the object, or read the folder with `files`.")
                        .at(new Location(shown(name), 0))
                        .error();
            }
        }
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
            throw Code.AMBIGUOUS_FILE.error(
                    folder.resolve(name) + " holds Parquet, but is named like a copy that was set aside.",
                    "End its name in .parquet to read it, or move it out of the folder.");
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

    /** Takes the groups of an earlier listing of the very same files. */
    void assume(List<Group> known) {
        groups = known;
    }

    List<Group> groups(DuckDb local) {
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

        List<Group> found = new ArrayList<>();
        alike.forEach((form, members) -> {
            try {
                Set<String> levels = Partitions.of(members.get(0)).names();
                List<String> held = Lists.concat(levels, form.schema().names());
                Map<String, String> headers =
                        ColumnHistory.headers(source.row(), source.headers(), source.histories(), held);
                Iterator<String> located = form.schema()
                        .locate(List.copyOf(headers.values()), levels)
                        .iterator();
                List<Diagnostic> notes = new ArrayList<>();
                Map<Field, String> columns = new LinkedHashMap<>();
                Map<Field, String> partitions = new LinkedHashMap<>();
                for (Field field : source.row().fields()) {
                    if (headers.containsKey(field.name())) {
                        String name = located.next();
                        (levels.contains(name) ? partitions : columns).put(field, name);
                    } else {
                        notes.add(FileColumns.absence(field.name(), source.headers(), headers.values(), held)
                                .at(new Location(shown(members.get(0)), 0)));
                    }
                }
                found.add(new Group(
                        ParquetInPlace.of(form.schema(), form.schema(), columns, options()),
                        members,
                        partitions,
                        notes));
            } catch (EdkException e) {
                throw e.at(new Location(shown(members.get(0)), 0));
            }
        });
        return found;
    }

    /** What there is to say of the optional columns that files lack. */
    Stream<Diagnostic> absences(DuckDb local) {
        AbsentColumns absent = new AbsentColumns();
        List<Diagnostic> misspelt = groups(local).stream()
                .flatMap(group ->
                        group.files().stream().flatMap(file -> absent.add(shown(file), group.notes()).stream()))
                .distinct()
                .toList();
        return Stream.concat(misspelt.stream(), absent.notes(source, Optional.empty()));
    }

    /** Checks every file against the declared types, and counts the rows. It reads values only where a file's statistics leave a doubt. */
    Checked check(DuckDb local) {
        for (Group group : groups(local)) {
            group.files().forEach(file -> checkPartitions(group, file));
            Optional<Obstacle> obstacle = obstacle(group).or(() -> badValue(group, local));
            if (obstacle.isPresent()) {
                return new Checked(0, obstacle);
            }
        }
        Map<Path, Long> rows = ParquetInPlace.rowCounts(local, paths(files.footers(local), files.names()));
        return new Checked(rows.values().stream().mapToLong(Long::longValue).sum(), Optional.empty());
    }

    private void checkPartitions(Group group, String file) {
        try {
            group.partitions()
                    .forEach((field, name) -> Partitions.of(file)
                            .value(name, field.type(), options().zoneId()));
        } catch (EdkException e) {
            throw e.at(new Location(shown(file), 0));
        }
    }

    private Optional<Obstacle> obstacle(Group group) {
        return group.columns()
                .obstacle()
                .or(() -> group.partitions().entrySet().stream()
                        .filter(each -> each.getKey().type().kind() == Kind.DATE_TIME)
                        .flatMap(each -> ParquetInPlace.zoneObstacle(each.getValue(), options()).stream())
                        .findFirst())
                .map(reason -> new Obstacle(group.files().get(0), reason))
                .or(() -> group.files().stream()
                        .filter(ParquetInPlace::hasColon)
                        .findFirst()
                        .map(file -> new Obstacle(file, "has a colon in its name")));
    }

    private ReadOptions options() {
        return ReadOptions.defaults()
                .withHeaders(source.headers())
                .withHistories(source.histories())
                .withTemplateZone(source.zone());
    }

    private Optional<Obstacle> badValue(Group group, DuckDb local) {
        Path footers = files.footers(local);
        for (var doubt : group.columns()
                .filesToCheck(local, paths(footers, group.files()))
                .entrySet()) {
            String name = Listing.slashed(footers.relativize(doubt.getKey()));
            ParquetSchema schema = group.columns().stored();
            if (files.read(
                    name,
                    local,
                    file -> ParquetInPlace.anyRowMatches(local, schema.table(file), doubt.getValue(), shown(name)))) {
                return Optional.of(new Obstacle(name, "has a value that is not of its type"));
            }
        }
        return Optional.empty();
    }

    /** Reads one file into a scratch folder as {@code files} would, and with its partitions. */
    Loaded copy(String name, DuckDb local, Path scratch) {
        return files.read(name, local, file -> {
            Reading reading =
                    new Reading(local, file, shown(name), Optional.of(name), source.row(), options(), scratch);
            Partitions levels = Partitions.of(name);
            FileColumns columns = new FileColumns(
                    reading,
                    Lists.concat(
                            levels.names(),
                            ParquetSchema.of(local, file, shown(name)).names()));
            return reading.withoutOptions(
                    () -> columns.completed(new ParquetReading(columns.reading(), levels).load()),
                    help -> "Read the folder with `files`, which takes options. " + help);
        });
    }

    /**
     * Names a view in the layout of a folder source, of files that were checked and had no obstacle. A filter on a partition's column
     * lets the engine skip files.
     */
    public void scan(Engine engine, String view, DuckDb local, Predicate<String> wanted) {
        Sql sql = new Sql(engine.dialect());
        Path root = files.mount(engine);
        String relative = engine.pathWithin(root);
        List<String> selects = new ArrayList<>();
        for (Group group : groups(local)) {
            List<String> names = group.files().stream().filter(wanted).toList();
            if (names.isEmpty()) {
                continue;
            }
            List<Partitions> partitions = names.stream().map(Partitions::of).toList();
            selects.add(ParquetInPlace.select(
                    engine,
                    view + "_files" + selects.size(),
                    paths(root, names),
                    source.row(),
                    group.columns().held(),
                    relative,
                    field -> Optional.ofNullable(group.partitions().get(field))
                            .map(name -> Partitions.sql(sql, relative, name, field.type(), partitions))
                            .orElseGet(() -> sql.literal(field.type(), null))));
        }
        engine.define(view, String.join(" UNION ALL ", selects));
    }
}
