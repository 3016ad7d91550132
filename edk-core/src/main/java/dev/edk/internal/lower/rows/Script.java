package dev.edk.internal.lower.rows;

import dev.edk.diagnostic.Location;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.lower.scalar.CallSite;
import dev.edk.internal.program.Failures;
import dev.edk.internal.program.Precautions;
import dev.edk.internal.program.Program;
import dev.edk.internal.program.Retry;
import dev.edk.internal.sql.Dialect;
import dev.edk.internal.sql.Footprint;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.sql.TextSql;
import dev.edk.internal.tree.ColumnNames;
import dev.edk.internal.tree.Operation.*;
import dev.edk.internal.tree.Origin;
import dev.edk.internal.tree.Scalar;
import dev.edk.internal.value.Lists;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Builds a {@link Program}. It holds the current step and the state that all steps share. */
public final class Script {

    private final Dialect dialect;
    private final Sql sql;
    private final Precautions precautions;
    private final Failures failures;
    private final StepInputs inputs;
    private final ColumnNames names = new ColumnNames();
    private final StepChecks checks = new StepChecks(this);
    private final AuditFigures figures = new AuditFigures(this);
    private final Map<String, String> functions = new LinkedHashMap<>();
    private final LoweredSteps loweredSteps = new LoweredSteps();
    private Footprint footprint = new Footprint(0, 0);
    private Origin origin = Origin.NONE;
    private Role role = Role.OWN;

    /** Whose steps are being lowered, which decides what is kept of them. */
    public enum Role {
        /** The pipeline's own: their checks and their audit figures. */
        OWN,
        /** Steps without a name that it reads: their checks. */
        UNNAMED,
        /** A view's, whose own deploy has run its checks: nothing. */
        VIEW
    }

    public Script(Dialect dialect, Precautions precautions, StepInputs inputs) {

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

    public LoweredSteps loweredSteps() {
        return loweredSteps;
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
        Stage stage = lowering.get();
        role = outer;
        origin = at;
        return stage;
    }

    /** The word for a stream in column names. */
    static String hint(String stream) {
        return stream.substring(stream.indexOf('.') + 1);
    }

    /** Starts the step of this number in its chain. */
    public void begin(int number, Step step) {
        origin = new Origin(role == Role.OWN ? number : origin.step(), step.name(), step.at());
    }

    Role role() {
        return role;
    }

    public StepChecks checks() {
        return checks;
    }

    public AuditFigures figures() {
        return figures;
    }

    public CallSite site(Location place, Optional<Term> key) {
        return new CallSite(sql, failures, precautions, origin.step(), place, key, functions::put);
    }

    /** The step that is being lowered. */
    public Origin origin() {
        return origin;
    }

    /** Reserves the name of a new column. The caller adds the operation that computes it. */
    public Term column(String hint, Type type) {
        return new Term(Scalar.hole(names.fresh(hint)), type);
    }

    /** As the other {@code column}, with a second word for when that name is taken. */
    Term column(String name, String owner, Type type) {
        return new Term(Scalar.hole(names.fresh(name, owner)), type);
    }

    public static Field field(Term column) {
        return new Field(name(column), column.type());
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

    public Program finish(Stage result) {
        List<Field> fields = Layout.computed(result.type()).fields();
        List<Term> values = Lists.concat(result.keyAndColumns(), result.order());
        Map<Field, Scalar> written = new LinkedHashMap<>();
        for (int i = 0; i < fields.size(); i++) {
            written.put(
                    fields.get(i),
                    Scalar.of(sql.cast(sql.oneZero(values.get(i)), fields.get(i).type())));
        }

        return new Program(
                result.relation().then(new Output(written), Origin.NONE),
                checks.all(),
                figures.all(),
                functions,
                precautions,
                failures,
                footprint,
                names,
                dialect);
    }
}
