package dev.edk.internal.stored;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.diagnostic.Problems;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Recasting;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Headers;
import dev.edk.internal.workspace.record.Discards;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How stored rows take another type. {@code origins} has the stored column of each new one that has any. The values of
 * the {@code discarded} stored columns go.
 */
public record Conversion(Layout from, Layout to, Map<String, String> origins, Set<String> discarded) {
    /** So many rows have a value in a {@code column} that would be lost, or have none for one that needs it. */
    public record Loss(String column, long rows, boolean lacksValue) {}

    /** Matches columns by name, and a new one by its former names. Those may be spelt as in a file's header. */
    public static Conversion of(Layout from, Layout to, Map<String, List<String>> formerly, Set<String> discarded) {
        List<String> stored = names(from);
        Map<String, String> origins = new LinkedHashMap<>();
        for (String name : names(to)) {
            for (String former : stored.contains(name) ? List.<String>of() : formerly.getOrDefault(name, List.of())) {
                Headers.candidates(List.of(former), stored).get(0).stream()
                        .map(stored::get)
                        .filter(old -> !origins.containsValue(old))
                        .forEach(old -> origins.putIfAbsent(name, old));
            }
        }
        names(to).stream()
                .filter(name -> stored.contains(name) && !origins.containsValue(name))
                .forEach(name -> origins.put(name, name));
        origins.values().removeAll(discarded);
        return new Conversion(from, to, origins, discarded);
    }

    private static List<String> names(Layout layout) {
        return layout.type().columns().stream().map(Field::name).toList();
    }

    /** The stored columns that the new type drops or gives another type. */
    public static Set<String> changed(Layout from, Layout to) {
        return from.type().columns().stream()
                .filter(column -> !to.type().columns().contains(column))
                .map(Field::name)
                .collect(Collectors.toSet());
    }

    /** The new name of a stored column. */
    public String renamed(String stored) {
        return origins.keySet().stream()
                .filter(name -> stored.equals(origins.get(name)))
                .findFirst()
                .orElse(stored);
    }

    private Term stored(Sql sql, String name) {
        return from.columns(sql).get(names(from).indexOf(name));
    }

    private Term value(Sql sql, Field column) {
        String origin = origins.get(column.name());
        return new Term(
                origin == null
                        ? sql.literal(column.type(), null)
                        : new Recasting(sql).of(stored(sql, origin), column.type()),
                column.type());
    }

    /** The new columns under their names in files, for a SELECT from the stored rows. */
    public String columns(Sql sql) {
        return Sql.list(
                to.type().columns(),
                column -> sql.cast(value(sql, column), column.type()) + " AS "
                        + sql.name(Layout.columnName(column.name())));
    }

    /** Whether the new key is made from the columns, since the stored one said nothing beyond them and the order of the rows. */
    private boolean rekeys() {
        return !Layout.heldKey(to.type()).isEmpty()
                && (!Layout.heldKey(from.type()).isEmpty()
                        || from.type().keyParts().positional());
    }

    /** Whether a written row that has a stored key has a new one. */
    public boolean givesKeys() {
        return from.type().keyed() == to.type().keyed()
                && (rekeys()
                        || (Layout.heldKey(from.type()).isEmpty()
                                && Layout.heldKey(to.type()).isEmpty()));
    }

    private Term key(Sql sql) {
        Term key = from.key(sql).orElseThrow();
        Type type = to.type().key().orElseThrow();
        Recasting recasting = new Recasting(sql);
        return new Term(
                key.is(Kind.STRUCT) && type.kind() == Kind.STRUCT
                        ? recasting.fields(key, type, name -> origins.getOrDefault(name, name))
                        : recasting.of(key, type),
                type);
    }

    /** The query of all that the new files hold, for layouts that store their keys. */
    public String query(Sql sql, String view) {
        if (!to.type().keyed()) {
            return "SELECT " + columns(sql) + " FROM " + view;
        }
        return rekeys()
                ? Sql.fill(
                        "SELECT $0 AS $1, * FROM (SELECT $2 FROM $3)",
                        sql.cast(
                                Layout.keyOfColumns(sql, to.type()),
                                to.type().key().orElseThrow()),
                        Layout.KEY,
                        columns(sql),
                        view)
                : Sql.fill(
                        "SELECT $0 AS $1, $2 FROM $3",
                        sql.cast(key(sql), to.type().key().orElseThrow()),
                        Layout.KEY,
                        columns(sql),
                        view);
    }

    /** What the columns of some stored rows would lose. */
    public List<Loss> losses(DuckDb engine, String view) {
        Sql sql = new Sql(engine.dialect());
        Map<Loss, String> conditions = new LinkedHashMap<>();
        for (String name : names(from)) {
            if (!discarded.contains(name) && !origins.containsValue(name)) {
                conditions.put(new Loss(name, 0, false), stored(sql, name) + " IS NOT NULL");
            }
        }
        for (Field column : to.type().columns()) {
            Optional<Term> origin =
                    Optional.ofNullable(origins.get(column.name())).map(name -> stored(sql, name));
            origin.filter(old -> !old.type().required().equals(column.type().required()))
                    .ifPresent(old -> conditions.put(
                            new Loss(requireNonNull(origins.get(column.name())), 0, false),
                            new Recasting(sql).loses(old, value(sql, column))));
            if (!column.type().nullable()
                    && origin.map(old -> old.type().nullable()).orElse(true)) {
                conditions.put(
                        new Loss(column.name(), 0, true),
                        origin.map(old -> old + " IS NULL").orElse("true"));
            }
        }
        if (conditions.isEmpty()) {
            return List.of();
        }
        List<@Nullable String> counts = engine.query(
                        "SELECT " + Sql.list(conditions.values(), condition -> "count(*) FILTER (" + condition + ")")
                                + " FROM " + view)
                .get(0);
        List<Loss> all = List.copyOf(conditions.keySet());
        return IntStream.range(0, all.size())
                .mapToObj(i -> new Loss(
                        all.get(i).column(),
                        Long.parseLong(requireNonNull(counts.get(i))),
                        all.get(i).lacksValue()))
                .filter(loss -> loss.rows() > 0)
                .toList();
    }

    /** How many stored rows would be left without a key of their own, or lose what their key held. */
    public long rowsWithoutKey(DuckDb engine, String view) {
        Sql sql = new Sql(engine.dialect());
        if (!to.type().keyed()) {
            return 0;
        }
        long shared = engine.count(view)
                - engine.count("(SELECT DISTINCT " + Layout.KEY + " FROM (" + query(sql, view) + "))");
        if (shared > 0 || rekeys()) {
            return shared;
        }
        Term key = from.key(sql).orElseThrow();
        Term recast = key(sql).orNull();
        Recasting recasting = new Recasting(sql);
        return engine.count(view + " WHERE "
                + (key.is(Kind.STRUCT) && recast.is(Kind.STRUCT)
                        ? recasting.fields(recast, key.type(), this::renamed) + " IS DISTINCT FROM " + key
                        : recasting.loses(key, recast)));
    }

    /** Refuses a template under which the columns of some stored rows would lose anything. {@code held} words those rows. */
    public void refuseLosses(DuckDb engine, String view, String stream, String held) {
        Problems problems = new Problems();
        for (Loss loss : losses(engine, view)) {
            String column = Text.quote(loss.column());
            String anew = "To start the stream anew, save it with `edk stream get` and add --discard "
                    + Text.quote(stream) + ".";
            String only =
                    " To let only the values of this column go, add " + Discards.option(stream, loss.column()) + ". ";
            String start = stream + " holds " + held + ", and this template changes its type: ";
            Diagnostic problem;
            if (loss.lacksValue()) {
                problem = Code.WOULD_DISCARD
                        .because(start + "the column " + column + " may not be null, and has no value in "
                                + Text.count(loss.rows(), "stored row") + ".")
                        .withHelp("Declare it @Nullable. If it was renamed, add @Column(formerly = \"name\"). " + anew);
            } else if (origins.containsValue(loss.column())) {
                Type type = to.type()
                        .columns()
                        .get(names(to).indexOf(renamed(loss.column())))
                        .type();
                problem = Code.WOULD_DISCARD
                        .because(start + "the column " + column + " has " + Text.count(loss.rows(), "value") + " that "
                                + type + " does not hold.")
                        .withHelp("Declare a type that holds them." + (type.nullable() ? only : " ") + anew);
            } else {
                problem = Code.WOULD_DISCARD
                        .because(start + "it drops the column " + column + ", which has "
                                + Text.count(loss.rows(), "value") + ".")
                        .withHelp("If it was renamed, add @Column(formerly = " + column + ") to the new column." + only
                                + anew);
            }
            problems.add(problem.withDetail("stream", stream)
                    .withDetail("column", loss.column())
                    .withDetail("count", loss.rows()));
        }
        problems.throwIfAny();
    }
}
