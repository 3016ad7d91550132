package dev.edk.internal.lower.rows;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Location;
import dev.edk.internal.graph.step.Level;
import dev.edk.internal.lower.scalar.CallSite;
import dev.edk.internal.program.AuditFigure;
import dev.edk.internal.program.Check;
import dev.edk.internal.program.Count;
import dev.edk.internal.program.Failures;
import dev.edk.internal.program.Precautions;
import dev.edk.internal.program.Program;
import dev.edk.internal.program.Retry;
import dev.edk.internal.sql.Dialect;
import dev.edk.internal.sql.Footprint;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.sql.TextCode;
import dev.edk.internal.sql.TextSql;
import dev.edk.internal.tree.ColumnNames;
import dev.edk.internal.tree.Operation.*;
import dev.edk.internal.tree.Origin;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.Scalar;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;

/** A {@link Program} in the making. */
public final class Script {
    private static final int SAMPLES = 10;

    private final Dialect dialect;
    private final Sql sql;
    private final Precautions precautions;
    private final Failures failures;
    private final Function<String, Layout> layouts;
    private final ColumnNames names = new ColumnNames();
    private final List<Check> checks = new ArrayList<>();
    private final List<AuditFigure> figures = new ArrayList<>();
    private final Map<String, TextCode> functions = new LinkedHashMap<>();
    private Footprint footprint = new Footprint(0, 0);
    private Origin origin = Origin.NONE;

    public Script(Dialect dialect, Precautions precautions, Function<String, Layout> layouts) {
        this.dialect = dialect;
        this.sql = new Sql(dialect);
        this.precautions = precautions;
        this.failures = new Failures(sql, precautions.has(Retry.BLAME));
        this.layouts = layouts;
    }

    public Sql sql() {
        return sql;
    }

    public TextSql text() {
        return new TextSql(sql);
    }

    public boolean takes(Retry precaution) {
        return precautions.has(precaution);
    }

    public StreamType type(String stream) {
        return layouts.apply(stream).type();
    }

    public CallSite site(Location place, Optional<Term> key) {
        return new CallSite(sql, failures, precautions, origin.step(), place, key, functions::put);
    }

    /** The step that is being lowered. */
    public Origin origin() {
        return origin;
    }

    public void begin(Origin step) {
        origin = step;
    }

    /** A column that nothing gives yet. */
    public Term column(String hint, Type type) {
        return new Term(Scalar.hole(names.fresh(hint)), type);
    }

    public static String name(Object column) {
        return Scalar.of(column).asColumn().orElseThrow();
    }

    public static List<String> names(List<Term> columns) {
        return columns.stream().map(Script::name).distinct().toList();
    }

    public void needs(int measures, int heldValues) {
        footprint =
                new Footprint(Math.max(footprint.measures(), measures), Math.max(footprint.heldValues(), heldValues));
    }

    public void figure(String subject, String name, Count count) {
        figures.add(new AuditFigure(origin, subject, name, Optional.of(count), Optional.empty()));
    }

    /** One count less another. */
    public void figure(String subject, String name, Count count, Count less) {
        figures.add(
                count.equals(less)
                        ? new AuditFigure(origin, subject, name, Optional.empty(), Optional.empty())
                        : new AuditFigure(origin, subject, name, Optional.of(count), Optional.of(less)));
    }

    public Stage scan(String stream) {
        return scan(stream, false);
    }

    /** {@code byFile} is for a folder whose files are to give partial results each. */
    public Stage scan(String stream, boolean byFile) {
        Layout layout = layouts.apply(stream);
        StreamType type = layout.type();
        Map<String, String> stored = new LinkedHashMap<>();
        BiFunction<String, Type, Term> read = (name, held) -> {
            Term column = new Term(Scalar.hole(names.fresh(name, stream.substring(stream.indexOf('.') + 1))), held);
            stored.put(name(column), name);
            return column;
        };
        List<Term> columns = type.columns().stream()
                .map(column -> read.apply(Layout.columnName(column.name()), column.type()))
                .toList();
        List<Term> keyParts = layout.keyFields().stream()
                .map(part -> read.apply(part.name(), part.type()))
                .toList();
        List<Set<String>> unique = new ArrayList<>(List.of(Set.copyOf(names(keyParts))));
        layout.keyHolders()
                .ifPresent(holders -> unique.add(
                        Set.copyOf(names(holders.stream().map(columns::get).toList()))));
        Rows rows = new Rows(
                this,
                Relation.of(
                        new Scan(
                                stream, stored, unique, byFile ? Optional.of(name(keyParts.get(0))) : Optional.empty()),
                        List.of(),
                        origin),
                Optional.empty());
        Optional<Term> key = type.key()
                .map(whole -> keyParts.size() == 1
                        ? keyParts.get(0)
                        : rows.column("key", sql.struct(whole, keyParts), whole));
        return new Stage(rows.relation(), type, key, columns);
    }

    /** Reports every one of some rows with a message, the first by an order. It gives the check's index. */
    public int check(
            Level level,
            Diagnostic problem,
            Rows offenders,
            String message,
            List<Term> order,
            Optional<Check.Premise> premise) {
        Optional<Scalar> sorted = Optional.of(
                        Sql.list(order.stream().map(sql::ascending).toList()))
                .filter(terms -> !terms.isEmpty())
                .map(Scalar::of);
        Map<String, Scalar> shown = new LinkedHashMap<>();
        shown.put("row_key", Scalar.of(offenders.key().map(text()::json).orElse("''")));
        shown.put("message", Scalar.of(message));
        Relation first = sorted.map(terms -> offenders.relation().then(new Limit(terms, SAMPLES)))
                .orElse(offenders.relation());
        checks.add(new Check(
                level, problem.at(origin.at()), offenders.count(), first.then(new Output(shown, sorted)), premise));
        return checks.size() - 1;
    }

    /** Fails the deploy if there are any such rows. */
    public int refuse(Diagnostic problem, Rows offenders, String message, List<Term> order) {
        return check(Level.ERROR, problem, offenders, message, order, Optional.empty());
    }

    /** The guard of a check that refuses the rows where a condition is true. */
    public Guard guard(int check, Object violated, Optional<String> known) {
        return new Guard(
                check,
                Scalar.of(Sql.when(violated, failures.retry(Retry.BLAME, Type.BOOLEAN), "true")),
                known.map(Scalar::of));
    }

    public Program finish(Stage result) {
        List<Field> fields = Layout.computed(result.type()).fields();
        List<Term> values = result.keyAndColumns();
        Map<String, Scalar> written = new LinkedHashMap<>();
        for (int i = 0; i < fields.size(); i++) {
            written.put(
                    fields.get(i).name(),
                    Scalar.of(sql.cast(sql.oneZero(values.get(i)), fields.get(i).type())));
        }
        return new Program(
                result.relation().then(new Output(written, Optional.empty()), Origin.NONE),
                List.copyOf(checks),
                List.copyOf(figures),
                functions,
                precautions,
                failures,
                footprint,
                names,
                dialect);
    }
}
