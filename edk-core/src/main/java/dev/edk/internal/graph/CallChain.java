package dev.edk.internal.graph;

import dev.edk.diagnostic.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Tells, from the author's frames of a stack, the line at hand and the calls of helper methods that led to it. */
public final class CallChain {
    private static final int MOST_CALLERS = 5;

    private CallChain() {}

    /** The innermost frame comes first. The code around a lambda or an anonymous row is not its caller. */
    public static Location of(List<StackTraceElement> frames) {
        if (frames.isEmpty()) {
            return Location.UNKNOWN;
        }
        List<Location> callers = new ArrayList<>();
        int callee = 0;
        while (callee + 1 < frames.size()
                && callers.size() < MOST_CALLERS
                && !frames.get(callee).getMethodName().equals("<clinit>")) {
            int enclosing = enclosingFrame(frames, callee);
            if (enclosing < 0) {
                callers.add(line(frames.get(callee + 1)));
            }
            callee = Math.max(enclosing, callee + 1);
        }
        Location first = line(frames.get(0));
        return new Location(first.file(), first.line(), first.line() == 0 ? List.of() : callers);
    }

    private static Location line(StackTraceElement frame) {
        return new Location(
                Objects.requireNonNullElse(frame.getFileName(), frame.getClassName()),
                Math.max(0, frame.getLineNumber()));
    }

    /** The index of the frame of the method whose body holds a lambda or an anonymous class, or -1. An overload or a bridge counts as the same method. */
    private static int enclosingFrame(List<StackTraceElement> frames, int index) {
        StackTraceElement inner = frames.get(index);
        if (inner.getMethodName().equals("<init>") && inner.getClassName().matches(".*\\$\\d+")) {
            return index + 1;
        }
        int last = inner.getMethodName().startsWith("lambda$") ? frames.size() - 1 : index + 1;
        for (int i = index + 1; i <= last; i++) {
            if (frames.get(i).getClassName().equals(inner.getClassName())
                    && method(frames.get(i)).equals(method(inner))) {
                return i;
            }
        }
        return -1;
    }

    /** The method in the source. javac names a lambda after it, as in lambda$define$0. */
    private static String method(StackTraceElement frame) {
        String name = frame.getMethodName();
        if (!name.startsWith("lambda$")) {
            return name;
        }
        String enclosing = name.substring("lambda$".length(), Math.max("lambda$".length(), name.lastIndexOf('$')));
        return switch (enclosing) {
            case "new", "" -> "<init>";
            case "static" -> "<clinit>";
            default -> enclosing;
        };
    }
}
