package dev.edk.internal.value;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.edk.diagnostic.Code;
import dev.edk.internal.text.Text;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The scalars that programs have, as {@link Values}. */
public final class JavaValues {
    /** A duration is its seconds. */
    public static final Type SECONDS = Type.decimal(28, 9);

    private static final Map<Class<?>, Type> PLAIN = Map.of(
            Boolean.class,
            Type.BOOLEAN,
            Long.class,
            Type.INTEGER,
            Double.class,
            Type.FLOAT,
            String.class,
            Type.STRING,
            LocalDate.class,
            Type.DATE,
            Instant.class,
            Type.DATE_TIME);

    private JavaValues() {}

    /** What stands for a value. Any that is none of these is given back as it is. */
    public static Object plain(Object value) {
        if (value instanceof Integer || value instanceof Short) {
            return ((Number) value).longValue();
        }
        if (value instanceof Float number) {
            // By its digits, so that 0.1f is 0.1.
            return Double.valueOf(NumberOutput.toString(number, true));
        }
        if (value instanceof Enum<?> name) {
            return name.name();
        }
        if (value instanceof UUID) {
            return value.toString();
        }
        if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        if (value instanceof LocalDateTime time) {
            return time.toInstant(ZoneOffset.UTC);
        }
        if (value instanceof OffsetDateTime time) {
            return time.toInstant();
        }
        if (value instanceof Duration length) {
            return BigDecimal.valueOf(length.getSeconds()).add(BigDecimal.valueOf(length.getNano(), SECONDS.scale()));
        }
        return value instanceof YearMonth month ? month.atDay(1) : value;
    }

    /** A scalar with its type. Empty for null, and for an empty Optional. */
    public static Optional<Constant> constant(@Nullable Object value) {
        Optional<?> present = value instanceof Optional<?> optional ? optional : Optional.ofNullable(value);
        return present.map(JavaValues::plain)
                .map(plain -> new Constant(
                        typeOf(plain)
                                .orElseThrow(
                                        () -> Code.TYPE_MISMATCH.error(
                                                "A " + plain.getClass().getSimpleName()
                                                        + " cannot stand for a value here.",
                                                "Give a primitive value, a BigDecimal, a String, an enum, a UUID, an Instant, a LocalDate, a LocalDateTime, a LocalTime, an OffsetDateTime, a YearMonth or a Duration.")),
                        plain));
    }

    /** Of a {@link #plain} value. Empty if it is no scalar. */
    public static Optional<Type> typeOf(Object plain) {
        return plain instanceof BigDecimal number
                ? Optional.of(Type.decimalHolding(
                        Math.max(0, number.precision() - number.scale()), Math.max(0, number.scale())))
                : Optional.ofNullable(PLAIN.get(plain.getClass()));
    }

    /** A value of a type, which is checked, or throws {@link BadValue}. A number may be of another kind if it fits exactly. */
    public static @Nullable Object as(Type type, @Nullable Object value) {
        Constant given = constant(value).orElse(null);
        if (given == null || given.type().kind() == type.kind()) {
            return Values.canonical(type, given == null ? null : given.value());
        }
        String text = ScalarText.print(requireNonNull(given.value()));
        if (given.type().kind().number() && type.kind().number()) {
            return ScalarText.parse(type, text, ZoneOffset.UTC);
        }
        throw ScalarText.notA(type, text);
    }

    /** The values of a key's columns, from one value, from a list of them, or from a record with their names. */
    public static List<@Nullable Object> key(List<Field> columns, @Nullable Object key) {
        List<String> names = columns.stream().map(Field::name).toList();
        List<?> given = key instanceof List<?> list
                ? list
                : key instanceof Record record ? components(record, names) : Values.tuple(key);
        String help = "The key is " + Type.struct(columns) + ". Give its values in that order.";
        if (given.size() != columns.size()) {
            throw Code.TYPE_MISMATCH.error(
                    "The key has " + Text.count(columns.size(), "value") + ", " + Text.quoteAll(names)
                            + ", and was given " + given.size() + ".",
                    help);
        }
        List<@Nullable Object> values = new ArrayList<>();
        for (Field column : columns) {
            try {
                values.add(as(column.type(), given.get(values.size())));
            } catch (BadValue e) {
                throw e.in(column.name()).withHelp(help).as(Code.TYPE_MISMATCH).error();
            }
        }
        return values;
    }

    /** A record of one component stands for a key of one column, whatever its name. */
    private static List<@Nullable Object> components(Record record, List<String> names) {
        List<RecordComponent> all = List.of(record.getClass().getRecordComponents());
        List<@Nullable Object> values = new ArrayList<>();
        for (String name : names) {
            RecordComponent component = all.stream()
                    .filter(each -> each.getName().equals(name) || (all.size() == 1 && names.size() == 1))
                    .findFirst()
                    .orElseThrow(() -> Code.TYPE_MISMATCH.error(
                            "The key has " + Text.quoteAll(names) + ", and "
                                    + record.getClass().getSimpleName() + " has no " + Text.quote(name) + ".",
                            "Give a record with those names, or a list of the values in that order."));
            try {
                Method accessor = component.getAccessor();
                accessor.setAccessible(true);
                values.add(accessor.invoke(record));
            } catch (ReflectiveOperationException e) {
                throw new LinkageError(component.toString(), e);
            }
        }
        return values;
    }
}
