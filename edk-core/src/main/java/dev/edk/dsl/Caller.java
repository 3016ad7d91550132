package dev.edk.dsl;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.value.BadValue;
import java.util.Objects;
import java.util.function.Supplier;

/** Finds the author's line that led to the current call. */
final class Caller {
    private static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    private Caller() {}

    static Location location() {
        return WALKER.walk(frames -> frames.filter(frame -> authored(frame.getDeclaringClass()))
                        .findFirst())
                .map(frame -> new Location(
                        Objects.requireNonNullElse(frame.getFileName(), frame.getClassName()),
                        Math.max(0, frame.getLineNumber())))
                .orElse(Location.UNKNOWN);
    }

    private static boolean authored(Class<?> type) {
        return !type.getPackageName().equals(Caller.class.getPackageName())
                && !type.getPackageName().startsWith("dev.edk.internal.")
                && !type.getPackageName().startsWith("java.")
                && !VariantExpr.class.isAssignableFrom(type);
    }

    static EdkException error(Code code, String problem) {
        return code.because(problem).at(location()).error();
    }

    /** Runs something that can refuse its arguments, and blames the author's line if it does. */
    static <T> T placing(Supplier<T> work) {
        try {
            return work.get();
        } catch (BadValue e) {
            throw e.as(Code.TYPE_MISMATCH).at(location()).error();
        } catch (EdkException e) {
            throw e.at(location());
        }
    }
}
