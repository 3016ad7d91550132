package dev.edk.internal.export;

import dev.edk.internal.duckdb.Cursor;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.value.Lists;
import dev.edk.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The rows by which a stream differs from an earlier version. {@code signed} has those that left and those that came, told apart by {@link Layout#CHANGE}. */
public record RowChanges(StreamRows signed) {
    /** Rows that a version has, each so many times as the SQL of its {@code weight} says, which is 1 or -1. */
    public record Part(String view, String weight) {}

    /** Holds, under the name of a view, what is left once equal rows of both versions have cancelled. Their order is no part of it. */
    public static RowChanges between(List<Part> before, List<Part> now, Layout stored, DuckDb engine, String view) {
        Sql sql = new Sql(engine.dialect());
        Layout layout = new Layout(stored.type().withOrder(List.of()), stored.keys());
        List<Field> fields = Lists.concat(layout.keyFields(), layout.fields()).stream()
                .distinct()
                .toList();
        String columns = Sql.list(fields, field -> sql.name(field.name()));
        String sign = sql.name(Layout.CHANGE.name());
        List<String> parts = new ArrayList<>(List.of(sql.noRows(Lists.append(fields, Layout.CHANGE))));
        before.forEach(part -> parts.add(Sql.fill("SELECT $0, -($1) FROM $2", columns, part.weight(), part.view())));
        now.forEach(part -> parts.add(Sql.fill("SELECT $0, $1 FROM $2", columns, part.weight(), part.view())));
        engine.hold(
                view,
                Sql.fill(
                        "SELECT $0, sum($1) AS $1 FROM ($2) GROUP BY $0 HAVING sum($1) <> 0",
                        columns,
                        sign,
                        String.join(" UNION ALL ", parts)));
        return new RowChanges(new StreamRows(engine, view, layout));
    }

    private String sign() {
        return signed.sql().name(Layout.CHANGE.name());
    }

    public StreamRows left() {
        return signed.where(sign() + " < 0");
    }

    public StreamRows came() {
        return signed.where(sign() + " > 0");
    }

    /** Those that left, and whose key no row that came has. */
    public StreamRows gone() {
        return alone(" < 0");
    }

    /** Those that came under a key that no row had. */
    public StreamRows added() {
        return alone(" > 0");
    }

    private StreamRows alone(String test) {
        Sql sql = signed.sql();
        List<Field> key = signed.layout().keyFields();
        return signed.where(Sql.fill(
                "true QUALIFY $0$1 AND count(*) OVER ($2) = 1",
                sign(),
                test,
                key.isEmpty() ? "" : "PARTITION BY " + Sql.list(key, field -> sql.name(field.name()))));
    }

    /** For each key in its order, a JSON array of its row before and its row after. {@code json} is the SQL of one row. */
    public Cursor pairs(String json) {
        Sql sql = signed.sql();
        Optional<Term> key = signed.layout().key(sql);
        return signed.engine()
                .open(Sql.fill(
                        "SELECT '[' || coalesce(max(CASE WHEN $0 < 0 THEN $1 END), 'null') || ',' || coalesce(max(CASE WHEN $0 > 0 THEN $1 END), 'null') || ']' FROM $2$3",
                        sign(),
                        json,
                        signed.view(),
                        key.map(term -> " GROUP BY "
                                        + Sql.list(signed.layout().keyFields(), field -> sql.name(field.name()))
                                        + " ORDER BY " + sql.ascending(term))
                                .orElse(" HAVING count(*) > 0")));
    }
}
