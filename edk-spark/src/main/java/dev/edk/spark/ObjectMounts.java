package dev.edk.spark;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.store.Address;
import dev.edk.internal.store.ObjectStore;
import dev.edk.internal.store.StoredObject;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Gives objects paths that exist on no disk, and that stand for their URLs in {@link ObjectFileSystem}. */
final class ObjectMounts {
    private final SparkSession session;
    private final Map<Path, StoredObject> objects = new HashMap<>();
    private @Nullable ObjectServer server;
    private int serial;

    ObjectMounts(SparkSession session) {
        this.session = session;
    }

    /** The first time, it tells the executors of the server and sends them the connector. */
    ObjectServer serverOf(Address address) {
        if (server == null) {
            ObjectStore store = address.store();
            if (!session.sparkContext().isLocal()) {
                Libraries.send(session.sparkContext(), store);
            }
            server = new ObjectServer(store.server());
            server.addTo(session.conf()::set);
            ObjectFileSystem.addTo(session.conf()::set);
        }
        return server;
    }

    /** A new folder that holds them under their names. */
    Path folder(Map<String, StoredObject> named) {
        Path folder = Path.of("/edk-objects", Integer.toString(++serial)).toAbsolutePath();
        named.forEach((name, object) -> {
            serverOf(object.address());
            objects.put(folder.resolve(name), object);
        });
        return folder;
    }

    /** In their order. */
    List<Path> paths(List<StoredObject> listed) {
        Map<String, StoredObject> named = new LinkedHashMap<>();
        listed.forEach(object -> named.put(named.size() + ".parquet", object));
        return named.keySet().stream().map(folder(named)::resolve).toList();
    }

    boolean has(Path path) {
        return objects.containsKey(path);
    }

    StoredObject object(Path path) {
        return requireNonNull(objects.get(path));
    }

    /** What Hadoop calls one of these paths, or a real file. */
    String url(Path path) {
        StoredObject object = objects.get(path);
        return (object == null ? "file:" : ObjectFileSystem.root(object))
                + path.toUri().getPath();
    }
}
