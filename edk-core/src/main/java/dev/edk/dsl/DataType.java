package dev.edk.dsl;

import dev.edk.internal.graph.expression.Node;
import dev.edk.type.Type;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A type with its Java side. {@link Types} has the plain ones, and {@link Schema} generates the others.
 *
 * @param <E> the class of its expressions
 * @param <T> the class of its values
 */
public sealed class DataType<E extends Expr<?>, T> permits RowType, VariantType {
    private final Type type;
    private final E model;
    private final Map<String, String> headers;
    private final Function<T, Object> encoder;
    private final Function<Object, T> decoder;

    DataType(
            Type type, E model, Map<String, String> headers, Function<T, Object> encoder, Function<Object, T> decoder) {
        this.type = type;
        this.model = model;
        this.headers = headers;
        this.encoder = encoder;
        this.decoder = decoder;
    }

    public final Type type() {
        return type;
    }

    public final DataType<E, T> nullable() {
        return new DataType<>(type.orNull(), model, headers, encoder, decoder);
    }

    /** A Java value in the form of {@link dev.edk.internal.value.Values}, not yet checked. */
    public final @Nullable Object encode(@Nullable T value) {
        return value == null ? null : encoder.apply(value);
    }

    /** The Java value of one in the form of {@link dev.edk.internal.value.Values}. */
    public final @Nullable T decode(@Nullable Object value) {
        return value == null ? null : decoder.apply(value);
    }

    final E model() {
        return model;
    }

    final E expression(Node node) {
        return Calls.like(model, node);
    }

    /** The names in files of renamed fields, by their path within this type. */
    final Map<String, String> headers() {
        return headers;
    }

    @Override
    public final String toString() {
        return type.toString();
    }
}
