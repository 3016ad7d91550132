package dev.edk.internal.folder;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Location;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.Requests;
import dev.edk.internal.store.StoredObject;
import dev.edk.internal.text.Text;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BiPredicate;

/** The finished objects below a prefix of a store, by the rules of a {@link Listing}. */
public final class ObjectListing {
    private ObjectListing() {}

    public static SortedMap<String, StoredObject> of(Address folder, String glob) {
        return of(folder, new Glob(glob), (name, object) -> true, "matches " + Text.quote(glob));
    }

    /** Only the objects that also pass a test, which may make a request. {@code wanted} completes "No object in the folder". */
    public static SortedMap<String, StoredObject> of(
            Address folder, Glob glob, BiPredicate<String, StoredObject> test, String wanted) {
        SortedMap<String, StoredObject> found = anyOf(folder, glob, test);
        if (found.isEmpty()) {
            throw Code.FILE_NOT_FOUND
                    .because("No object in " + folder + "/ " + wanted + ".")
                    .withHelp("Correct the path. It names a whole folder, not the start of a name, and case counts.")
                    .at(new Location(folder.text(), 0))
                    .error();
        }
        return found;
    }

    /** The same, of a folder that may have none. */
    public static SortedMap<String, StoredObject> anyOf(
            Address folder, Glob glob, BiPredicate<String, StoredObject> test) {
        SortedMap<String, StoredObject> all = glob.depth() == 1
                ? folder.store().children(folder)
                : folder.store().list(folder);
        SortedMap<String, StoredObject> found = new ConcurrentSkipListMap<>();
        Requests.forEach(all.entrySet(), each -> {
            if (Listing.takes(each.getKey(), glob) && test.test(each.getKey(), each.getValue())) {
                found.put(each.getKey(), each.getValue());
            }
        });
        TableFormat.refuseObjectsOf(folder, found.values(), all.values(), new Location(folder.text(), 0));
        return found;
    }

    /** Whether an object would be listed once it is written. */
    public static boolean covers(Address folder, String glob, Address object) {
        return object.text().startsWith(folder + "/")
                && Listing.takes(object.text().substring(folder.text().length() + 1), new Glob(glob));
    }
}
