package dev.edk.internal.graph.step;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Text;
import dev.edk.internal.function.Operator;
import dev.edk.internal.function.summary.Grouper;
import dev.edk.internal.graph.expression.ImmutableNode;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.expression.Scope;
import dev.edk.internal.graph.expression.Scope.Place;
import dev.edk.internal.graph.expression.Typing;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks a step against its input, and infers its output. */
public final class StepTypes implements Step.Visitor<StreamType> {
    private static final int MOST_CUBE_PARTS = 6;

    private final StreamType input;
    private final Scope scope;

    private final VisibleRows visible;
    private final Function<String, VisibleRows> streams;

    private StepTypes(VisibleRows visible, Function<String, VisibleRows> streams) {
        this.visible = visible;
        this.streams = streams;
        this.input = visible.type();
        this.scope = Scope.of(visible, streams);
    }

    static StreamType output(Step step, VisibleRows visible, Function<String, VisibleRows> streams) {
        StreamType input = visible.type();
        try {
            boolean takesValue = step instanceof Step.Select
                    || step instanceof Step.Disaggregate
                    || (step instanceof Step.Check check && !check.summary());
            if (!takesValue) {
                collection(input, "The input of this step");
            }
            return step.accept(new StepTypes(visible, streams))
                    .withKeyCopies(step.accept(
                            new KeyCopies(input, name -> streams.apply(name).type())));
        } catch (EdkException e) {
            throw e.at(step.at());
        }
    }

    private static StreamType collection(StreamType type, String what) {
        Typing.require(type.keyed(), what + " must be a collection, but is " + type + ".");
        return type;
    }

    /** The type of a disaggregation's element: of a dict, the value. */
    public static Type item(Type items) {
        return items.kind() == Kind.DICT ? items.value() : items.element();
    }

    /** The type of what tells a disaggregation's elements apart: the index, the element or the dict key. */
    public static Type itemKey(Type items) {
        return items.kind() == Kind.ARRAY ? Type.INTEGER : items.fields().get(0).type();
    }

    public static Optional<String> keyName(Node key) {
        if (key instanceof Node.Variable variable
                && EarlierRows.original(variable.name()).startsWith(Scope.ROW)) {
            return Optional.of(EarlierRows.original(variable.name()).substring(Scope.ROW.length()));
        }
        return Optional.of(key instanceof Node.Get get ? get.field() : "key");
    }

    @Override
    public StreamType filter(Step.Filter step) {
        Typing.condition(step.condition());
        scope.check(step.condition(), Place.COLUMN);
        return input;
    }

    @Override
    public StreamType select(Step.Select step) {
        scope.checkRow(step.value(), input.keyed() ? Place.COLUMN : Place.ROW);
        return input.withValue(step.value().type());
    }

    @Override
    public StreamType aggregate(Step.Aggregate step) {
        step.key().ifPresent(this::groupKey);
        scope.checkSummary(step.value(), step.key().map(Node::type));
        return new StreamType(
                step.key().map(Node::type),
                step.key().flatMap(StepTypes::keyName),
                step.value().type());
    }

    private void groupKey(Node key) {
        scope.checkRow(key, Place.GROUP_KEY);
        List<Node> elements = Nodes.all(key)
                .filter(node -> node instanceof Node.Call call
                        && call.function() == Grouper.PER_ELEMENT
                        && call.type().kind() != Kind.STRUCT)
                .toList();
        if (Set.copyOf(elements).size() < elements.size()) {
            throw Code.MISPLACED
                    .because("A key uses PerElement of one set twice, and both would stand for the same element.")
                    .withHelp("For pairs of elements, `disaggregate` the set first.")
                    .error();
        }
        if (Nodes.groupers(key).stream()
                        .filter(call -> call.function() == Grouper.SESSION)
                        .count()
                > 1) {
            throw Code.MISPLACED
                    .because(
                            "A group key can hold one Session only, because a session is found within the rest of the key.")
                    .error();
        }
    }

    private void keyWithTotals(Node key) {
        groupKey(key);
        Set<Operator> groupers =
                Nodes.groupers(key).stream().map(Node.Call::function).collect(Collectors.toSet());
        if (groupers.contains(Grouper.SESSION)
                || (groupers.contains(Grouper.INCLUDING)
                        && (groupers.contains(Grouper.QUANTILES) || groupers.contains(Grouper.CUSTOM_TWO_PASS)))) {
            throw Code.MISPLACED
                    .because(
                            "With Session, or with Quantiles or a TwoPassBucketer beside Including, the margins would have other buckets than the groups that they total.")
                    .withHelp(
                            "Make the session a column with SessionId, or leave rows out with `filter`, in an earlier step.")
                    .error();
        }
    }

    private static Type parts(Node key) {
        Typing.require(
                key instanceof Node.Struct struct && !struct.names().isEmpty(),
                "This step takes a key of named parts.");
        return key.type();
    }

    @Override
    public StreamType rollup(Step.Rollup step) {
        int parts = parts(step.key()).fields().size();
        if (step.cube() && parts > MOST_CUBE_PARTS) {
            throw Code.TOO_COMPLEX
                    .because("A cube summarises the rows once for each choice of its key's parts, so it takes "
                            + MOST_CUBE_PARTS + " at most.")
                    .withHelp("Use `rollup`, or several cubes.")
                    .error();
        }
        keyWithTotals(step.key());
        Type key = Step.Rollup.keyType(step.key().type(), step.cube());
        scope.checkSummary(step.value(), Optional.of(key));
        return StreamType.collection(key, Optional.of("key"), step.value().type());
    }

    @Override
    public StreamType fillGaps(Step.FillGaps step) {
        Type key = parts(step.key());
        scope.check(step.key(), Place.ROW);
        key.fields().get(key.fields().size() - 1).type().union(Type.DATE);
        Typing.require(
                step.bounds().size() % 2 == 0 && step.bounds().size() <= 2, "The bounds are a first and a last date.");
        for (Node bound : step.bounds()) {
            scope.empty().check(bound, Place.ROW);
            bound.type().union(Type.DATE);
        }
        return StreamType.collection(
                key,
                Optional.of("key"),
                Type.struct(input.columns().stream()
                        .map(column -> new Field(
                                column.name(),
                                Optional.ofNullable(step.copies().get(column.name()))
                                        .map(part -> key.field(part).union(column.type()))
                                        .orElse(column.type().orNull())))
                        .toList()));
    }

    @Override
    public StreamType orderBy(Step.OrderBy step) {
        step.order().forEach(key -> scope.check(key.value(), Place.COLUMN));
        return input;
    }

    @Override
    public StreamType versions(Step.Versions step) {
        Type key = Type.struct(parts(step.key()).fields().stream()
                .map(part -> new Field(part.name(), part.type().required()))
                .toList());
        scope.check(step.key(), Place.ROW);
        Type time = key.field(Step.Versions.FROM);
        return StreamType.collection(
                key,
                Optional.of("key"),
                Type.struct(Stream.concat(
                                input.columns().stream(),
                                Stream.of(
                                        new Field(Step.Versions.FROM, time),
                                        new Field(Step.Versions.TO, time.orNull())))
                        .toList()));
    }

    @Override
    public StreamType crosstab(Step.Crosstab step) {
        keyWithTotals(ImmutableNode.Struct.of(List.of("row", "column"), List.of(step.row(), step.column())));
        scope.checkSummary(step.value(), Optional.empty());
        Type key = Type.struct(
                new Field("row", step.row().type().orNull()),
                new Field("column", step.column().type().orNull()),
                new Field("margin", Type.STRING));
        return StreamType.collection(key, Optional.of("key"), step.value().type());
    }

    @Override
    public StreamType join(Step.Join step) {
        JoinKind kind = step.kind();
        StreamType right = collection(scope.stream(step.stream()), step.stream());
        VisibleRows joined = streams.apply(step.stream());
        Typing.require(
                (!step.on().isEmpty() || step.condition().isPresent() || kind == JoinKind.INNER_MANY)
                        && (step.asOf().isEmpty() || step.condition().isEmpty())
                        && step.value().isEmpty() == kind.filters()
                        && (step.asOf().isEmpty() || kind == JoinKind.LOOKUP || kind == JoinKind.LEFT),
                "This " + kind.label() + " lacks a key or a value, or has a part that it cannot use.");
        checkMatches(Stream.concat(step.on().stream(), step.asOf().stream()).toList(), joined);
        step.condition().ifPresent(condition -> {
            Typing.condition(condition);
            scope.withRight(visible.stage(), joined).check(condition, Place.ROW);
        });
        if (step.value().isEmpty()) {
            return input;
        }
        Node value = step.value().get();
        VisibleRows lefts = visible.optionalIf(kind.keepsUnmatchedRight());
        VisibleRows rights = joined.optionalIf(kind.keepsUnmatchedLeft());
        Scope.of(lefts, streams)
                .withRight(visible.stage(), rights)
                .with(Scope.HAS_LEFT, Type.BOOLEAN)
                .with(Scope.HAS_RIGHT, Type.BOOLEAN)
                .checkRow(value, Place.ROW);
        if (!kind.pairsKeys()) {
            return (kind == JoinKind.RIGHT ? right : input).withValue(value.type());
        }
        Type key = Type.struct(
                new Field("left", lefts.type().key().orElseThrow()),
                new Field("right", rights.type().key().orElseThrow()));
        return StreamType.collection(key, input.keyName().or(right::keyName), value.type())
                .withComposite(Optional.of(
                        CompositeKeys.paired(kind, input, right, new KeyCopies(input, scope::stream).matched(step))));
    }

    private void checkMatches(List<Step.Match> matches, VisibleRows other) {
        for (Step.Match match : matches) {
            scope.check(match.left(), Place.ROW);
            scope.empty().withRight(visible.stage(), other).check(match.right(), Place.ROW);
            match.left().type().union(match.right().type());
        }
    }

    @Override
    public StreamType union(Step.Union step) {
        Map<String, StreamType> inputs = new LinkedHashMap<>(Map.of("part0", input));
        step.streams().forEach(name -> inputs.put("part" + inputs.size(), collection(scope.stream(name), name)));
        return StreamType.collection(
                        Type.struct(new Field("part", Type.INTEGER), new Field("key", sharedKey(inputs))),
                        Optional.empty(),
                        Type.struct(sharedColumns(
                                inputs,
                                label -> step.streams().get(Integer.parseInt(label.substring("part".length())) - 1))))
                .withComposite(CompositeKeys.stacked(inputs, sharedKey(inputs), false));
    }

    @Override
    public StreamType concatenate(Step.Concatenate step) {
        Typing.require(
                !step.streams().containsKey(step.label()),
                "Two inputs have the label " + Text.quote(step.label()) + ".");
        Map<String, StreamType> inputs = new LinkedHashMap<>(Map.of(step.label(), input));
        step.streams().forEach((label, name) -> inputs.put(label, collection(scope.stream(name), name)));
        List<Field> columns = sharedColumns(inputs, label -> "Input " + Text.quote(label));
        columns.add(new Field(step.column(), Type.STRING));
        return StreamType.collection(
                        Type.struct(new Field("source", Type.STRING), new Field("key", sharedKey(inputs))),
                        inputs.values().stream()
                                .flatMap(rows -> rows.keyName().stream())
                                .findFirst(),
                        Type.struct(columns))
                .withComposite(CompositeKeys.stacked(inputs, sharedKey(inputs), true));
    }

    private List<Field> sharedColumns(Map<String, StreamType> inputs, UnaryOperator<String> shown) {
        inputs.entrySet().stream()
                .skip(1)
                .forEach(each -> Typing.require(
                        Set.copyOf(each.getValue().value().names())
                                .equals(Set.copyOf(input.value().names())),
                        shown.apply(each.getKey()) + " has the columns "
                                + Text.quoteAll(each.getValue().value().names()) + ", but they must be "
                                + Text.quoteAll(input.value().names()) + "."));
        List<Field> columns = new ArrayList<>();
        for (String name : input.value().names()) {
            columns.add(new Field(
                    name,
                    inputs.values().stream()
                            .map(rows -> rows.value().field(name))
                            .reduce(Type::union)
                            .orElseThrow()));
        }
        return columns;
    }

    /** Keys of different types become the cases of a variant. */
    private Type sharedKey(Map<String, StreamType> inputs) {
        List<Field> keys = inputs.entrySet().stream()
                .map(each -> new Field(each.getKey(), each.getValue().key().orElseThrow()))
                .toList();
        Optional<Type> shared = input.key();
        for (Field key : keys) {
            shared = shared.flatMap(key.type()::tryUnion);
        }
        return shared.orElseGet(() -> Type.variant(keys));
    }

    @Override
    public StreamType disaggregate(Step.Disaggregate step) {
        Type items = step.items().type();
        Typing.require(
                items.kind().sequence(),
                "Only an Array, a Set or a Dict can be disaggregated, but this is " + items + ".");
        scope.check(step.items(), Place.ROW);
        scope.with(Scope.ITEM, item(items)).with(Scope.ITEM_KEY, itemKey(items)).checkRow(step.value(), Place.ROW);
        Type key = input.key()
                .map(parent -> Type.struct(new Field("parent", parent), new Field("item", itemKey(items))))
                .orElse(itemKey(items));
        return StreamType.collection(key, input.keyName(), step.value().type())
                .withComposite(CompositeKeys.disaggregated(input, items));
    }

    @Override
    public StreamType topBy(Step.TopBy step) {
        if (step.count() < 0) {
            throw Code.INVALID_ARGUMENT
                    .because("The number of rows to keep cannot be negative.")
                    .error();
        }
        StepOutline.of(step).expressions().forEach(node -> scope.check(node, Place.ROW));
        return input;
    }

    @Override
    public StreamType latestBy(Step.LatestBy step) {
        scope.check(step.key(), Place.ROW);
        scope.check(step.order(), Place.ROW);
        return input;
    }

    @Override
    public StreamType keyBy(Step.KeyBy step) {
        scope.check(step.key(), Place.ROW);
        return StreamType.collection(step.key().type(), keyName(step.key()), input.value());
    }

    @Override
    public StreamType check(Step.Check step) {
        Typing.condition(step.condition());
        step.message().type().union(Type.STRING);
        for (Node node : List.of(step.condition(), step.message())) {
            if (step.summary()) {
                scope.checkSummary(node, Optional.empty());
            } else {
                scope.check(node, input.keyed() ? Place.COLUMN : Place.ROW);
            }
        }
        step.reference().ifPresent(other -> {
            collection(scope.stream(other.stream()), other.stream());
            Typing.require(
                    !step.summary() && input.keyed() && !other.on().isEmpty(),
                    "A reference is checked by key, for each row of a collection.");
            checkMatches(other.on(), streams.apply(other.stream()));
        });
        return input;
    }

    @Override
    public StreamType lateness(Step.Lateness step) {
        StreamType source = scope.stream(step.source());
        Typing.require(
                source.key().equals(input.key()) && step.allowedMicros() >= 0,
                "A watermark needs the rows' keys from " + step.source() + ", and a lateness that is not negative.");

        Scope.of(VisibleRows.of(source), streams).check(step.time(), Place.ROW);
        groupKey(step.key());
        Typing.require(
                Nodes.groupers(step.key()).stream()
                                .filter(call -> ((Grouper) call.function()).timed())
                                .count()
                        == 1,
                "Under a watermark, a group key holds one time window only.");
        Type marked = step.time().type().required();
        for (Node.Call call : Nodes.groupers(step.key())) {
            Type grouped = call.operands().get(0).type().required();
            if (((Grouper) call.function()).timed() && !grouped.equals(marked)) {
                throw Code.TYPE_MISMATCH
                        .because("The watermark is on " + marked + ", but "
                                + call.function().label() + " is on " + grouped
                                + ". A date ends at another time in each zone.")
                        .withHelp("Give both the same, converting one with toDate() or atStartOfDay().")
                        .at(call.at())
                        .error();
            }
        }
        return input;
    }
}
