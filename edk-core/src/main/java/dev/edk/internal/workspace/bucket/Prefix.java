package dev.edk.internal.workspace.bucket;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.ObjectStore;
import dev.edk.internal.store.StoredObject;
import dev.edk.internal.text.Text;
import dev.edk.internal.workspace.OwnNames;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.WorkspaceJson;
import dev.edk.internal.workspace.log.CommitLog;
import dev.edk.internal.workspace.log.Head;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.LogEntry;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The prefix of a workspace: whether it is one, and where its log ends. Any thread may use it. */
final class Prefix {
    /** Only the marker that a disk has, or the one that is written here. Many other programs write a manifest.json. */
    private static final Pattern MARKER = Pattern.compile(
            "\\{\"formatVersion\":" + Commit.FORMAT_VERSION + "(,\"id\":\"" + OwnNames.UUID + "\")?}\\s*");

    /** The note of the last round of {@link Garbage}. Each entry that is written in a bucket has it. */
    static final String ROUND = "sweep";

    private final Address address;
    private final ObjectStore store;
    private final CommitLog log;

    /** The last marker that was read and found to be EDK's, with its text. */
    private volatile Optional<Map.Entry<StoredObject, String>> accepted = Optional.empty();

    /**
     * What one listing shows. The {@code marker} is the text of a workspace's first object, and tells it from an earlier one of the same name. Entries
     * below the {@code boundary} may have been swept, so there a missing one proves nothing, and nor does one that can be created.
     */
    record Top(Optional<String> marker, long boundary, boolean deleting, Set<String> names) {
        boolean isStill(Top earlier) {
            return !deleting && marker.equals(earlier.marker);
        }
    }

    /** The end of the log, and a listing that was made after it. */
    record End(Head head, Top top) {}

    Prefix(Address address) {
        this.address = address;
        store = address.store();
        log = new CommitLog(store, address, WorkspaceJson.MAPPER);
    }

    Address address() {
        return address;
    }

    ObjectStore store() {
        return store;
    }

    CommitLog log() {
        return log;
    }

    Top top() {
        SortedMap<String, StoredObject> objects = store.children(address);
        return new Top(
                Optional.ofNullable(objects.get(Workspace.MARKER)).flatMap(this::marker),
                objects.keySet().stream().mapToLong(Prefix::boundaryIn).max().orElse(0),
                objects.containsKey(OwnNames.DELETING),
                objects.keySet());
    }

    /** The number in the name of a boundary, or 0. */
    static long boundaryIn(String name) {
        Matcher boundary = OwnNames.BOUNDARY.matcher(name);
        return boundary.matches() ? Long.parseLong(boundary.group(1)) : 0;
    }

    /** Each boundary is an object of its own, so a writer that has stalled cannot lower it. */
    void raiseBoundary(long entry) {
        store.putHint(address.resolve("swept-" + entry + ".txt"), new byte[0]);
    }

    private Optional<String> marker(StoredObject object) {
        Optional<Map.Entry<StoredObject, String>> found = accepted.filter(
                        known -> known.getKey().equals(object))
                .or(() -> store.bytes(object.address())
                        .filter(content -> WorkspaceJson.formatOf(content, object.address()) > 0)
                        .map(content -> new String(content, UTF_8))
                        .filter(MARKER.asMatchPredicate())
                        .map(text -> Map.entry(object, text)));
        accepted = found;
        return found.map(Map.Entry::getValue);
    }

    /** Accepts only a workspace, whole or half deleted, or an empty prefix. */
    Top ownTop() {
        Top top = top();
        if (top.marker().isPresent() || top.deleting()) {
            return top;
        }
        Optional<String> other = top.names().stream()
                .findFirst()
                .or(() -> store.folders(address).stream()
                        .filter(this::isInUse)
                        .findFirst()
                        .map(name -> name + "/"));
        // A workspace that is being made right now has its marker by the time that it has anything else.
        Top again = other.isEmpty() ? top : top();
        if (other.isPresent() && again.marker().isEmpty() && !again.deleting()) {
            throw Workspace.foreign(address, "no workspace, and holds " + Text.quote(other.get()));
        }
        return again;
    }

    /** A store that keeps its objects as files may go on listing the empty folders of a deleted workspace. */
    private boolean isInUse(String folder) {
        return !OwnNames.isFolder(folder)
                || !store.list(address.resolve(folder)).isEmpty();
    }

    End end() {
        Optional<String> marker = accepted.map(Map.Entry::getValue).or(() -> ownTop().marker());
        long from = marker.isEmpty() ? 0 : log.reached();
        while (true) {
            Tail tail = tail(from);
            if (marker.isPresent() && !tail.wasWrittenHere()) {
                // A log that was copied from a disk has gaps. A disk's marker has no id, and follows the first commit.
                long listed = log.numbers().stream().reduce(marker.get().contains("\"id\"") ? 0L : 1L, Math::max);
                tail = listed > tail.last() ? tail(listed) : tail;
            }
            Top top = refuseDeleting(ownTop());
            if (!top.marker().equals(marker)) {
                accepted = Optional.empty();
                return end();
            }
            try {
                if (tail.last() >= top.boundary()) {
                    return new End(log.head(tail.last(), tail.entry()), top);
                }
            } catch (EdkException e) {
                // A sweep or a deletion may have taken the manifests meanwhile.
                Top later = e.code() == Code.DAMAGED_DATA ? top() : top;
                if (later.isStill(top) && later.boundary() == top.boundary()) {
                    throw e;
                }
            }
            from = Math.max(tail.last(), top.boundary());
        }
    }

    /** A number, and its entry if that is sound. */
    private record Tail(long last, Optional<LogEntry> entry) {
        boolean wasWrittenHere() {
            return entry.filter(Prefix::wasWrittenHere).isPresent();
        }
    }

    private static boolean wasWrittenHere(LogEntry entry) {
        return entry.notes().containsKey(ROUND);
    }

    /** The log keeps its entries for a while, so a listing of it would be long. This reads on from a number until an entry is missing. */
    private Tail tail(long from) {
        long last = from;
        Optional<byte[]> newest = Optional.empty();
        for (Optional<byte[]> next = bytes(last + 1); next.isPresent(); next = bytes(last + 1)) {
            newest = next;
            last++;
        }
        long number = last;
        return new Tail(last, newest.or(() -> bytes(number)).flatMap(content -> log.parse(number, content)));
    }

    private Optional<byte[]> bytes(long entry) {
        return entry == 0 ? Optional.empty() : store.bytes(log.address(entry));
    }

    private Top refuseDeleting(Top top) {
        if (top.deleting()) {
            throw Code.UNKNOWN_WORKSPACE.error(
                    "The workspace at " + address + " is being deleted, or its deletion was cut short.",
                    "`edk workspace delete -y` finishes it.");
        }
        return top;
    }

    /** Whether the log still ends there. */
    boolean endsAt(long last, Top top) {
        if (bytes(last + 1).isPresent()) {
            return false;
        }
        Top now = top();
        return now.isStill(top) && now.boundary() <= last;
    }

    /** As {@link #end}, for a writer. It claims an empty prefix, and tries the store before the first entry that is written there. */
    End claimedEnd() {
        End found = end();
        Address marker = address.resolve(Workspace.MARKER);
        boolean claimed = found.top().marker().isEmpty() && store.create(marker, newMarker());
        End end = found.top().marker().isEmpty() ? end() : found;
        boolean listed = end.top().marker().isPresent();
        if (listed && (wasWrittenHere(end.head().newest()) || honoursConditions())) {
            return end;
        }
        if (claimed) {
            store.delete(marker);
        }
        throw Code.STORE_FAILURE
                .because("The store of " + address
                        + (listed ? " ignores If-None-Match" : " does not list an object that was just written")
                        + ", so two writers could overwrite each other's commits.")
                .withHelp("Use one with conditional writes and consistent listings, or keep the workspace on a disk.")
                .at(new Location(address.text(), 0))
                .error();
    }

    private static byte[] newMarker() {
        return ("{\"formatVersion\":" + Commit.FORMAT_VERSION + ",\"id\":\"" + UUID.randomUUID() + "\"}\n")
                .getBytes(UTF_8);
    }

    /** It also shows at once if this user may not delete, which a sweep would only show much later. */
    private boolean honoursConditions() {
        Address probe = address.resolve(OwnNames.SCRATCH + "/" + UUID.randomUUID() + "/condition");
        store.create(probe, new byte[] {1});
        boolean replaced = store.create(probe, new byte[] {2});
        store.delete(probe);
        return !replaced;
    }
}
