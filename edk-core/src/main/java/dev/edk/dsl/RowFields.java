package dev.edk.dsl;

import dev.edk.diagnostic.Code;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.ColumnHistory;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads and sets the expression fields of row classes. */
final class RowFields {
    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            if (type == Row.class) {
                return List.of();
            }
            List<Field> fields = new ArrayList<>(get(type.getSuperclass()));
            for (Field field : type.getDeclaredFields()) {
                if (!field.isSynthetic()
                        && !Modifier.isStatic(field.getModifiers())
                        && !Modifier.isPrivate(field.getModifiers())
                        && Expr.class.isAssignableFrom(field.getType())) {
                    field.setAccessible(true);
                    fields.add(field);
                }
            }
            return List.copyOf(fields);
        }
    };

    private RowFields() {}

    /** The kept columns, then the row's own. A field replaces an earlier column of its name, in that column's place. */
    static Map<String, Expr<?>> read(Row row, Map<String, Expr<?>> kept) {
        Map<String, Expr<?>> columns = new LinkedHashMap<>(kept);
        List<Field> fields = FIELDS.get(row.getClass());
        for (Field field : fields) {
            Expr<?> value = get(field, row);
            if (value != null) {
                columns.put(field.getName(), value);
            }
        }
        for (Field field : fields) {
            checkedColumn(field, columns);
        }
        return columns;
    }

    static void write(Row row, Map<String, Expr<?>> columns) {
        FIELDS.get(row.getClass()).forEach(field -> set(field, row, columns));
    }

    /** Fills the fields that a new row shares with the row that it copies. */
    static void inherit(Row row, Row source, Map<String, Expr<?>> columns) {
        FIELDS.get(row.getClass()).stream()
                .filter(field -> field.getDeclaringClass().isInstance(source))
                .forEach(field -> set(field, row, columns));
    }

    /** The annotation of each column that has one. */
    static Map<String, Column> annotations(Row row) {
        Map<String, Column> columns = new TreeMap<>();
        for (Field field : FIELDS.get(row.getClass())) {
            Column column = field.getAnnotation(Column.class);
            if (column != null) {
                columns.put(field.getName(), column);
            }
        }
        return columns;
    }

    static Map<String, String> headers(Row row) {
        return headers(annotations(row));
    }

    /** The names in files of those columns that give one. */
    static Map<String, String> headers(Map<String, Column> annotations) {
        Map<String, String> headers = new TreeMap<>();
        annotations.forEach((path, column) -> headers.put(path, column.value()));
        headers.values().removeIf(String::isEmpty);
        return headers;
    }

    /** Of those columns that declare any. */
    static Map<String, ColumnHistory> histories(Map<String, Column> annotations) {
        Map<String, ColumnHistory> histories = new TreeMap<>();
        annotations.forEach((name, column) -> {
            if (column.optional() || column.formerly().length > 0) {
                histories.put(name, new ColumnHistory(column.optional(), List.of(column.formerly())));
            }
        });
        return histories;
    }

    /** The {@link Description} of each of the row's fields, but for those that it shares with the row that it copies. */
    static Map<String, String> descriptions(Row row, @Nullable Row copied) {
        Map<String, String> texts = new TreeMap<>();
        for (Field field : FIELDS.get(row.getClass())) {
            Description description = field.getAnnotation(Description.class);
            if (description != null && !field.getDeclaringClass().isInstance(copied)) {
                texts.put(field.getName(), description.value());
            } else {
                texts.remove(field.getName());
            }
        }
        return texts;
    }

    /** The descriptions that a type declares for its columns, and as in "address.city" for the fields of those. */
    static Map<String, String> declared(Expr<?> model) {
        Map<String, String> texts = new TreeMap<>();
        if (model instanceof Row row) {
            texts.putAll(descriptions(row, null));
            row.columns()
                    .forEach((name, column) ->
                            declared(column).forEach((path, text) -> texts.put(name + "." + path, text)));
        }
        return texts;
    }

    private static Expr<?> checkedColumn(Field field, Map<String, Expr<?>> columns) {
        Expr<?> column = columns.get(field.getName());
        if (column == null) {
            throw Caller.error(
                    Code.UNKNOWN_COLUMN,
                    "Column " + Text.quote(field.getName()) + " has no expression.",
                    "Give the field a value where it is declared.");
        }
        if (!field.getType().isInstance(column)) {
            throw Caller.error(
                    Code.TYPE_MISMATCH,
                    "Column " + Text.quote(field.getName()) + " of "
                            + field.getDeclaringClass().getSimpleName() + " is replaced with another type, "
                            + column.node().type() + ".",
                    "Give the new column another name, or start from `new Row(fields)`.");
        }
        return column;
    }

    private static @Nullable Expr<?> get(Field field, Row row) {
        try {
            return (Expr<?>) field.get(row);
        } catch (IllegalAccessException e) {
            throw new LinkageError(field.toString(), e);
        }
    }

    private static void set(Field field, Row row, Map<String, Expr<?>> columns) {
        try {
            field.set(row, checkedColumn(field, columns));
        } catch (IllegalAccessException e) {
            throw new LinkageError(field.toString(), e);
        }
    }
}
