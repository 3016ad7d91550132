package dev.edk.internal.change;

import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Operation.JoinType;
import dev.edk.internal.tree.Operation.Match;
import dev.edk.internal.tree.Operation.Project;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.Scalar;
import dev.edk.type.Field;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Some values of some columns: those that occur in {@code rows}. Each match has such a column on its left, and that of the rows on its right. */
public record Keys(Relation rows, List<Match> on) {
    /** Of rows that have the columns under the same names. Null is a value like any other. */
    static Keys of(Relation rows, List<String> columns) {
        return new Keys(
                rows,
                columns.stream().map(column -> new Match(column, column, true)).toList());
    }

    List<String> columns() {
        return on.stream().map(Match::left).distinct().toList();
    }

    Keys withoutNulls() {
        return new Keys(
                rows,
                on.stream()
                        .map(match -> new Match(match.left(), match.right(), false))
                        .toList());
    }

    boolean findsNullIn(String column) {
        return on.stream().anyMatch(match -> match.left().equals(column) && match.nullsMatch());
    }

    /** The rows that have one of the keys. */
    Relation restrict(Relation others) {
        return Bags.join(JoinType.SEMI, others, rows, on);
    }

    /** The same values for other columns, less the columns that have no other. */
    Keys renamed(Function<String, Optional<String>> name) {
        return new Keys(
                rows,
                on.stream()
                        .flatMap(
                                match -> name
                                        .apply(match.left())
                                        .map(other -> new Match(other, match.right(), match.nullsMatch()))
                                        .stream())
                        .toList());
    }

    Keys only(Predicate<String> columns) {
        return renamed(column -> Optional.of(column).filter(columns));
    }

    /** Those of its rows that other keys, of some of the same columns, do not cover. */
    Relation without(Keys covered) {
        List<Match> same = covered.on.stream()
                .map(theirs -> new Match(
                        on.stream()
                                .filter(ours -> ours.left().equals(theirs.left()))
                                .findFirst()
                                .orElseThrow()
                                .right(),
                        theirs.right(),
                        true))
                .toList();
        return Bags.join(JoinType.ANTI, rows, covered.rows, same);
    }

    /** The same keys over a node's own columns, if it passes on or copies all of them. */
    Optional<Keys> passedOnBy(Relation node) {
        Map<Field, Scalar> added = node.operation() instanceof Project project ? project.values() : Map.of();
        Keys above = renamed(column -> node.columns().contains(column)
                ? Optional.of(column)
                : added.entrySet().stream()
                        .filter(each -> each.getValue().asColumn().equals(Optional.of(column)))
                        .map(each -> each.getKey().name())
                        .findFirst());
        return Optional.of(above)
                .filter(all -> all.on.size() == on.size() && !(node.operation() instanceof Operation.Output));
    }
}
