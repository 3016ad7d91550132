package dev.edk.internal.sink.file;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.export.Draft;
import dev.edk.internal.sink.Inspection;
import dev.edk.internal.sink.Publications;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.Lease;
import dev.edk.internal.store.ObjectCache;
import dev.edk.internal.store.ObjectStore;
import dev.edk.internal.store.StoredObject;
import dev.edk.internal.value.Sha256;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A sink's object: uploaded unseen before the commit, and shown after it, on condition that the object is still as it was found. */
final class ObjectDelivery implements OneFile {
    /** A store assigns a version only on publishing, so a pending upload is noted by the hash of its content, after this prefix. */
    private static final String CONTENT = "content ";

    private final SinkContent content;
    private final Publications publications;
    private final Supplier<Path> scratch;
    private final Address address;
    private final Optional<StoredObject> found;
    private final Publications.Target target;
    private final boolean due;
    private ObjectStore.@Nullable Upload upload;

    /** Refuses a sink that would destroy an object. */
    ObjectDelivery(SinkContent content, Inspection at, Address address, String fingerprint) {
        this.content = content;
        this.publications = at.publications();
        this.scratch = at.command()::scratchPath;
        this.address = address;
        found = address.store().find(address);
        target = new Publications.Target(
                content.sink(), address.text(), address.text(), found.map(this::state), fingerprint);
        publications.requireOwn(target);
        due = !publications.isCurrent(target);
    }

    /** The object's version. Its content is hashed instead only if an earlier command ended before it could note the version. */
    private String state(StoredObject object) {
        List<String> own = publications
                .last(address.text())
                .map(Publications.Published::hashes)
                .orElse(List.of());
        if (own.contains(object.fingerprint()) || own.stream().noneMatch(state -> state.startsWith(CONTENT))) {
            return object.fingerprint();
        }
        try (Lease lease = ObjectCache.standard().lease()) {
            return CONTENT + Sha256.of(lease.file(object));
        }
    }

    @Override
    public List<Publications.Target> due() {
        return due ? List.of(target) : List.of();
    }

    @Override
    public void prepareFrom(Sheets sheets) {
        Path file = scratch.get().resolve("object" + address.extension());
        Draft draft = Draft.of(file);
        String written = content.write(file, draft, sheets);
        upload = address.store().stage(address, draft.path());
        if (!address.store().find(address).equals(found)) {
            throw target.changed();
        }
        publications.begin(target, CONTENT + written);
    }

    @Override
    public void publish() {
        StoredObject shown = requireNonNull(upload).publish(found).orElseThrow(target::changed);
        publications.complete(target, shown.fingerprint());
    }

    @Override
    public void close() {
        if (upload != null) {
            upload.close();
        }
    }
}
