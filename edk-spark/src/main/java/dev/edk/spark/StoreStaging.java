package dev.edk.spark;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.engine.Written;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.Lease;
import dev.edk.internal.store.ObjectCache;
import dev.edk.internal.store.Requests;
import dev.edk.internal.store.StoredObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.slf4j.LoggerFactory;

/** A prefix in a store as the place that the driver and the executors share, for a cluster that has no file system in common. */
final class StoreStaging implements Staging {
    /** Holds the prefix in use, so that the next command sweeps what a killed one left. */
    private static final String NOTE = "staging.txt";

    private final SparkSession session;
    private final ObjectMounts mounts;
    private final Address folder;
    private final Optional<Path> note;

    /** The objects that hold the content of local files, by those files' versions, which a rename keeps. */
    private final Map<String, StoredObject> staged = new ConcurrentHashMap<>();

    private int serial;

    /** The {@code folder} is this command's alone. One within the workspace needs no {@code note}, since the workspace's sweep finds it. */
    StoreStaging(SparkSession session, ObjectMounts mounts, Address folder, Optional<Path> note) {
        this.session = session;
        this.mounts = mounts;
        this.folder = folder;
        this.note = note;
        mounts.serverOf(folder);
        session.conf().set("spark.sql.sources.commitProtocolClass", ObjectCommit.class.getName());
    }

    /** For a workspace on a disk. Those of two machines may have one path, so that does not make a prefix its own. */
    static StoreStaging under(Address root, SparkSession session, ObjectMounts mounts, Path workspace)
            throws IOException {
        String own = Staging.nameFor(workspace) + "-";
        Address folder = root.resolve(own + UUID.randomUUID());
        Path note = workspace.resolve(NOTE);
        if (Files.exists(note)) {
            String left = Files.readString(note);
            if (left.matches("s3://.*/" + own + "[0-9a-f-]{36}")) {
                sweep(new Address(left));
            }
        }
        return new StoreStaging(session, mounts, folder, Optional.of(Files.writeString(note, folder.text())));
    }

    @Override
    public void check(Path scratch) throws IOException {
        Address marker = folder.resolve("seen");
        folder.store()
                .put(marker, Files.writeString(Files.createDirectories(scratch).resolve("seen"), ""));
        ObjectServer server = mounts.serverOf(folder);
        if (!Staging.everywhere(session, marker.text(), text -> {
            Address address = new Address(text);
            return server.request(address, store -> store.find(address)).isPresent();
        })) {
            throw Code.ENGINE_FAILURE.error(
                    "The executors do not see " + folder + ".",
                    "Set AWS_ENDPOINT_URL to an address that means the same server on every machine.");
        }
    }

    private static String version(Path file) {
        Address address = Address.of(file);
        return address.store().get(address).fingerprint();
    }

    @Override
    public List<Path> inputs(List<Path> files) {
        Map<Path, Address> targets = new HashMap<>();
        files.stream()
                .filter(file -> !mounts.has(file) && !staged.containsKey(version(file)))
                .forEach(file -> targets.put(file, folder.resolve("in-" + ++serial + ".parquet")));
        Consumer<Path> send =
                file -> staged.put(version(file), folder.store().put(requireNonNull(targets.get(file)), file));
        Requests.forEachFile(targets.keySet(), file -> file.toFile().length(), send);
        return mounts.paths(files.stream()
                .map(file -> mounts.has(file) ? mounts.object(file) : requireNonNull(staged.get(version(file))))
                .toList());
    }

    @Override
    public Written save(Dataset<Row> rows, Path local) {
        List<ObjectCommit.Part> parts = ObjectCommit.write(rows.write(), folder.resolve("out-" + ++serial), local);
        return new Written(
                mounts.paths(parts.stream().map(ObjectCommit.Part::object).toList()), ObjectCommit.rowsIn(parts));
    }

    @Override
    public List<Path> fetch(List<Path> files, Path local) throws IOException {
        Map<String, StoredObject> objects = new LinkedHashMap<>();
        files.forEach(file -> objects.put(String.valueOf(file.getFileName()), mounts.object(file)));
        List<Path> fetched = new ArrayList<>();
        // The workspace keeps them, so no cache does.
        try (Lease lease = new ObjectCache(local.resolve("download"), 0).lease()) {
            Path downloaded = lease.folder(objects);
            for (var each : objects.entrySet()) {
                Path file = Files.move(downloaded.resolve(each.getKey()), local.resolve(each.getKey()));
                staged.put(version(file), each.getValue());
                fetched.add(file);
            }
        }
        return fetched;
    }

    @Override
    public void clear() throws IOException {
        if (sweep(folder) && note.isPresent()) {
            Files.delete(note.get());
        }
    }

    /** A failure here must not change a command's outcome. */
    private static boolean sweep(Address prefix) {
        try {
            prefix.store()
                    .deleteAll(prefix.store().list(prefix).values().stream()
                            .map(StoredObject::address)
                            .toList());
            return true;
        } catch (EdkException e) {
            LoggerFactory.getLogger(StoreStaging.class).warn("Staged objects are left in {}", prefix, e);
            return false;
        }
    }
}
