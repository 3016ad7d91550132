package dev.edk.dsl;

import dev.edk.diagnostic.Code;
import dev.edk.internal.format.text.Form;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.ColumnHistory;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
    private final Map<String, Column> annotations;
    private final Function<T, @Nullable Object> encoder;
    private final Function<Object, T> decoder;
    private final @Nullable T absent;
    private final boolean localTimes;
    private final Optional<Form> form;

    /** {@code parts} are the types that it is made of. */
    DataType(
            Type type,
            E model,
            Map<String, Column> annotations,
            Function<T, @Nullable Object> encoder,
            Function<Object, T> decoder,
            List<? extends DataType<?, ?>> parts) {
        this(
                type,
                model,
                annotations,
                encoder,
                decoder,
                null,
                parts.stream().anyMatch(DataType::hasLocalTimes),
                Optional.empty());
    }

    /** {@code absent} is the Java value of null. */
    DataType(
            Type type,
            E model,
            Map<String, Column> annotations,
            Function<T, @Nullable Object> encoder,
            Function<Object, T> decoder,
            @Nullable T absent,
            boolean localTimes,
            Optional<Form> form) {
        this.form = form;
        this.type = type;
        this.model = model;
        this.annotations = annotations;
        this.encoder = encoder;
        this.decoder = decoder;
        this.absent = absent;
        this.localTimes = localTimes;
    }

    /** Whether it has a {@code LocalDateTime} anywhere. */
    final boolean hasLocalTimes() {
        return localTimes;
    }

    /** The type as a pipeline sees it. */
    public final Type type() {
        return type;
    }

    /** The same type, with null allowed. */
    public final DataType<E, T> nullable() {
        return new DataType<>(type.orNull(), model, annotations, encoder, decoder, absent, localTimes, form);
    }

    final Optional<Form> form() {
        return form;
    }

    final DataType<E, T> inForm(Form.Of of, List<String> names) {
        return new DataType<>(
                type, model, annotations, encoder, decoder, absent, localTimes, Optional.of(new Form(of, names)));
    }

    /** A Java value in the form of {@link dev.edk.internal.value.Values}, not yet checked. */
    public final @Nullable Object encode(@Nullable T value) {
        return value == null ? null : encoder.apply(value);
    }

    /** The Java value of one in the form of {@link dev.edk.internal.value.Values}. */
    public final @Nullable T decode(@Nullable Object value) {
        return value == null ? absent : decoder.apply(value);
    }

    final E model() {
        return model;
    }

    final E expression(Node node) {
        return Calls.like(model, node);
    }

    /** Those of its fields, by their path within this type. */
    final Map<String, Column> annotations() {
        return annotations;
    }

    /** The names in files of renamed fields, by their path within this type. */
    final Map<String, String> headers() {
        return RowFields.headers(annotations);
    }

    /** What its columns were, for a source of this type. */
    final Map<String, ColumnHistory> histories() {
        Map<String, ColumnHistory> histories = RowFields.histories(annotations);
        histories.forEach((path, history) -> {
            if (path.contains(".") || type.kind() != Kind.STRUCT) {
                throw Caller.error(
                        Code.INVALID_ARGUMENT,
                        "`optional` and `formerly` hold for a source's own columns, and " + Text.quote(path)
                                + " lies within one.",
                        "Take them off that field. In JSON, a nullable field may be missing as it is.");
            }
            if (history.optional() && !type.field(path).nullable()) {
                throw Caller.error(
                        Code.INVALID_ARGUMENT,
                        "The column " + Text.quote(path)
                                + " is optional, and so is null in files that lack it, but its type does not allow null.",
                        "Declare it @Nullable, and a number as a Long or a Double.");
            }
        });
        return histories;
    }

    @Override
    public final String toString() {
        return type.toString();
    }
}
