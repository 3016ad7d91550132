package dev.edk.internal.deploy.query;

import dev.edk.deploy.Cancellation;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Text;
import dev.edk.format.Printer;
import dev.edk.internal.deploy.read.CommitReader;
import dev.edk.internal.duckdb.ConfinedQuery;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.duckdb.ParsedQuery;
import dev.edk.internal.engine.Table;
import dev.edk.internal.format.export.Draft;
import dev.edk.internal.format.export.Export;
import dev.edk.internal.format.export.StreamRows;
import dev.edk.internal.format.export.TextExport;
import dev.edk.internal.store.ScratchFolder;
import dev.edk.type.Field;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.CopyOption;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** The result of a user's query, in a temporary file until it is closed. It is thread-safe: each read has its own engine. */
public final class Answer implements AutoCloseable {
    private final CommitReader reader;
    private final ScratchFolder scratch = new ScratchFolder();
    private final ConfinedQuery.Stored result;
    private final List<Diagnostic> warnings;
    private final Runnable release;
    private volatile boolean closed;

    /** Runs the query, and keeps its first rows up to the limit. Only the streams that it names are opened. */
    public Answer(CommitReader reader, String sql, OptionalLong limit, Cancellation cancellation) {
        this.reader = reader;
        try (CommitReader.Session session = reader.session(cancellation)) {
            ConfinedQuery query = new ConfinedQuery(session.engine(), ParsedQuery.of(session.engine(), sql));
            Map<List<String>, String> tables = streamsOf(query.query());
            tables.forEach((table, stream) -> {
                StreamRows rows = session.rows(stream);
                query.define(table, rows.type().order().isEmpty() ? rows.unsortedQuery() : rows.flatQuery());
            });
            result = query.run(limit, scratch.get());
            List<String> streams = tables.values().stream().distinct().toList();
            session.confirm(streams);
            warnings = reader.staleness(streams);
        } catch (RuntimeException e) {
            scratch.close();
            throw e;
        }
        release = reader.untilClosed(this::release);
    }

    public CommitReader reader() {
        return reader;
    }

    private Map<List<String>, String> streamsOf(ParsedQuery query) {
        StreamNames names = StreamNames.of(reader.streams());
        Map<List<String>, String> tables = new LinkedHashMap<>();
        for (List<String> table : query.tables()) {
            String stream = names.resolve(String.join(".", table));
            List<String> folded = table.stream().map(ParsedQuery::folded).toList();
            String other = tables.put(folded, stream);
            if (other != null && !other.equals(stream)) {
                throw Code.INVALID_QUERY
                        .because("SQL ignores case, and so takes " + Text.quoteAll(List.of(other, stream))
                                + " for one table.")
                        .withHelp("Write one of them with its full name, and the other with its bare name.")
                        .error();
            }
            if (table.size() > 2) {
                throw Code.INVALID_QUERY
                        .because("The name " + stream + " has several dots.")
                        .withHelp("Put it in double quotes.")
                        .error();
            }
        }
        return tables;
    }

    /** Every column is nullable. */
    public List<Field> columns() {
        return result.layout().type().columns();
    }

    public long rows() {
        return result.rows();
    }

    public List<Diagnostic> warnings() {
        return warnings;
    }

    /** The rows on an engine of their own, which the caller closes. */
    public StreamRows open() {
        if (closed) {
            throw new IllegalStateException("The query's result is closed");
        }
        DuckDb engine = DuckDb.reader(reader.settings());
        try {
            engine.scan(
                    "answer", new Table(List.of(result.file()), result.layout().fields()));
            return new StreamRows(engine, "answer", result.layout());
        } catch (RuntimeException e) {
            engine.close();
            throw e;
        }
    }

    /** The rows have no key, so JSON is an array of flat objects. */
    public Printer.Printed print(Printer format, Writer out) throws IOException {
        StreamRows rows = open();
        try {
            return new TextExport(format == Printer.JSON ? Printer.JSON_ROWS : format).print(rows, out);
        } finally {
            rows.engine().close();
        }
    }

    public Printer.Printed materialize(Path file, Printer csv, CopyOption... options) {
        reader.refuseAsOutput(file);
        Draft.refuseExisting(file, options);
        StreamRows rows = open();
        try (Draft draft = Draft.of(file)) {
            Printer.Printed printed =
                    new Export(file.toAbsolutePath(), List.of(Map.entry("Query", rows)), csv, Map.of()).writeTo(draft);
            Draft.refuseExisting(file, options);
            draft.publish();
            return printed;
        } finally {
            rows.engine().close();
        }
    }

    @Override
    public void close() {
        release.run();
    }

    private void release() {
        closed = true;
        scratch.close();
    }
}
