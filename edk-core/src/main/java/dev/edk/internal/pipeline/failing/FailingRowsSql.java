package dev.edk.internal.pipeline.failing;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.lower.rows.LoweredSteps;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.rows.Script;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.internal.program.Program;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Operation.JoinType;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Lowers the search for the rows that a problem is about. Its script has lowered the pipeline, and takes a failure for a null, so that
 * the search does not stop at the first.
 */
public record FailingRowsSql(Script script, RowOrigins origins) {
    /** The columns that a search gives after the row's own, which are numbered. The last three are those of {@link RowOrigins}. */
    public static final String MESSAGE = "message";

    public static final String SOURCE = "source";
    public static final String FILE = "file";
    public static final String ROW = "row_in_file";

    /** A query, the type of what it writes, and the row's columns in that under their real names. */
    public record Search(Program program, StreamType written, List<Field> columns) {}

    public static String column(int index) {
        return "c" + index;
    }

    /** A search for each check or step that the problem may have come from. One line of Java can hold several. */
    public List<Supplier<Search>> searches(Diagnostic problem) {
        Stream<LoweredSteps.Offence> offences = problem.details().containsKey("count")
                ? script.loweredSteps().offences().stream()
                        .filter(each -> each.problem().code() == problem.code()
                                && each.problem().location().equals(problem.location()))
                : script.loweredSteps().steps().stream()
                        .flatMap(step -> new FailingCalls(script, step, problem).offence().stream());
        return offences.<Supplier<Search>>map(offence -> () -> search(offence)).toList();
    }

    private Search search(LoweredSteps.Offence offence) {
        Stage stage = offence.among();
        StreamType type = stage.type();
        Term key = stage.key().orElseThrow();
        Rows offenders = offence.offenders().fork();
        List<Term> found = offenders.copies(
                List.of(offenders.key().orElseThrow(), new Term(offence.message(), Type.STRING.orNull())));
        RowOrigins.Traced traced = origins.trace(stage.relation());
        Rows rows = new Rows(script, traced.relation(), stage.key())
                .joinNullSafe(JoinType.INNER, offenders, List.of(key), List.of(found.get(0)));

        List<Term> values = new ArrayList<>();
        type.shownKeyColumns(Map.of())
                .values()
                .forEach(part -> values.add(script.sql().part(key, part)));
        values.addAll(stage.columns());
        values.add(found.get(1));
        values.addAll(traced.origin());
        List<Field> columns = type.flatColumns().stream()
                .map(column -> new Field(column.name(), column.type().orNull()))
                .toList();
        List<Field> fields = new ArrayList<>();
        columns.forEach(column -> fields.add(new Field(column(fields.size()), column.type())));
        Stream.of(MESSAGE, SOURCE, FILE, ROW).forEach(name -> fields.add(new Field(name, Type.STRING.orNull())));
        StreamType written = StreamType.collection(key.type(), Optional.empty(), Type.struct(fields));
        return new Search(script.finish(rows.toStage(values, written)), written, columns);
    }
}
