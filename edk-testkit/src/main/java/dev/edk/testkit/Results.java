package dev.edk.testkit;

import dev.edk.deploy.Edk;
import dev.edk.deploy.Report;
import dev.edk.deploy.Snapshot;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Level;
import dev.edk.dsl.DataType;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.value.Constant;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opentest4j.AssertionFailedError;

/** The streams of one run. A name without a prefix is a pipeline's. A record may leave columns out, and may name the key's. */
public final class Results {
    private static final double DEFAULT_TOLERANCE = 1e-9;

    private final Edk edk;
    private final Report report;
    private final double tolerance;

    Results(Edk edk, Report report) {
        this(edk, report, DEFAULT_TOLERANCE);
    }

    private Results(Edk edk, Report report, double tolerance) {
        this.edk = edk;
        this.report = report;
        this.tolerance = tolerance;
    }

    /** Lets floats differ by this much, or above 1 by this fraction of the expected value. The default is 1e-9. */
    public Results within(double otherTolerance) {
        return new Results(edk, report, otherTolerance);
    }

    /** A collection's rows, in its order or else by key, or the one value. */
    public <T> List<T> rows(String stream, DataType<?, T> type) {
        try (Snapshot snapshot = edk.snapshot();
                Stream<T> rows = snapshot.read(
                        snapshot.commit().streams().contains(stream) ? stream : StreamDefinition.PIPELINE + stream,
                        type)) {
            return rows.toList();
        }
    }

    /** The messages of the {@code warn} steps that fired. */
    public List<String> warnings() {
        return report.at(Level.WARNING).stream().map(Diagnostic::message).toList();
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
