package dev.edk.internal.format.database;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.diagnostic.Text;
import dev.edk.internal.engine.Written;
import dev.edk.internal.format.Loaded;
import dev.edk.internal.format.Reading;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Quoting;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.TextSql;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads the dump of some of a query's rows, in which a line's number would tell nobody which row is bad. */
public record DumpReading(Reading reading) {
    /** A bad row is shown. */
    public Written rows() {
        try {
            return reading.loadWithoutOptions(QueryDump.ADVICE).rows();
        } catch (EdkException e) {
            throw e.map(problem -> problem.location().line() == 0
                    ? problem
                    : new Diagnostic(
                            problem.code(),
                            problem.message() + " The row is "
                                    + Text.shorten(line(problem.location().line()), 500),
                            Location.UNKNOWN,
                            problem.help(),
                            problem.details()));
        }
    }

    private String line(long number) {
        try (Stream<String> lines = Files.lines(reading.file())) {
            return lines.skip(number - 1).findFirst().orElse("");
        } catch (IOException e) {
            throw EdkException.io("read " + reading.file(), e);
        }
    }

    /** For a dump of only text and no nulls, which the engine reads many times as fast while each value has its usual spelling. */
    public Written texts() {
        Sql sql = new Sql(reading.engine().dialect());
        List<String> headers = reading.headers();
        List<String> values = IntStream.range(0, headers.size())
                .mapToObj(i -> {
                    Type type = reading.row().fields().get(i).type();
                    String text = sql.name(headers.get(i));
                    return Sql.fill(
                            "coalesce($0, $1)",
                            type.kind() == Kind.STRING ? text : new TextSql(sql).quickParse(type, text),
                            sql.of(Idiom.FAIL, "'unusual'"));
                })
                .toList();
        String from = Sql.fill(
                "read_json($0, format = 'newline_delimited', columns = {$1}, hive_partitioning = false)",
                Quoting.STANDARD.path(reading.file()),
                Sql.list(headers.stream()
                        .map(header -> sql.text(header) + ": 'VARCHAR'")
                        .toList()));
        try {
            Files.createDirectories(reading.folder());
            return reading.byEngine(values, from).map(Loaded::rows).orElseGet(this::rows);
        } catch (IOException e) {
            throw EdkException.io("write to " + reading.folder(), e);
        }
    }
}
