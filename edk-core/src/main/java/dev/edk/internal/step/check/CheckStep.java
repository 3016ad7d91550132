package dev.edk.internal.step.check;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Level;
import dev.edk.diagnostic.Location;
import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Typing;
import dev.edk.internal.graph.step.RowMapping;
import dev.edk.internal.graph.step.Scope.Place;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.StepInput;
import dev.edk.internal.lower.group.SummarySql;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.internal.lower.rows.StepChecks;
import dev.edk.internal.lower.window.WindowSql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.step.Phrases;
import dev.edk.internal.step.PipelineStep;
import dev.edk.internal.step.StepSite;
import dev.edk.internal.step.join.JoinSql;
import dev.edk.internal.step.join.KeyMatch;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;

/** Reports a message where a condition is true: for each row, or once for a summary of all rows. With a {@code reference}, it checks only
 * the rows that have no match there. {@code purpose} says what a ready-made check makes sure of. It is empty text if another step has brought the check. With a {@code maxAge}, its message is the newest time, which it only notes. */
@JsonTypeName(Step.STORED_AS + "Check")
public record CheckStep(
        Location at,
        Level level,
        boolean summary,
        Node condition,
        Node message,
        Optional<Reference> reference,
        Optional<String> purpose,
        Optional<MaxAge> maxAge)
        implements PipelineStep {
    /** The rows of another stream that a check looks for. */
    public record Reference(String stream, List<KeyMatch> on) {}

    public CheckStep(Location at, Level level, boolean summary, Node condition, Node message) {
        this(at, level, summary, condition, message, Optional.empty(), Optional.empty(), Optional.empty());
    }

    public CheckStep explained(String purpose, Optional<Reference> reference) {
        return new CheckStep(at, level, summary, condition, message, reference, Optional.of(purpose), maxAge);
    }

    public CheckStep noting(MaxAge age) {
        return new CheckStep(
                at,
                level,
                summary,
                condition,
                message,
                reference,
                Optional.of("the newest " + age.subject() + " is at most " + age.words() + " old"),
                Optional.of(age));
    }

    @Override
    public Step inZone(ZoneId zone) {
        return maxAge.map(age -> noting(age.inZone(zone))).orElse(this);
    }

    @Override
    public Step rewriteMessage(UnaryOperator<Node> change) {
        return new CheckStep(at, level, summary, condition, change.apply(message), reference, purpose, maxAge);
    }

    @Override
    public String name() {
        if (maxAge.isPresent()) {
            return level == Level.WARNING ? "warnUnlessFresh" : "expectFresh";
        }
        return level == Level.WARNING ? "warn" : level.label();
    }

    @Override
    public Step rewrite(UnaryOperator<Node> change) {
        return new CheckStep(
                at,
                level,
                summary,
                change.apply(condition),
                change.apply(message),
                reference.map(other -> new Reference(other.stream(), KeyMatch.rewrite(other.on(), change))),
                purpose,
                maxAge);
    }

    @Override
    public StreamType type(StepInput input) {
        Typing.condition(condition);
        message.type().union(Type.STRING);
        for (Node node : List.of(condition, message)) {
            if (summary) {
                input.scope().checkSummary(node, Optional.empty());
            } else {
                input.scope().check(node, input.type().keyed() ? Place.COLUMN : Place.ROW);
            }
        }
        reference.ifPresent(other -> {
            input.collection(other.stream());
            Typing.require(
                    !summary && input.type().keyed() && !other.on().isEmpty(),
                    "A reference is checked by key, for each row of a collection.");
            KeyMatch.check(input, other.on(), input.streams().apply(other.stream()));
        });
        return input.type();
    }

    @Override
    public RowMapping mapping() {
        return RowMapping.SAME;
    }

    @Override
    public Stage lower(StepSite site) {
        return maxAge.map(age -> lower(site, Level.LOG, age.note(level)))
                .orElseGet(() -> lower(site, level, level.code().because("The check fired on $0.")));
    }

    Stage lower(StepSite site, Level level, Diagnostic problem) {
        StepChecks checks = site.script().checks();
        List<Node> expressions = List.of(condition, message);
        Rows rows = summary
                ? new SummarySql(site.script()).summarise(site.input(), Optional.empty(), expressions)
                : site.rows().prepare(expressions);
        if (!summary) {
            expressions.forEach(expression -> WindowSql.lower(rows, expression));
        }
        Term fires = rows.lower(condition);
        Rows offenders = rows.fork().filter(fires);
        reference.ifPresent(
                other -> JoinSql.keepUnmatched(offenders, site.input().visible().stage(), other.stream(), other.on()));

        if (maxAge.isEmpty()) {
            site.script().figures().add("", "fired", offenders.count());
        }
        OptionalInt check = checks.add(
                level,
                problem,
                offenders,
                rows.lower(message).sql(),
                rows.key().stream().toList(),
                Optional.empty());
        return level == Level.ERROR && !summary && reference.isEmpty()
                ? site.input().over(rows.then(checks.guard(check, fires, Optional.empty())))
                : site.input();
    }

    @Override
    public String sentence() {
        // The message is left out: it shows with its values when the check fires.
        String outcome = level == Level.ERROR ? "Fails the deploy" : level == Level.WARNING ? "Warns" : "Makes a note";
        return outcome
                + purpose.map(text -> " unless " + text)
                        .orElseGet(() -> " if " + Phrases.condition(condition)
                                + reference
                                        .map(other -> " and no row of " + other.stream() + " matches")
                                        .orElse(""))
                + ".";
    }

    @Override
    public String detail() {
        return maxAge.isPresent()
                ? maxAge.get().subject() + ", " + maxAge.get().words()
                : reference.map(other -> "unless in " + other.stream() + ": ").orElse("")
                        + Formula.of(List.of(condition, message));
    }

    @Override
    public List<String> named() {
        return reference.stream().map(Reference::stream).toList();
    }

    @Override
    public boolean takesValue() {
        return !summary;
    }
}
