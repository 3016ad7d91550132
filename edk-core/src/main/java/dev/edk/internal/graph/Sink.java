package dev.edk.internal.graph;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Location;
import dev.edk.diagnostic.Text;
import dev.edk.graph.FileFormat;
import dev.edk.internal.graph.step.SortKey;
import dev.edk.internal.value.Names;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.immutables.value.Value;

/** A file, or the table of a database or of Iceberg that {@code path} names, that is published after each commit. Only a workbook takes more than one stream. */
@Value.Immutable
@GraphStyle
@JsonDeserialize(as = ImmutableSink.class)
public interface Sink {
    /** A stream in an order, ties going by key, with the headers of its renamed columns. */
    record Sheet(String stream, List<SortKey> order, Map<String, String> headers) {
        public Sheet {
            order = List.copyOf(order);
            headers = Collections.unmodifiableMap(new TreeMap<>(headers));
        }
    }

    String name();

    Location at();

    String path();

    List<Sheet> sheets();

    /** Whether CSV text is written without the guard against formulas. */
    boolean exact();

    Optional<Database> database();

    @Value.Parameter(false)
    Optional<IcebergSink> iceberg();

    /** Whether it writes no file, and so has no {@link #format}. */
    default boolean writesTable() {
        return database().isPresent() || iceberg().isPresent();
    }

    default FileFormat format() {
        return FileFormat.of(path())
                .orElseThrow(() -> Code.INVALID_ARGUMENT
                        .because(Text.quote(path()) + " names no format.")
                        .withHelp("End the path in .csv, .json, .jsonl, .parquet or .xlsx.")
                        .at(at())
                        .error());
    }

    @Value.Check
    default void check() {
        Names.check("sink", name());
        iceberg().ifPresent(table -> table.table(path()));
        boolean workbook = !writesTable() && format() == FileFormat.XLSX;
        if (workbook ? sheets().isEmpty() : sheets().size() != 1) {
            throw Code.INVALID_ARGUMENT
                    .because("A sink writes one stream, or several to an .xlsx file.")
                    .at(at())
                    .error();
        }
    }
}
