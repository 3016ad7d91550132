package dev.edk.dsl;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.graph.CallChain;
import dev.edk.internal.value.BadValue;
import java.lang.reflect.Method;
import java.util.Set;
import java.util.function.Supplier;

/** Finds the author's line that led to the current call, and in a helper method its callers. */
final class Caller {
    private static final StackWalker WALKER = StackWalker.getInstance(
            Set.of(StackWalker.Option.RETAIN_CLASS_REFERENCE, StackWalker.Option.SHOW_REFLECT_FRAMES));

    private Caller() {}

    static Location location() {
        return CallChain.of(WALKER.walk(frames -> frames.dropWhile(frame -> !authored(frame.getDeclaringClass()))
                .takeWhile(frame -> !startsAuthorsCode(frame.getDeclaringClass()))
                .filter(frame -> authored(frame.getDeclaringClass()))
                .map(StackWalker.StackFrame::toStackTraceElement)
                .toList()));
    }

    /** Whether the class is one that calls the author's code. The frames beyond it are of a loader, a test framework or a container. */
    private static boolean startsAuthorsCode(Class<?> type) {
        return type == Template.class || type == Method.class;
    }

    private static boolean authored(Class<?> type) {
        return !type.getPackageName().equals(Caller.class.getPackageName())
                && !type.getPackageName().startsWith("dev.edk.internal.")
                && !type.getPackageName().startsWith("java.")
                && !type.getPackageName().startsWith("jdk.")
                && !VariantExpr.class.isAssignableFrom(type);
    }

    static EdkException error(Code code, String problem) {
        return code.because(problem).at(location()).error();
    }

    static EdkException error(Code code, String problem, String help) {
        return code.because(problem).withHelp(help).at(location()).error();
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
