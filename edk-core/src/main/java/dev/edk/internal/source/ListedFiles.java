package dev.edk.internal.source;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.engine.Engine;
import dev.edk.internal.folder.Glob;
import dev.edk.internal.folder.Listing;
import dev.edk.internal.folder.ObjectListing;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.Lease;
import dev.edk.internal.store.ObjectCache;
import dev.edk.internal.store.StoredObject;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** The files that a source reads, by their paths within its folder. The file of a source of one has the empty name. */
public sealed interface ListedFiles {

    /** Of one file, or with a glob of a folder. */
    static ListedFiles of(String given, Optional<String> glob, Path base) {
        Address address = Address.of(base, given);
        if (address.isRemote()) {
            return new InStore(glob.map(pattern -> ObjectListing.of(address, pattern))
                    .orElseGet(() -> new TreeMap<>(Map.of("", address.store().get(address)))));
        }
        Path path = address.local().orElseThrow();
        return new OnDisk(
                path,
                glob.map(pattern -> Listing.of(path, pattern, given)).orElseGet(() -> new TreeMap<>(Map.of("", path))));
    }

    /** Of a folder in which nothing need match. */
    static ListedFiles anyOf(String given, String glob, Path base) {
        Address address = Address.of(base, given);
        return address.local()
                .<ListedFiles>map(
                        path -> new OnDisk(path, Listing.anyOf(path, new Glob(glob), (name, file) -> true, given)))
                .orElseGet(() -> new InStore(ObjectListing.anyOf(address, new Glob(glob), (name, object) -> true)));
    }

    /** Whether a file would be among them once it is written. */
    static boolean covers(Address source, Optional<String> glob, Address written) {
        if (source.isRemote() || written.isRemote()) {
            return glob.map(pattern -> ObjectListing.covers(source, pattern, written))
                    .orElseGet(() -> source.equals(written));
        }
        Path path = source.local().orElseThrow();
        Path file = written.local().orElseThrow();
        return glob.map(pattern -> Listing.covers(path, pattern, file))
                .orElseGet(() -> Listing.real(path).equals(Listing.real(file)));
    }

    default Stream<Path> local() {
        return this instanceof OnDisk disk ? disk.files().values().stream() : Stream.empty();
    }

    /** In order. */
    Set<String> names();

    /** A local folder in which at least the footer of each Parquet file can be read. */
    Path footers(DuckDb local);

    /** The folder from which an engine reads them. */
    Path mount(Engine engine);

    /** Lends one as a local file. */
    <T> T read(String name, DuckDb local, Function<Path, T> reader);

    record OnDisk(Path folder, SortedMap<String, Path> files) implements ListedFiles {
        @Override
        public Set<String> names() {
            return files.keySet();
        }

        @Override
        public Path footers(DuckDb local) {
            return folder;
        }

        @Override
        public Path mount(Engine engine) {
            return folder;
        }

        @Override
        public <T> T read(String name, DuckDb local, Function<Path, T> reader) {
            return reader.apply(folder.resolve(name));
        }
    }

    /** Each is read at the version that was listed. */
    record InStore(SortedMap<String, StoredObject> objects) implements ListedFiles {
        @Override
        public Set<String> names() {
            return objects.keySet();
        }

        @Override
        public Path footers(DuckDb local) {
            return local.objects().footers(objects);
        }

        @Override
        public Path mount(Engine engine) {
            return engine.mount(objects);
        }

        @Override
        public <T> T read(String name, DuckDb local, Function<Path, T> reader) {
            try (Lease lease = ObjectCache.standard().lease(local::checkCancelled)) {
                return reader.apply(lease.file(requireNonNull(objects.get(name))));
            }
        }
    }
}
