package dev.edk.dsl;

import dev.edk.internal.format.text.Form;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.value.Values;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The type of a {@link Schema} record: the {@code TYPE} of its generated row class. */
public final class RowType<R extends Row, T> extends DataType<R, T> {
    /** A component of the record. For generated code. */
    public record Member<T, V>(String name, DataType<?, V> type, Function<T, V> getter) {
        @Nullable
        Object encode(T owner) {
            return type.encode(getter.apply(owner));
        }

        /** The same component, reached through the record that includes its own. */
        <O> Member<O, V> within(Function<O, T> included) {
            return new Member<>(
                    name,
                    type,
                    owner -> Optional.ofNullable(included.apply(owner))
                            .map(getter)
                            .orElse(null));
        }
    }

    /** The Java values of one record's components. For generated code. */
    public static final class Components {
        private final List<?> values;

        private Components(List<?> values) {
            this.values = values;
        }

        /** The value of the component at an index. */
        @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
        public <V> V get(int index) {
            return (V) values.get(index);
        }
    }

    private final List<Member<T, ?>> members;
    private final Function<Components, T> constructor;

    private RowType(
            Type type,
            R model,
            Map<String, Column> annotations,
            List<Member<T, ?>> members,
            Function<Components, T> constructor) {
        super(
                type,
                model,
                annotations,
                value -> members.stream().map(member -> member.encode(value)).toList(),
                value -> constructor.apply(new Components(IntStream.range(0, members.size())
                        .mapToObj(i ->
                                members.get(i).type().decode(Values.parts(value).get(i)))
                        .toList())),
                members.stream().map(Member::type).toList());
        this.members = members;
        this.constructor = constructor;
    }

    /** For generated code. */
    @SuppressWarnings("unchecked")
    public static <R extends Row, T> RowType<R, T> of(
            R blank, List<Member<T, ?>> members, Function<Components, T> constructor) {
        Type type = Type.struct(members.stream()
                .map(member -> new Field(member.name(), member.type().type()))
                .toList());
        Map<String, Expr<?>> models = new HashMap<>();
        Map<String, Column> annotations = RowFields.annotations(blank);
        for (Member<T, ?> member : members) {
            models.put(member.name(), member.type().model());
            member.type().annotations().forEach((path, column) -> annotations.put(member.name() + "." + path, column));
        }
        return new RowType<>(type, (R) blank.bind(Calls.blank(type), models), annotations, members, constructor);
    }

    /** As {@link #of}, where the first member has {@link Include}. For generated code. */
    public static <R extends Row, T> RowType<R, T> including(
            R blank, List<Member<T, ?>> members, Function<Components, T> constructor) {
        return including(blank, members.get(0), members.subList(1, members.size()), constructor);
    }

    private static <R extends Row, T, V> RowType<R, T> including(
            R blank, Member<T, V> first, List<Member<T, ?>> own, Function<Components, T> constructor) {
        RowType<?, V> included = (RowType<?, V>) first.type();
        List<Member<T, ?>> columns = new ArrayList<>();
        included.members.forEach(member -> columns.add(member.within(first.getter())));
        int count = columns.size();
        columns.addAll(own);
        return of(blank, columns, flat -> {
            List<@Nullable Object> values = new ArrayList<>(flat.values.subList(count, flat.values.size()));
            values.add(0, included.constructor.apply(new Components(flat.values.subList(0, count))));
            return constructor.apply(new Components(values));
        });
    }

    /** Those of its columns' forms that are wanted, by the column's name. */
    Map<String, Form> forms(Predicate<Form> wanted) {
        Map<String, Form> forms = new LinkedHashMap<>();
        members.forEach(
                member -> member.type().form().filter(wanted).ifPresent(form -> forms.put(member.name(), form)));
        return forms;
    }

    /** A row that only stands for its class. For generated code. */
    public static <R extends Row> R blank(RowType<R, ?> type) {
        return type.model();
    }

    /** A row's columns of this type, without any that a subclass has added. For generated code. */
    public static <R extends Row> R narrowed(RowType<R, ?> type, R row) {
        Node whole = row.node();
        Map<String, Node> columns = new LinkedHashMap<>();
        type.type().names().forEach(name -> columns.put(name, Nodes.get(whole, name)));
        Map<String, String> descriptions =
                new TreeMap<>(whole instanceof Node.Struct made ? made.descriptions() : Map.of());
        descriptions.keySet().retainAll(columns.keySet());
        return type.expression(Nodes.struct(columns, descriptions));
    }
}
