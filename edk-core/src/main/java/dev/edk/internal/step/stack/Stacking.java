package dev.edk.internal.step.stack;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.graph.expression.Typing;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.rows.Script;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.internal.lower.scalar.LogicSql;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.step.CompositeKeys;
import dev.edk.internal.step.StepSite;
import dev.edk.internal.text.Text;
import dev.edk.type.Field;
import dev.edk.type.KeyPart;
import dev.edk.type.KeyParts;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What a union and a concatenation share. Each map is by the inputs' labels, and has the step's own input first. */
final class Stacking {
    private Stacking() {}

    static List<Field> sharedColumns(Map<String, StreamType> inputs, UnaryOperator<String> shown) {
        List<String> names = inputs.values().iterator().next().value().names();
        inputs.entrySet().stream().skip(1).forEach(each -> {
            List<String> own = each.getValue().value().names();
            Typing.require(
                    Set.copyOf(own).equals(Set.copyOf(names)),
                    shown.apply(each.getKey()) + " has the columns " + Text.quoteAll(own) + ", but they must be "
                            + Text.quoteAll(names) + ".");
        });
        List<Field> columns = new ArrayList<>();
        for (String name : names) {
            Stream<Type> types =
                    inputs.values().stream().map(rows -> rows.value().field(name));
            columns.add(new Field(name, types.reduce(Type::union).orElseThrow()));
        }
        return columns;
    }

    /** Keys of different types become the cases of a variant. */
    static Type sharedKey(Map<String, StreamType> inputs) {
        List<Field> keys = inputs.entrySet().stream()
                .map(each -> new Field(each.getKey(), each.getValue().key().orElseThrow()))
                .toList();
        Optional<Type> shared = Optional.of(keys.get(0).type());
        for (Field key : keys) {
            shared = shared.flatMap(key.type()::tryUnion);
        }
        return shared.orElseGet(() -> Type.variant(keys));
    }

    /**
     * Of the labelled inputs of a union or, if {@code shown}, of a concatenation. Parts of one name become one. Empty where {@code source} and
     * {@code key} are values as they stand.
     */
    static Optional<KeyParts> keyParts(Map<String, StreamType> inputs, Type key, boolean shown) {
        if (shown && inputs.values().stream().allMatch(CompositeKeys::plain)) {
            return Optional.empty();
        }
        Map<String, List<KeyPart>> origins = new LinkedHashMap<>();
        List<KeyPart> taken = new ArrayList<>();
        inputs.forEach((label, rows) -> rows.keyParts().values().stream()
                .filter(part -> taken.stream().noneMatch(earlier -> alike(earlier, part)))
                .forEachOrdered(part -> {
                    taken.add(part);
                    origins.computeIfAbsent(label, any -> new ArrayList<>()).add(stacked(part, inputs, key, shown));
                }));
        List<KeyPart> parts = new ArrayList<>(CompositeKeys.named(origins));
        if (shown) {
            parts.add(
                    0,
                    new KeyPart(
                            "source",
                            Type.STRING,
                            List.of(List.of("source")),
                            parts.stream().anyMatch(KeyPart::shown)));
        }
        return Optional.of(new KeyParts(
                parts,
                !shown
                        || inputs.values().stream()
                                .anyMatch(rows -> rows.keyParts().positional())));
    }

    private static boolean alike(KeyPart one, KeyPart other) {
        return one.name().equals(other.name())
                && one.type().tryUnion(other.type()).isPresent();
    }

    /** One part, from all the inputs that have it. */
    private static KeyPart stacked(KeyPart first, Map<String, StreamType> inputs, Type key, boolean shown) {
        Map<String, KeyPart> own = new LinkedHashMap<>();
        inputs.forEach((label, rows) -> rows.keyParts().values().stream()
                .filter(part -> alike(part, first))
                .forEach(part -> own.put(label, part)));
        Type type = own.values().stream()
                .map(KeyPart::type)
                .reduce(first.type(), Type::union)
                .orNullIf(own.size() < inputs.size());
        if (own.size() == inputs.size()
                && own.values().stream().allMatch(part -> part.paths().equals(first.paths()))
                && inputs.values().stream()
                        .allMatch(rows -> rows.key().orElseThrow().tryUnion(key).isPresent())) {
            return first.within("key").with(first.name(), type).shownIf(shown && first.shown());
        }
        return new KeyPart(
                first.name(),
                type,
                own.entrySet().stream()
                        .flatMap(each -> each.getValue().within(KeyPart.INPUT + each.getKey()).paths().stream())
                        .toList(),
                // What a column of its input holds is in that column of the result too.
                shown
                        && own.entrySet().stream()
                                .anyMatch(each -> requireNonNull(inputs.get(each.getKey()))
                                        .shownKeyColumns(Map.of())
                                        .containsValue(each.getValue())));
    }

    /** Each part's mark leads its rows' keys, and fills any column that the output adds. */
    static Stage lower(StepSite site, Map<String, Stage> parts, BiFunction<String, Integer, Term> marks) {
        Script script = site.script();
        StreamType output = site.output();
        Sql sql = script.sql();
        Type keyType = output.key().orElseThrow();
        Type inner = keyType.field("key");
        List<Stage> marked = new ArrayList<>();
        parts.forEach((label, part) -> {
            Term mark = marks.apply(label, marked.size());
            Term key = part.key().orElseThrow();
            String converted = key.type().tryUnion(inner).isPresent()
                    ? sql.widen(key, inner).sql()
                    : LogicSql.variant(sql, inner, label, key);
            Rows rows = Rows.of(script, part);
            rows.keyBy(new Term(sql.struct(keyType, List.of(mark, converted)), keyType));
            List<String> own = part.type().value().names();
            List<Term> values = output.columns().stream()
                    .map(column -> own.contains(column.name())
                            ? sql.widen(part.columns().get(own.indexOf(column.name())), column.type())
                            : mark)
                    .toList();
            marked.add(rows.toStage(values, output));
        });
        return Stage.union(script, marked);
    }
}
