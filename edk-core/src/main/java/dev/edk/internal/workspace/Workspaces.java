package dev.edk.internal.workspace;

import dev.edk.diagnostic.Code;
import dev.edk.internal.store.Address;
import dev.edk.internal.text.Text;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;

/** A folder or a prefix of named workspaces. */
public record Workspaces(Address folder, Function<Address, Workspace> open) {
    private static final Pattern NAME =
            Pattern.compile("[\\p{L}\\p{N}_](?:[\\p{L}\\p{M}\\p{N}_. -]{0,62}[\\p{L}\\p{M}\\p{N}_])?");

    /** One of these, or one at an address in a bucket. It need not exist. */
    public Workspace named(String name) {
        if (Address.isRemote(name)) {
            return at(name);
        }
        if (!NAME.matcher(name).matches()) {
            throw Code.INVALID_USAGE.error(
                    Text.quote(name) + " cannot name a workspace.",
                    "Use up to 64 letters, digits and underscores, with spaces, dots or hyphens between them.");
        }
        return open.apply(folder.resolve(name));
    }

    /** As {@link #named}, or one at an absolute path. */
    public Workspace at(String place) {
        return isPlace(place) ? open.apply(Address.of(Path.of(""), place)) : named(place);
    }

    public static boolean isPlace(String text) {
        return Address.isRemote(text) || new File(text).isAbsolute();
    }

    public List<String> names() {
        return names(Integer.MAX_VALUE);
    }

    /** Among the first so many folders. */
    List<String> names(int most) {
        return folder.store().folders(folder).stream()
                .limit(most)
                .filter(name -> NAME.matcher(name).matches() && named(name).exists())
                .toList();
    }
}
