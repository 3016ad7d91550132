package dev.edk.dsl;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Level;
import dev.edk.internal.function.scalar.CollectionFunction;
import dev.edk.internal.graph.step.Scope;
import dev.edk.internal.step.row.DisaggregateStep;
import dev.edk.internal.text.Text;
import dev.edk.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Makes the steps that turn elements into rows and values into columns. */
final class Reshaping {
    private Reshaping() {}

    static <E extends Expr<?>, K extends Expr<?>, I extends Expr<?>, O extends Row> CollectionPipeline<O> disaggregate(
            StreamDraft draft,
            Supplier<E> model,
            Function<E, ? extends ContainerExpr<?, K, I>> items,
            TriFunction<E, K, I, O> row,
            Optional<Watermark> watermark) {
        OutputModel<O> output = new OutputModel<>();
        StreamDraft next = draft.then(binder -> {
            E input = binder.input(model.get(), draft);
            ContainerExpr<?, K, I> container = items.apply(input);
            Type type = container.node().type();
            K key = Calls.like(container.keyModel, binder.variable(Scope.ITEM_KEY, DisaggregateStep.itemKey(type)));
            I item = Calls.like(container.itemModel, binder.variable(Scope.ITEM, DisaggregateStep.item(type)));
            return new DisaggregateStep(
                    Caller.location(), binder.close(container), output.keepRow(binder, row.apply(input, key, item)));
        });
        return new CollectionPipeline<>(next, output, watermark);
    }

    static <V extends Expr<V>> DictExpr<StringExpr, V> byName(List<V> columns) {
        if (columns.isEmpty()) {
            throw Caller.error(Code.INVALID_ARGUMENT, "unpivot needs at least one column.");
        }
        if (columns.stream().map(Expr::columnName).distinct().count() < columns.size()) {
            throw Caller.error(Code.DUPLICATE_NAME, "unpivot lists a column twice.");
        }
        List<DictExpr.Entry<StringExpr, V>> entries = columns.stream()
                .map(column -> new DictExpr.Entry<>(Expressions.Const(column.columnName()), column))
                .toList();
        return DictExpr.of(new ArrayExpr<>(Calls.call(CollectionFunction.ARRAY_OF, entries.toArray()), entries.get(0)));
    }

    static <R extends Row> CollectionPipeline<Row> pivot(
            CollectionPipeline<R> input,
            Function<R, ? extends Expr<?>> group,
            Function<R, StringExpr> column,
            List<String> values,
            Function<R, ? extends Expr<?>> cell) {
        StreamDraft declared = Checks.implied(
                input.draft,
                input.model,
                Level.ERROR,
                row -> column.apply(row).isIn(values).not(),
                row -> Expressions.StringJoin(
                        "The pivot declares no column for ",
                        column.apply(row),
                        ". Declare it, or filter such rows out first."));
        return input.with(declared).aggregate(group, row -> {
            Map<String, Expr<?>> columns = new LinkedHashMap<>(Grouping.keyColumns(group.apply(row)));
            for (String value : values) {
                if (columns.put(value, cell.apply(row).where(column.apply(row).equalTo(value))) != null) {
                    throw Caller.error(Code.DUPLICATE_NAME, "Two columns are named " + Text.quote(value) + ".");
                }
            }
            return Row.of(columns);
        });
    }
}
