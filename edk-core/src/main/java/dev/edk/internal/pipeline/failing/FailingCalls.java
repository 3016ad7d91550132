package dev.edk.internal.pipeline.failing;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.function.scalar.LogicFunction;
import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.step.EarlierRows;
import dev.edk.internal.graph.step.RowMapping;
import dev.edk.internal.lower.rows.LoweredSteps;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.rows.Script;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.step.check.CheckStep;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Lists;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The rows of one step on which an operation of the problem's line fails. A failure is a null here, so an operation has failed where it is
 * reached, has all its operands and gives none. Where that cannot be told, as within a lambda, there is only the row that the problem names.
 */
final class FailingCalls {
    /** The SQL of when an operation fails, and of what to say then. */
    private record Failing(String condition, String message) {}

    private final Script script;
    private final LoweredSteps.Lowered step;
    private final Diagnostic problem;
    private final List<Failing> found = new ArrayList<>();

    FailingCalls(Script script, LoweredSteps.Lowered step, Diagnostic problem) {
        this.script = script;
        this.step = step;
        this.problem = problem;
    }

    Optional<LoweredSteps.Offence> offence() {
        Stage input = step.input();
        List<Node> expressions = step.step().expressions();
        if (input.key().isEmpty() || expressions.stream().flatMap(Nodes::all).noneMatch(this::suspect)) {
            return Optional.empty();
        }
        Rows rows = Rows.of(script, input);
        Set<String> bound = new HashSet<>(input.variables().keySet());
        boolean summarises = expressions.stream().anyMatch(FailingCalls::summarises);
        RowMapping mapping = step.step().mapping();
        if (mapping.joined().isPresent()) {
            // Only rows that have met their match come to its value.
            expressions = mapping.row().stream().toList();
            Stage right = step.right().orElseThrow();
            int stage = input.visible().stage();
            rows = Rows.of(script, input.over(step.output().relation())).bindRight(stage, right);
            right.variables().keySet().forEach(name -> bound.add(EarlierRows.withinJoin(stage, name)));
        } else if (step.step() instanceof CheckStep check) {
            expressions = List.of(check.condition());
        }
        for (Node expression : expressions) {
            visit(
                    rows,
                    bound,
                    expression,
                    List.of(),
                    !summarises || mapping.keyExpression().equals(Optional.of(expression)));
        }
        String key = problem.details().get("key");
        if (key != null && !summarises) {
            found.add(new Failing(
                    script.text().json(input.key().orElseThrow()) + " = "
                            + script.sql().text(key),
                    script.sql().text(problem.code().meaning())));
        }
        if (found.isEmpty()) {
            return Optional.empty();
        }
        Term message = rows.column(
                "message",
                found.stream()
                        .map(each -> " WHEN " + each.condition() + " THEN " + each.message())
                        .collect(Collectors.joining("", "CASE", " END")),
                Type.STRING.orNull());
        return Optional.of(new LoweredSteps.Offence(problem, input, rows.dropNulls(message), message.sql()));
    }

    private boolean suspect(Node node) {
        return node instanceof Node.Call call
                && Nodes.canFail(call)
                && call.at().equals(problem.location());
    }

    private static boolean summarises(Node node) {
        return node instanceof Node.Aggregate
                || (!(node instanceof Node.Over) && node.children().stream().anyMatch(FailingCalls::summarises));
    }

    /** {@code reached} says when the node is evaluated, and {@code perRow} that it is so for a row and not for a group. */
    private void visit(Rows rows, Set<String> bound, Node node, List<String> reached, boolean perRow) {
        if (node instanceof Node.Lambda
                || node instanceof Node.Over
                || Nodes.all(node).noneMatch(this::suspect)) {
            return;
        }
        if (node instanceof Node.Aggregate aggregate) {
            aggregate.where().ifPresent(where -> visit(rows, bound, where, List.of(), true));
            if (aggregate.where().stream().allMatch(where -> ofOneRow(where, bound))) {
                List<String> counted = aggregate.where().map(where -> lower(rows, where)).stream()
                        .toList();
                aggregate.operands().forEach(operand -> visit(rows, bound, operand, counted, true));
            }
            return;
        }
        List<Node> operands = node.children();
        for (int i = 0; i < operands.size(); i++) {
            Optional<String> guard = perRow ? guard(node, i) : Optional.empty();
            if (guard.isEmpty()) {
                visit(rows, bound, operands.get(i), reached, perRow);
            } else if (ofOneRow(operands.get(0), bound)) {
                String chosen = Sql.fill(guard.get(), lower(rows, operands.get(0)));
                visit(rows, bound, operands.get(i), Lists.append(reached, chosen), true);
            }
        }
        if (perRow && suspect(node) && ofOneRow(node, bound) && nullOnlyForNull((Node.Call) node)) {
            found.add(failing(rows, (Node.Call) node, reached));
        }
    }

    /** When an operand is evaluated, as a template over the first, unless it always is. */
    private static Optional<String> guard(Node node, int operand) {
        if (operand == 0 || !(node instanceof Node.Call call && call.function() instanceof LogicFunction function)) {
            return Optional.empty();
        }
        return switch (function) {
            case IF_ELSE -> Optional.of(operand == 1 ? "$0" : "(NOT $0)");
            case AND -> Optional.of("coalesce($0, true)");
            case OR -> Optional.of("coalesce(NOT $0, true)");
            case OR_ELSE -> Optional.of("($0 IS NULL)");
            default -> Optional.empty();
        };
    }

    private static boolean ofOneRow(Node root, Set<String> bound) {
        return Nodes.groupers(root).isEmpty()
                && Nodes.all(root)
                        .noneMatch(node -> node instanceof Node.Aggregate
                                || node instanceof Node.Over
                                || (node instanceof Node.Variable variable && !bound.contains(variable.name())));
    }

    /** Whether it is null only for a null operand. */
    private static boolean nullOnlyForNull(Node.Call call) {
        List<Node> required = call.operands().stream()
                .map(operand -> operand.type().nullable() && !(operand instanceof Node.Literal)
                        ? Nodes.variable("operand", operand.type().required())
                        : operand)
                .toList();
        return !call.rebuild(required).type().nullable();
    }

    private static String lower(Rows rows, Node node) {
        return rows.prepare(node).lower(node).sql();
    }

    private Failing failing(Rows rows, Node.Call call, List<String> reached) {
        Sql sql = script.sql();
        List<String> conditions = new ArrayList<>(reached);
        List<String> shown = new ArrayList<>();
        for (Node operand : call.operands()) {
            if (!(operand instanceof Node.Literal)) {
                Term value = new Term(lower(rows, operand), operand.type().orNull());
                if (call.function().descriptor().strict()) {
                    conditions.add("(" + value + " IS NOT NULL)");
                }
                if (!value.type().kind().nested()) {
                    shown.add(
                            value.is(Kind.STRING)
                                    ? script.text().json(value)
                                    : "coalesce(" + script.text().plain(value) + ", 'null')");
                }
            }
        }
        conditions.add("(" + lower(rows, call) + " IS NULL)");
        String formula = Text.shorten(Formula.of(call), 200);
        return new Failing(
                Sql.chain("AND", conditions),
                shown.isEmpty()
                        ? sql.text(formula + " fails")
                        : "concat(" + sql.text(formula + " fails for ") + ", concat_ws(' and ', " + Sql.list(shown)
                                + "))");
    }
}
