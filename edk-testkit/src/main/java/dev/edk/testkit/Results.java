package dev.edk.testkit;

import dev.edk.deploy.Snapshot;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.DataType;
import dev.edk.internal.value.Constant;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opentest4j.AssertionFailedError;

/** The streams of one test. Each is computed once, when it is first needed. A name without a prefix is a pipeline's. A record may leave columns out, and may name the key's. */
public final class Results {
    private static final double DEFAULT_TOLERANCE = 1e-9;

    private final TestWorkspace workspace;
    private final double tolerance;

    Results(TestWorkspace workspace) {
        this(workspace, DEFAULT_TOLERANCE);
    }

    private Results(TestWorkspace workspace, double tolerance) {
        this.workspace = workspace;
        this.tolerance = tolerance;
    }

    /** Lets floats differ by this much, or above 1 by this fraction of the expected value. The default is 1e-9. */
    public Results within(double otherTolerance) {
        return new Results(workspace, otherTolerance);
    }

    /** A collection's rows, in its order or else by key, or the one value. */
    public <T> List<T> rows(String stream, DataType<?, T> type) {
        String name = workspace.fullName(stream);
        workspace.run(List.of(name));
        try (Snapshot snapshot = workspace.snapshot();
                Stream<T> rows = snapshot.read(name, type)) {
            return rows.toList();
        }
    }

    /** The messages of the {@code warn} steps that fire in the whole template, which is run for this. */
    public List<String> warnings() {
        return workspace.run(List.of()).stream().map(Diagnostic::message).toList();
    }

    /** Those of one stream, and of what it needs. */
    public List<String> warnings(String stream) {
        return workspace.run(List.of(workspace.fullName(stream))).stream()
                .map(Diagnostic::message)
                .toList();
    }

    public <T> Results assertValue(String stream, DataType<?, T> type, @Nullable T expected) {
        return assertRows(stream, type, Collections.singletonList(expected));
    }

    /** Fails with a diff unless these are the rows, in the order of {@link #rows}. */
    public <T> Results assertRows(String stream, DataType<?, T> type, List<T> expected) {
        Function<List<T>, List<@Nullable Object>> values = rows -> rows.stream()
                .<@Nullable Object>map(row -> new Constant(type.type(), type.encode(row)).value())
                .toList();
        Diff diff = new Diff(type.type(), tolerance, values.apply(expected), values.apply(rows(stream, type)));
        List<String> lines = diff.lines();
        if (!lines.isEmpty()) {
            throw new AssertionFailedError(
                    stream + " differs (- expected, + actual):\n" + String.join("\n", lines),
                    diff.text(diff.expected()),
                    diff.text(diff.actual()));
        }
        return this;
    }
}
