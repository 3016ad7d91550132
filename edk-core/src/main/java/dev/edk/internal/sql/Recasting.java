package dev.edk.internal.sql;

import dev.edk.type.Field;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Gives a value another type. It is null where that type has no such value, or none is known to stand for it. */
public record Recasting(Sql sql) {
    public String of(Term value, Type type) {
        Type from = value.type();
        if (from.required().equals(type.required())) {
            return value.sql();
        }
        if (from.kind().number() && type.kind().number()) {
            // By its digits, a decimal becomes the nearest float.
            return sql.tryCast(type.kind() == Kind.FLOAT ? sql.cast(value, Type.STRING) : value, type);
        }
        if (Set.of(Kind.INTEGER, Kind.STRING).equals(EnumSet.of(from.kind(), type.kind()))) {
            return sql.tryCast(value, type);
        }
        if (from.kind().sequence()
                && type.kind().sequence()
                && (from.kind() == Kind.DICT) == (type.kind() == Kind.DICT)) {
            return elements(value, type);
        }
        return from.kind() == type.kind() && !Stored.fieldless(from)
                ? fields(value, type, name -> name)
                : sql.literal(type, null);
    }

    /** Whether a value is lost on the way: it does not come back as it was. */
    public String loses(Term value, Term recast) {
        return "(" + of(recast.orNull(), value.type()) + " IS DISTINCT FROM " + value + ")";
    }

    private String elements(Term list, Type type) {
        if (type.kind() != Kind.ARRAY && list.type().kind() == Kind.ARRAY) {
            return sql.literal(type, null);
        }
        Type element = type.element();
        Term recast = new Term(
                sql.each(Idiom.LIST_MAP, list, each -> of(each, element)),
                Type.array(element.orNull()).orNull());
        return sql.cast(
                sql.let(
                        recast,
                        all -> Sql.when(
                                element.nullable()
                                        ? "true"
                                        : sql.of(
                                                        Idiom.LIST_SIZE,
                                                        sql.each(Idiom.LIST_FILTER, all, each -> each + " IS NULL"))
                                                + " = 0",
                                type.kind() == Kind.ARRAY ? all.sql() : sql.sorted(all))),
                type);
    }

    /** Of a struct or a variant. {@code origin} gives the name that each of the type's fields has in the value. */
    public String fields(Term value, Type type, UnaryOperator<String> origin) {
        List<String> held =
                Stored.fields(value.type()).stream().map(Field::name).toList();
        return sql.cast(
                sql.letNonNull(value, whole -> {
                    List<String> parts = new ArrayList<>();
                    List<String> required = new ArrayList<>();
                    for (Field field : Stored.fields(type)) {
                        String name = origin.apply(field.name());
                        String part = held.contains(name)
                                ? of(sql.field(whole, name), field.type())
                                : sql.literal(field.type(), null);
                        parts.add(part);
                        if (!field.type().nullable()) {
                            required.add(part + " IS NOT NULL");
                        }
                    }
                    for (String name : type.kind() == Kind.VARIANT ? type.names() : List.<String>of()) {
                        String payload = parts.get(1 + type.indexOf(name));
                        required.add(Sql.fill("($0 <> $1 OR $2 IS NOT NULL)", parts.get(0), sql.text(name), payload));
                    }
                    return Sql.when(Sql.chain("AND", required), sql.struct(type, parts));
                }),
                type);
    }
}
