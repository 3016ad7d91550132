package dev.edk.internal.format.intake;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Location;
import dev.edk.internal.value.Lists;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.util.List;
import java.util.regex.Pattern;

/** Notices, on any thread, that a file has times which lose digits when they are read. */
public final class TruncatedTimes {
    private static final Pattern FINER = Pattern.compile(":[0-9]{2}[.,][0-9]{6}0*[1-9]");
    private static final int SHORTEST = "1/1/1 0:00:00.0000001".length();

    private volatile boolean seen;

    public void observe(Type type, String text) {
        if (!seen
                && type.kind() == Kind.DATE_TIME
                && text.length() >= SHORTEST
                && FINER.matcher(text).find()) {
            seen = true;
        }
    }

    /** The notes on a file, and one more if there were such times. */
    public List<Diagnostic> addNoteTo(List<Diagnostic> notes, String file) {
        Diagnostic note = Code.LOGGED
                .because("Times that are finer than a microsecond were cut to the microsecond.")
                .withHelp("To keep every digit, declare the column a String.")
                .at(new Location(file, 0));
        return seen ? Lists.append(notes, note) : notes;
    }
}
