package dev.edk.internal.function;

import dev.edk.diagnostic.Code;
import dev.edk.internal.value.Constant;
import dev.edk.internal.value.Values;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.util.List;

/** The author's own function, aggregation or grouper as a graph holds it. {@code bundle} is the object and its classes, packed as text. */
public record CustomCode(String name, Type result, boolean merges, List<String> figures, String bundle) {
    /** The result type rides along as the element of an empty array. */
    private static Type shape(Type result) {
        return Type.struct(
                new Field("name", Type.STRING),
                new Field("result", Type.array(result)),
                new Field("merges", Type.BOOLEAN),
                new Field("figures", Type.array(Type.STRING)),
                new Field("bundle", Type.STRING));
    }

    public Constant constant() {
        return new Constant(shape(result), List.of(name, List.of(), merges, figures, bundle));
    }

    static CustomCode of(Constant constant) {
        Type list = constant.type().field("result");
        if (list.kind() != Kind.ARRAY || !constant.type().equals(shape(list.element()))) {
            throw Code.TYPE_MISMATCH.error("This is not the code of a ScalarFunction, an Aggregator or a Bucketer.");
        }
        List<?> parts = Values.parts(constant.value());
        return new CustomCode(
                (String) parts.get(0),
                list.element(),
                (Boolean) parts.get(2),
                Values.parts(parts.get(3)).stream().map(String.class::cast).toList(),
                (String) parts.get(4));
    }
}
