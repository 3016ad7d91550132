package dev.edk.internal.value;

import dev.edk.diagnostic.Code;
import dev.edk.internal.text.Text;

/** The rule for the names of streams and columns: any printable text. */
public final class Names {
    private Names() {}

    public static String check(String what, String name) {
        if (name.isBlank() || name.codePoints().anyMatch(Character::isISOControl) || !Values.wellFormed(name)) {
            throw Code.INVALID_NAME.error(Text.quote(name) + " cannot name a " + what + ".");
        }
        return name;
    }
}
