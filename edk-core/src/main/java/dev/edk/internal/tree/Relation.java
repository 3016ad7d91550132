package dev.edk.internal.tree;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.tree.Operation.*;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A node of the tree: an operation on inputs. It knows its columns, their types and its unique keys. Several nodes may
 * share an input, so a node equals only itself.
 */
public final class Relation {
    /** The type of a value that only serves to sort by, in a form that the dialect chooses. */
    public static final Type SORT_KEY = Type.struct().orNull();

    private final Operation operation;
    private final List<Relation> inputs;
    private final Origin origin;
    private final Map<String, Type> types = new LinkedHashMap<>();
    private final boolean narrowed;
    private final List<Set<String>> unique;

    private Relation(Operation operation, List<Relation> inputs, Origin origin, Optional<Set<String>> kept) {
        this.operation = operation;
        this.inputs = List.copyOf(inputs);
        this.origin = origin;
        for (Scalar read : operation.reads()) {
            for (String column : read.columns()) {
                if (inputs.stream().noneMatch(input -> input.types.containsKey(column))) {
                    throw new IllegalArgumentException("No input has the column " + column + " of " + read);
                }
            }
        }
        operation.columns(inputs).forEach(column -> types.putIfAbsent(column.name(), column.type()));
        kept.ifPresent(types.keySet()::retainAll);
        narrowed = kept.isPresent();
        unique = UniqueKeys.of(operation, inputs);
    }

    public static Relation of(Operation operation, List<Relation> inputs, Origin origin) {
        return new Relation(operation, inputs, origin, Optional.empty());
    }

    public static Relation scan(ScanInput input, Map<Field, String> stored, List<Set<String>> unique, Origin origin) {
        return of(new Operation.Scan(input, stored, unique), List.of(), origin);
    }

    public Relation then(Operation next, Origin from) {
        return of(next, List.of(this), from);
    }

    /** An operation on this relation that belongs to the same step. */
    public Relation then(Operation next) {
        return then(next, origin);
    }

    /** The same operation on other inputs. */
    public Relation over(List<Relation> others) {
        return others.equals(inputs)
                ? this
                : new Relation(operation, others, origin, narrowed ? Optional.of(columns()) : Optional.empty());
    }

    /** Another operation in this one's place, which passes on only some of its columns. */
    public Relation narrowed(Operation other, List<Relation> others, Set<String> kept) {
        return new Relation(other, others, origin, Optional.of(kept));
    }

    public Operation operation() {
        return operation;
    }

    public List<Relation> inputs() {
        return inputs;
    }

    /** The first input, which for a join is the left. */
    public Relation input() {
        return inputs.get(0);
    }

    public Origin origin() {
        return origin;
    }

    public Set<String> columns() {
        return Collections.unmodifiableSet(types.keySet());
    }

    /** A column with the type of its values, which an engine may hold in a wider one. */
    public Field field(String column) {
        return new Field(column, requireNonNull(types.get(column), column));
    }

    public Stream<Field> fields() {
        return types.keySet().stream().map(this::field);
    }

    List<Set<String>> unique() {
        return unique;
    }

    /** Whether no two rows can agree in all of these columns. */
    public boolean isUniqueBy(Collection<String> keys) {
        return unique.stream().anyMatch(keys::containsAll);
    }

    /** Whether it gives exactly one row for each of its first input's. */
    public boolean keepsRows() {
        return operation instanceof Project
                || operation instanceof Window
                || operation instanceof Operation.Spread
                || operation instanceof Guard
                || operation instanceof Store
                || operation instanceof Output
                || (operation instanceof Join join && join.keepsLeftRows(inputs.get(1)));
    }

    /** The deepest node that has the same rows. */
    public Relation rowSource() {
        Relation source = this;
        while (source.keepsRows()) {
            source = source.input();
        }
        return source;
    }

    public boolean canFail() {
        return operation.reads().stream().anyMatch(Scalar::canFail);
    }
}
