package dev.edk.internal.format.intake;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Location;
import dev.edk.internal.duckdb.RowFile;
import dev.edk.internal.engine.Written;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Lists;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes the rows of one file: the good ones to Parquet, and the bad ones to a second file or else to an error. */
public final class RowCollector implements AutoCloseable {
    public static final Type REJECTED_ROW = Type.struct(
            new Field("line", Type.INTEGER), new Field("reason", Type.STRING), new Field("text", Type.STRING));

    public static final Field LINE = new Field("_line of the row", Type.INTEGER.orNull());

    private final Reading reading;
    private final RowFile kept;
    private final @Nullable RowFile rejected;
    private @Nullable Diagnostic firstBad;

    public RowCollector(Reading reading) throws IOException {
        this.reading = reading;
        List<Field> fields = new ArrayList<>(reading.fields());
        if (reading.numbered()) {
            fields.add(LINE);
        }
        kept = new RowFile(reading.engine(), fields, reading.target());
        rejected = reading.options().rejectedShare().isEmpty() ? null : reading.rejectedRows();
    }

    public void keep(long line, List<?> values) throws IOException {
        kept.add(named(reading.numbered() ? Lists.append(values, line) : values));
    }

    public void reject(long line, Diagnostic problem, String text) throws IOException {
        Diagnostic placed = problem.at(new Location(reading.shown(), line));
        if (rejected == null) {
            throw placed.error();
        }
        firstBad = Objects.requireNonNullElse(firstBad, placed);
        rejected.add(named(List.of(line, problem.message(), text)));
    }

    private List<?> named(List<?> values) {
        return reading.member().isEmpty()
                ? values
                : Stream.concat(reading.member().stream(), values.stream()).toList();
    }

    public Loaded finish(List<Diagnostic> notes) throws IOException {
        Written good = kept.finish();
        if (rejected == null) {
            return new Loaded(good, Optional.empty(), notes);
        }
        Written bad = rejected.finish();
        long all = good.rows() + bad.rows();
        BigDecimal share = BigDecimal.valueOf(reading.options().rejectedShare().orElseThrow());
        if (firstBad != null && BigDecimal.valueOf(bad.rows()).compareTo(share.multiply(BigDecimal.valueOf(all))) > 0) {
            throw firstBad.withMessage(
                            bad.rows() + " of " + Text.count(all, "row") + " are bad, more than the share of "
                                    + share.toPlainString() + " that the source allows. The first: "
                                    + firstBad.message())
                    .error();
        }
        List<Diagnostic> allNotes = new ArrayList<>(notes);
        if (firstBad != null) {
            allNotes.add(Code.LOGGED
                    .because("Of " + Text.count(all, "row") + " read, " + good.rows() + " were kept and " + bad.rows()
                            + " rejected.")
                    .at(new Location(reading.shown(), 0)));
        }
        return new Loaded(good, Optional.of(bad), allNotes);
    }

    @Override
    public void close() throws IOException {
        try (kept) {
            if (rejected != null) {
                rejected.close();
            }
        }
    }
}
