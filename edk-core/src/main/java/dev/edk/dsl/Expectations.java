package dev.edk.dsl;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Level;
import dev.edk.internal.function.scalar.CollectionFunction;
import dev.edk.internal.step.check.CheckStep;
import dev.edk.internal.step.check.MaxAge;
import dev.edk.internal.step.join.JoinKind;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.ScalarText;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAmount;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Makes the checks that have ready messages, which show the values. */
record Expectations<R extends Row>(CollectionPipeline<R> input, Level level) {
    private static Map<String, Expr<?>> parts(Expr<?> value) {
        return value instanceof Row row
                ? row.columns()
                : Map.of(value.nameOr(Text.shorten(value.toString(), 60)), value);
    }

    private static BooleanExpr complete(Expr<?> value) {
        return parts(value).values().stream()
                .map(Expr::isNotNull)
                .reduce(BooleanExpr::and)
                .orElse(Expressions.Const(true));
    }

    /** As in: shop "x", day "2024-01-01". */
    private static StringExpr shown(Expr<?> value) {
        List<Object> pieces = new ArrayList<>();
        parts(value).forEach((name, part) -> {
            String quote = part instanceof StringExpr ? "\"" : "";
            pieces.addAll(List.of((pieces.isEmpty() ? "" : ", ") + name + " " + quote, part, quote));
        });
        return Expressions.StringJoin(pieces.toArray());
    }

    /** {@code claim} completes a sentence about the value, as in "is unique". */
    private CollectionPipeline<R> each(
            Function<R, ? extends Expr<?>> value,
            String claim,
            Function<R, BooleanExpr> condition,
            Function<R, StringExpr> message) {
        return input.with(WrittenChecks.note(input.draft.then(binder -> {
            R row = input.input(binder);
            return Checks.step(binder, row, level, false, condition, message)
                    .explained(named(value.apply(row)) + " " + claim, Optional.empty());
        })));
    }

    private static String named(Expr<?> value) {
        return String.join(" with ", parts(value).keySet());
    }

    CollectionPipeline<R> unique(Function<R, ? extends Expr<?>> key) {
        Function<R, IntegerExpr> copies = row -> Aggregations.Count().over(Analytics.PartitionBy(key.apply(row)));
        return each(
                key,
                "is unique",
                row -> complete(key.apply(row)).and(copies.apply(row).greaterThan(1)),
                row -> Expressions.StringJoin(
                        shown(key.apply(row)), " should be unique, but is in ", copies.apply(row), " rows"));
    }

    CollectionPipeline<R> present(Function<R, ? extends Expr<?>> value) {
        return each(value, "has a value", row -> complete(value.apply(row)).not(), row -> {
            List<StringExpr> names = parts(value.apply(row)).entrySet().stream()
                    .map(part -> Expressions.IfElse(
                            part.getValue().isNull(), Expressions.Const(part.getKey()), Expressions.Null(Types.STRING)))
                    .toList();
            return Expressions.StringJoin(
                    new ArrayExpr<>(Calls.call(CollectionFunction.ARRAY_OF, names.toArray()), names.get(0))
                            .join(" and "),
                    " should be present, but is null");
        });
    }

    <L> CollectionPipeline<R> among(Function<R, ? extends ScalarExpr<?, L>> value, Collection<L> allowed) {
        String listed =
                Text.shorten(allowed.stream().map(ScalarText::print).sorted().collect(Collectors.joining(", ")), 200);
        return each(
                value,
                "is one of " + listed,
                row -> value.apply(row)
                        .isNotNull()
                        .and(value.apply(row).isIn(allowed).not()),
                row -> Expressions.StringJoin(shown(value.apply(row)), " should be one of " + listed));
    }

    <T extends ScalarExpr<T, ?>> CollectionPipeline<R> fresh(Function<R, T> time, TemporalAmount age) {
        return input.with(WrittenChecks.note(input.draft.then(binder -> {
            if (age.toString().contains("-")) {
                throw Caller.error(Code.INVALID_ARGUMENT, "An age cannot be negative.");
            }
            R row = input.input(binder);
            return Checks.step(
                            binder,
                            row,
                            level,
                            true,
                            any -> Expressions.Const(true),
                            each -> Expressions.StringJoin(Aggregations.Maximum(time.apply(each))))
                    .noting(new MaxAge(named(time.apply(row)), age.toString(), ZoneOffset.UTC.getId()));
        })));
    }

    <Q extends Row> CollectionPipeline<R> references(
            CollectionStream<Q> other, Function<R, ? extends Expr<?>> key, Function<Q, ? extends Expr<?>> otherKey) {
        return input.with(WrittenChecks.note(input.draft.then(binder -> {
            CheckStep.Reference reference = new CheckStep.Reference(
                    binder.read(other.draft),
                    input.joining(JoinKind.ANTI, other).matches(binder, key, otherKey));
            String stream = other.draft.name();
            Function<R, StringExpr> message =
                    row -> Expressions.StringJoin(shown(key.apply(row)), " is in no row of " + stream);
            return Checks.step(binder, input.input(binder), level, false, row -> complete(key.apply(row)), message)
                    .explained(
                            named(key.apply(input.input(binder))) + " is found in " + stream, Optional.of(reference));
        })));
    }
}
