package dev.edk.internal.source.foreign;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.diagnostic.Problems;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.stored.Conversion;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.ColumnHistory;
import dev.edk.internal.value.Headers;
import dev.edk.internal.value.Lists;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Picks a record's columns from the flat columns of another workspace's stream. Kinds are checked at once, and nulls and digits on the rows. */
record Contract(ForeignStream source, Layout theirs, Conversion conversion) {
    /** The column that says whether a row came, as 1, or left, as -1. */
    static final String SIGN = "\"_sign of change\"";

    static Contract of(ForeignStream source, Layout theirs) {
        Type flat = Type.struct(theirs.type().flatColumns());
        Type row = source.type().value();
        Map<String, String> headers = ColumnHistory.headers(row, source.headers(), source.histories(), flat.names());
        Iterator<List<Integer>> places =
                Headers.candidates(List.copyOf(headers.values()), flat.names()).iterator();
        Map<String, String> origins = new HashMap<>();
        Problems problems = new Problems();
        headers.forEach((name, header) -> {
            List<Integer> found = places.next();
            if (found.size() != 1) {
                problems.add(Code.MISSING_COLUMN
                        .because(source.place() + " has " + (found.isEmpty() ? "no" : "more than one") + " column "
                                + Text.quote(header) + ". It has " + Text.quoteAll(flat.names()) + ".")
                        .withHelp("Give the column's name there with @Column, or take it out of the record.")
                        .withDetail("column", header));
                return;
            }
            Field column = flat.fields().get(found.get(0));
            origins.put(name, column.name());
            if (column.type().tryUnion(row.field(name)).isEmpty()) {
                problems.add(Code.TYPE_MISMATCH
                        .because("Column " + Text.quote(column.name()) + " of " + source.place() + " is "
                                + column.type() + ", and the record has " + row.field(name) + ".")
                        .withHelp("Declare it as it is there."));
            }
        });
        problems.throwIfAny();
        Set<String> unread = new HashSet<>(flat.names());
        unread.removeAll(origins.values());
        return new Contract(
                source, theirs, new Conversion(Layout.numbered(flat), Layout.numbered(row), origins, unread));
    }

    /** The optional columns that the stream lacks. */
    List<String> absent() {
        return source.type().value().names().stream()
                .filter(name -> !conversion.origins().containsKey(name))
                .toList();
    }

    private String flat(Sql sql, String view, List<String> more) {
        List<Term> values = Lists.concat(
                theirs.type().shownKeyColumns(Map.of()).values().stream()
                        .map(part -> sql.part(theirs.key(sql).orElseThrow(), part))
                        .toList(),
                theirs.columns(sql));
        return "(SELECT "
                + Sql.list(Lists.concat(
                        Lists.zip(values, conversion.from().columns(sql), (value, name) -> value + " AS " + name),
                        more))
                + " FROM " + view + ")";
    }

    /** The record's columns of a view of their rows. */
    String query(Sql sql, String view) {
        return "SELECT " + conversion.columns(sql) + " FROM " + flat(sql, view, List.of());
    }

    /** As {@link #query}, and then the {@link #SIGN}. */
    String signed(Sql sql, String view, String sign) {
        return "SELECT " + conversion.columns(sql) + ", " + SIGN + " FROM "
                + flat(sql, view, List.of(sign + " AS " + SIGN));
    }

    /** The nulls and the digits in some of their rows that the record does not allow. */
    List<Diagnostic> breaches(DuckDb engine, String view) {
        List<Diagnostic> problems = new ArrayList<>();
        for (Conversion.Loss loss : conversion.losses(engine, flat(new Sql(engine.dialect()), view, List.of()))) {
            problems.add(Code.BAD_VALUE
                    .because("Column " + Text.quote(loss.column()) + " of " + source.place()
                            + (loss.lacksValue() ? " is null" : " does not fit the record's type") + " in "
                            + Text.count(loss.rows(), "row") + ".")
                    .withHelp(loss.lacksValue() ? "Declare it @Nullable." : "Declare it as it is there."));
        }
        return problems;
    }
}
