package dev.edk.internal.step.pick;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Location;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.step.NewKey;
import dev.edk.internal.graph.step.RowMapping;
import dev.edk.internal.graph.step.Scope;
import dev.edk.internal.graph.step.Scope.Place;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.StepInput;
import dev.edk.internal.lower.aggregate.Summary;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.rows.Script;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.sql.TextSql;
import dev.edk.internal.step.Phrases;
import dev.edk.internal.step.PipelineStep;
import dev.edk.internal.step.StepSite;
import dev.edk.internal.tree.Measure;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.List;
import java.util.function.UnaryOperator;

/** Gives the rows a new unique key. */
@JsonTypeName(Step.STORED_AS + "KeyBy")
public record KeyByStep(Location at, Node key) implements PipelineStep {

    @Override
    public String name() {
        return "keyBy";
    }

    @Override
    public Step rewrite(UnaryOperator<Node> change) {
        return new KeyByStep(at, change.apply(key));
    }

    @Override
    public StreamType type(StepInput input) {
        input.scope().check(key, Place.ROW);
        return StreamType.collection(
                key.type(), Scope.keyName(key), input.type().value());
    }

    @Override
    public RowMapping mapping() {
        return RowMapping.deriving(new NewKey.Computed(key));
    }

    @Override
    public Stage lower(StepSite site) {
        Rows rows = site.rows().prepare(key);
        Term column = rows.lowerToColumns(List.of(key)).get(0);
        refuseDuplicates(rows, List.of(column), column.sql(), column.type());
        rows.keyBy(column);
        return rows.toStage(site.input().columns(), site.output());
    }

    @Override
    public String sentence() {
        return "Tells the rows apart by " + Phrases.key(key) + ", which must be unique.";
    }

    @Override
    public String each(String before, UnaryOperator<String> others) {
        return Phrases.key(key);
    }

    /** Refuses rows that would share a new key, which is made of some columns. */
    public static void refuseDuplicates(Rows rows, List<Term> parts, String newKey, Type keyType) {
        if (rows.relation().isUniqueBy(Script.names(parts))) {
            return;
        }
        Script script = rows.script();
        Term key = new Term(newKey, keyType);
        Term old = rows.key().orElseThrow();
        Summary perKey = new Summary(rows.fork(), parts);
        String copies = perKey.of(Measure.count("*"));
        Term first = old.with(perKey.extreme("min", old));
        Term last = old.with(perKey.extreme("max", old));
        Rows duplicates = perKey.finish().filter(copies + " > 1");
        duplicates.keyBy(first);
        TextSql text = script.text();
        String message = Sql.fill(
                "concat('the key ', $0, ' occurs ', $1, ' times, last in row ', $2)",
                text.json(key),
                script.sql().cast(copies, Type.STRING),
                text.json(last));
        Diagnostic problem = Code.DUPLICATE_KEY.because("The new key of $0 belongs to another row too.");
        script.checks().refuse(problem, duplicates, message, parts);
    }
}
