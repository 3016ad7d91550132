package dev.edk.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.sql.Dialect;
import dev.edk.internal.sql.Folding;
import dev.edk.internal.sql.Footprint;
import dev.edk.internal.sql.TextCode;
import dev.edk.internal.store.StoredObject;
import dev.edk.type.Type;
import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A session of an SQL engine. A query that fails throws a {@link QueryFailure}. */
public interface Engine extends AutoCloseable {
    Dialect dialect();

    /** Names a view of Parquet files, with {@link Table#POSITION} and {@link Table#PATH}. */
    void scan(String view, Table table);

    /**
     * A folder that only a shared {@link Table} can read, with each object at its version under its name. The names are relative paths
     * with slashes.
     */
    Path mount(Map<String, StoredObject> objects);

    /** The paths by which a shared {@link Table} reads files or objects, in their order. */
    default List<Path> reach(List<StoredObject> objects) {
        Map<String, StoredObject> remote = new HashMap<>();
        IntStream.range(0, objects.size())
                .filter(i -> objects.get(i).address().isRemote())
                .forEach(i -> remote.put(i + ".parquet", objects.get(i)));
        Path folder = remote.isEmpty() ? Path.of("") : mount(remote);
        return IntStream.range(0, objects.size())
                .mapToObj(i -> objects.get(i).address().local().orElseGet(() -> folder.resolve(i + ".parquet")))
                .toList();
    }

    /** The SQL that turns {@link Table#PATH} into the path within a folder, with slashes. */
    default String pathWithin(Path folder) {
        return Table.pathWithin(folder.toString(), File.separator, dialect().quoting());
    }

    /** Names a view of exactly the columns of files that this kind of engine has written. */
    void load(String view, List<Path> files);

    /** Readies the engine for a program over so many rows. It may fail at once for lack of memory, to spare the wait. */
    default void expect(Footprint footprint, long rows) {}

    /** Names a query. A name may be used again for another. */
    void define(String view, String sql);

    /** Runs a query into files within a new folder, or beside it under its name. Rows come in no particular order. */
    Written write(String sql, Path folder);

    /** As {@link #write}, of rows that the workspace is to store. An engine that {@link #worksInBuckets} uploads them to one that lies there. */
    default Written writeStored(String sql, Path folder) {
        return write(sql, folder);
    }

    /** Whether it reads and writes objects where they lie, with no copy on this machine. */
    default boolean worksInBuckets() {
        return false;
    }

    /** The engine's name and version. Its hashes and stored files may differ between versions. */
    String version();

    /** Runs a query that gives a few rows, all of text. */
    List<List<@Nullable String>> query(String sql);

    /** The number of rows in what follows a FROM. */
    default long count(String from) {
        return Long.parseLong(
                requireNonNull(query("SELECT CAST(count(*) AS " + dialect().scalarType(Type.STRING) + ") FROM " + from)
                        .get(0)
                        .get(0)));
    }

    /** The same query, with columns that files hold exactly. */
    default String storable(String sql) {
        return sql;
    }

    /** Runs a query into scratch files, and names a view of exactly its columns. */
    void store(String view, String sql, Path folder);

    /**
     * Holds a query's rows under a name, to be read several times in the next queries, and counts them. It may stop once there are more
     * than {@code most}.
     */
    long hold(String view, String sql, long most, Path folder);

    /** Frees what {@link #hold} holds. */
    default void release() {}

    /** Makes a function of one text, which gives null for null, available under a name. */
    void register(String name, TextCode function);

    /** Folds each group of a view's rows into scratch files, and names a view of the results. See {@link Folding}. */
    void fold(String view, String input, Folding folding, Path folder);

    /** How far the running query is, from 0 to 1. Any thread may ask. */
    OptionalDouble progress();

    /** Stops the running query and refuses later ones. Any thread may call it. */
    void cancel();

    @Override
    void close();
}
