package dev.edk.dsl;

import dev.edk.internal.value.Values;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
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
    }

    /** The Java values of one record's components. For generated code. */
    public static final class Components {
        private final List<?> values;

        private Components(List<?> values) {
            this.values = values;
        }

        @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
        public <V> V get(int index) {
            return (V) values.get(index);
        }
    }

    private RowType(
            Type type,
            R model,
            Map<String, String> headers,
            List<Member<T, ?>> members,
            Function<Components, T> constructor) {
        super(
                type,
                model,
                headers,
                value -> members.stream().map(member -> member.encode(value)).toList(),
                value -> constructor.apply(new Components(IntStream.range(0, members.size())
                        .mapToObj(i ->
                                members.get(i).type().decode(Values.parts(value).get(i)))
                        .toList())));
    }

    /** For generated code. */
    @SuppressWarnings("unchecked")
    public static <R extends Row, T> RowType<R, T> of(
            R blank, List<Member<T, ?>> members, Function<Components, T> constructor) {
        Type type = Type.struct(members.stream()
                .map(member -> new Field(member.name(), member.type().type()))
                .toList());
        Map<String, Expr<?>> models = new HashMap<>();
        Map<String, String> headers = RowFields.headers(blank);
        for (Member<T, ?> member : members) {
            models.put(member.name(), member.type().model());
            member.type().headers().forEach((path, header) -> headers.put(member.name() + "." + path, header));
        }
        return new RowType<>(type, (R) blank.bind(Calls.blank(type), models), headers, members, constructor);
    }
}
