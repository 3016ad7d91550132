package dev.edk.internal.change;

import dev.edk.internal.pass.ChooseStores;
import dev.edk.internal.pass.PruneColumns;
import dev.edk.internal.render.Renderer;
import dev.edk.internal.render.Statement;
import dev.edk.internal.render.Task;
import dev.edk.internal.sql.Dialect;
import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.Trees;
import dev.edk.internal.value.Sha256;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Names what a relation computes: by a hash of its SQL, and by the {@code streams} that this reads. With the versions of those it names
 * the very rows, so that what one run has kept is used only by a run for which it is true.
 */
public record Signature(String query, List<String> streams) {
    public static Signature of(Relation node, Dialect dialect) {
        Relation alone = PruneColumns.apply(List.of(node)).get(0);
        Statement statement =
                Renderer.anonymous(ChooseStores.apply(List.of(alone)).get(0), dialect);
        List<String> parts = new ArrayList<>(List.of(statement.sql()));
        List<String> streams = new ArrayList<>();
        for (Task task : statement.tasks()) {
            if (task instanceof Task.Scan scan) {
                streams.add(scan.stream());
            } else {
                parts.add(task.toString());
            }
        }
        Trees.inputsFirst(List.of(alone)).stream()
                .filter(each -> each.inputs().isEmpty())
                .flatMap(Relation::fields)
                .forEach(column -> parts.add(column.type().toString()));
        // A result's files hold its columns by name.
        if (node.operation() instanceof Operation.Output) {
            node.fields().forEach(column -> parts.add(column.name() + " " + column.type()));
        }
        return new Signature(Sha256.of(parts), streams);
    }

    /** {@code context} stands for all else that the rows depend on. */
    public String at(String context, UnaryOperator<String> versions) {
        return Sha256.of(
                Stream.concat(Stream.of(context, query), streams.stream().map(versions))
                        .toList());
    }
}
