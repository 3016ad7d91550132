package dev.edk.internal.change;

import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Raised;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.tree.Measure;
import dev.edk.internal.tree.Operation.Aggregate;
import dev.edk.internal.tree.Operation.Filter;
import dev.edk.internal.tree.Operation.Join;
import dev.edk.internal.tree.Operation.JoinType;
import dev.edk.internal.tree.Operation.Match;
import dev.edk.internal.tree.Operation.Project;
import dev.edk.internal.tree.Operation.Union;
import dev.edk.internal.tree.Operation.Unnest;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.Scalar;
import dev.edk.internal.value.Lists;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Operations on relations that have the same columns, in which a row may occur several times. */
final class Bags {
    private static final Field COPIES = new Field("net copies", Type.INTEGER);
    private static final Field LIST = new Field("list of copies", Type.array(Type.INTEGER));

    private Bags() {}

    static Relation only(Relation rows, Collection<String> columns) {
        return rows.narrowed(new Project(Map.of()), List.of(rows), Set.copyOf(columns));
    }

    static Relation where(Relation rows, String condition) {
        return rows.then(new Filter(Scalar.of(condition)));
    }

    static Relation join(JoinType type, Relation left, Relation right, List<Match> on) {
        return Relation.of(new Join(type, on, false), List.of(left, right), left.origin());
    }

    /** With the columns of the first. */
    static Relation union(List<Relation> parts) {
        Map<Field, List<String>> columns = new LinkedHashMap<>();
        parts.get(0).fields().forEach(column -> columns.put(column, Collections.nCopies(parts.size(), column.name())));
        return parts.size() == 1
                ? parts.get(0)
                : Relation.of(new Union(columns), parts, parts.get(0).origin());
    }

    static Relation distinct(Relation rows, List<String> columns) {
        return rows.then(new Aggregate(columns, Map.of()));
    }

    /** The signed rows of a change, once a row that left has cancelled an equal one that came. */
    static Relation net(Change change, Sql sql) {
        if (change.halves().size() == 1) {
            return change.signed();
        }
        List<String> columns = List.copyOf(change.halves().get(0).columns());
        String copies = Scalar.hole(COPIES.name());
        Relation counted = change.signed()
                .then(new Aggregate(
                        columns,
                        Map.of(
                                COPIES.name(),
                                Measure.indivisible(
                                        sql.cast("sum(" + Scalar.hole(Change.SIGN) + ")", Type.INTEGER),
                                        Type.INTEGER))));
        // An engine may test the sign before it drops the rows that cancel, so those must not count as having left.
        Relation repeated = where(counted, copies + " <> 0")
                .then(new Project(Map.of(LIST, Scalar.of(sql.range("abs(" + copies + ")")))))
                .then(new Unnest(LIST.name(), new Field("a copy", Type.INTEGER), new Field("its index", Type.INTEGER)))
                .then(new Project(Map.of(Layout.CHANGE, Scalar.of(Sql.when(copies + " < 0", -1, 1)))));
        return only(repeated, Lists.append(columns, Change.SIGN));
    }

    /** The rows less some others. The query fails unless all of those are among the rows, as when a list came out in another order. */
    static Relation less(Relation rows, Relation others, Sql sql) {
        String fail = sql.cast(sql.of(Idiom.FAIL, Raised.message(0, "UNSTABLE")), Type.BOOLEAN);
        Relation net = net(new Change(Optional.of(others), Optional.of(rows)), sql);
        return only(where(net, Sql.when(Scalar.hole(Change.SIGN) + " < 0", fail, true)), rows.columns());
    }
}
