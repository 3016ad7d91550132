package dev.edk.internal.lower.rows;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Level;
import dev.edk.diagnostic.Location;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.StepOutline;
import dev.edk.internal.lower.scalar.CallSite;
import dev.edk.internal.program.AuditFigure;
import dev.edk.internal.program.Batching;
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
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A {@link Program} in the making. */
public final class Script {
    private static final int SAMPLES = 10;

    private final Dialect dialect;
    private final Sql sql;
    private final Precautions precautions;
    private final Failures failures;
    private final StepInputs inputs;
    private final ColumnNames names = new ColumnNames();
    private final List<Check> checks = new ArrayList<>();
    private final List<AuditFigure> figures = new ArrayList<>();
    private final Map<String, TextCode> functions = new LinkedHashMap<>();
    private final Suspects suspects = new Suspects();
    private Footprint footprint = new Footprint(0, 0);
    private Origin origin = Origin.NONE;
    private Role role = Role.OWN;
    private int checkRow;
    private final boolean batching;
    private final Set<Integer> localChecks = new HashSet<>();
    private Optional<Batched> local = Optional.empty();

    /** Whose steps are being lowered, which decides what is kept of them. */
    public enum Role {
        /** The pipeline's own: their checks and their audit figures. */
        OWN,
        /** Steps without a name that it reads: their checks. */
        UNNAMED,
        /** A view's, whose own deploy has run its checks: nothing. */
        VIEW
    }

    public Script(Dialect dialect, Precautions precautions, StepInputs inputs, boolean batching) {
        this.batching = batching;
        this.dialect = dialect;
        this.sql = new Sql(dialect);
        this.precautions = precautions;
        this.failures = new Failures(sql, precautions.has(Retry.BLAME));
        this.inputs = inputs;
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

    public Suspects suspects() {
        return suspects;
    }

    public Failures failures() {
        return failures;
    }

    public StepInputs inputs() {
        return inputs;
    }

    /** Lowers the steps of another stream, within the step at hand. */
    public Stage within(Role other, Supplier<Stage> lowering) {
        Role outer = role;
        Origin at = origin;
        role = Collections.max(List.of(role, other));
        Stage stage = locally(Optional.empty(), lowering);
        role = outer;
        origin = at;
        return stage;
    }

    /** Lowers a step whose checks look no further than a batch, or than a group. */
    public Stage locally(Optional<Batched> rows, Supplier<Stage> lowering) {
        Optional<Batched> outer = local;
        local = rows;
        Stage stage = lowering.get();
        local = outer;
        return stage;
    }

    /** The checks that were made {@link #locally}, and that fail a deploy. */
    public Set<Integer> localChecks() {
        return Set.copyOf(localChecks);
    }

    /** Has later runs find the offenders of a check that lets them pass, without a look at all rows. */
    public Rows remembered(Rows offenders) {
        return local.map(rows -> offenders.then(rows.keep())).orElse(offenders);
    }

    /** A word for a stream in the names of columns. Kept rows outlast the renaming of a stream, and so do without. */
    public String hint(String stream) {
        return batching ? "other" : stream.substring(stream.indexOf('.') + 1);
    }

    /** Checks in a row all report, and any other step ends the row. */
    public void begin(int number, Step step) {
        origin = new Origin(
                role == Role.OWN ? number : origin.step(), StepOutline.of(step).name(), step.at());
        if (!(step instanceof Step.Check)) {
            checkRow++;
        }
    }

    public CallSite site(Location place, Optional<Term> key) {
        return new CallSite(sql, failures, precautions, origin.step(), place, key, functions::put);
    }

    /** The step that is being lowered. */
    public Origin origin() {
        return origin;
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
        add(new AuditFigure(origin, subject, name, Optional.of(count), Optional.empty()));
    }

    private void add(AuditFigure figure) {
        if (role == Role.OWN) {
            figures.add(figure);
        }
    }

    /** One count less another. */
    public void figure(String subject, String name, Count count, Count less) {
        add(
                count.equals(less)
                        ? new AuditFigure(origin, subject, name, Optional.empty(), Optional.empty())
                        : new AuditFigure(origin, subject, name, Optional.of(count), Optional.of(less)));
    }

    /** The input of a pipeline that reads no rows. */
    public Stage nothing() {
        Rows rows = new Rows(
                this,
                Relation.of(new Scan("", Map.of(), List.of(Set.of()), false), List.of(), origin),
                Optional.empty());
        return rows.toStage(List.of(new Term("true", Type.BOOLEAN)), StreamType.single(Type.BOOLEAN));
    }

    /** With {@code batched}, the rows come with the number of their batch. */
    public Stage scan(String stream, Layout layout, boolean batched) {
        StreamType type = layout.type();
        Map<String, String> stored = new LinkedHashMap<>();
        BiFunction<String, Type, Term> read = (name, held) -> {
            Term column = new Term(Scalar.hole(names.fresh(name, hint(stream))), held);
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
        Optional<Batched> batches = batched
                ? Optional.of(new Batched(
                        read.apply(Layout.BATCH, Type.INTEGER),
                        layout.keys() == Layout.Keys.FILE_AND_POSITION,
                        Optional.empty()))
                : Optional.empty();
        Rows rows = new Rows(
                this, Relation.of(new Scan(stream, stored, unique, batched), List.of(), origin), Optional.empty());
        Optional<Term> key = type.key()
                .map(whole -> keyParts.size() == 1
                        ? keyParts.get(0)
                        : rows.column("key", sql.struct(whole, keyParts), whole));
        return new Stage(rows.relation(), type, key, columns).in(batches);
    }

    /** Reports every one of some rows with a message, the first by an order. It gives the check's index. */
    public int check(
            Level level,
            Diagnostic problem,
            Rows offenders,
            String message,
            List<Term> order,
            Optional<Check.Premise> premise) {
        if (role == Role.VIEW) {
            return Guard.PASSED;
        }
        suspects.check(problem.at(origin.at()), offenders, message);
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
                checkRow,
                level,
                problem.at(origin.at()),
                offenders.count(),
                first.then(new Output(shown, sorted)),
                premise));
        if (level == Level.ERROR && local.isPresent()) {
            localChecks.add(checks.size() - 1);
        }
        return checks.size() - 1;
    }

    /** Fails the deploy if there are any such rows. */
    public int refuse(Diagnostic problem, Rows offenders, String message, List<Term> order) {
        return refuse(problem, offenders, message, order, Optional.empty());
    }

    /** What follows such a check relies on it, so it stands in a row of its own. */
    public int refuse(
            Diagnostic problem, Rows offenders, String message, List<Term> order, Optional<Check.Premise> premise) {
        int check = check(Level.ERROR, problem, offenders, message, order, premise);
        checkRow++;
        return check;
    }

    /** The guard of a check that refuses the rows where a condition is true. */
    public Guard guard(int check, Object violated, Optional<String> known) {
        return new Guard(
                check,
                Scalar.of(Sql.when(violated, failures.retry(Retry.BLAME, Type.BOOLEAN), "true")),
                known.map(Scalar::of));
    }

    public Program finish(Stage result, Batching batches) {
        List<Field> fields = Layout.computed(result.type()).fields();
        List<Term> values = Stream.concat(result.keyAndColumns().stream(), result.order().stream())
                .toList();
        Map<String, Scalar> written = new LinkedHashMap<>();
        for (int i = 0; i < fields.size(); i++) {
            written.put(
                    fields.get(i).name(),
                    Scalar.of(sql.cast(sql.oneZero(values.get(i)), fields.get(i).type())));
        }
        result.batched().ifPresent(rows -> {
            written.put(Layout.BATCH, Scalar.of(rows.batch()));
            rows.group().ifPresent(group -> written.put(Layout.KEY_HASH, Scalar.of(group.hash())));
        });
        return new Program(
                result.relation().then(new Output(written, Optional.empty()), Origin.NONE),
                List.copyOf(checks),
                List.copyOf(figures),
                functions,
                precautions,
                failures,
                footprint,
                names,
                dialect,
                batches);
    }
}
