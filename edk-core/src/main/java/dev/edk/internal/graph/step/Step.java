package dev.edk.internal.graph.step;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.edk.diagnostic.Level;
import dev.edk.diagnostic.Location;
import dev.edk.internal.function.scalar.DatePeriod;
import dev.edk.internal.graph.GraphStyle;
import dev.edk.internal.graph.expression.Node;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.immutables.value.Value;

/** One operation of a pipeline. {@link StepTypes} checks it against its input. */
@Value.Enclosing
@GraphStyle
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "step")
@JsonSubTypes({
    @JsonSubTypes.Type(ImmutableStep.Filter.class),
    @JsonSubTypes.Type(ImmutableStep.Select.class),
    @JsonSubTypes.Type(ImmutableStep.Aggregate.class),
    @JsonSubTypes.Type(ImmutableStep.Crosstab.class),
    @JsonSubTypes.Type(ImmutableStep.Join.class),
    @JsonSubTypes.Type(ImmutableStep.Concatenate.class),
    @JsonSubTypes.Type(ImmutableStep.Disaggregate.class),
    @JsonSubTypes.Type(ImmutableStep.TopBy.class),
    @JsonSubTypes.Type(ImmutableStep.LatestBy.class),
    @JsonSubTypes.Type(ImmutableStep.KeyBy.class),
    @JsonSubTypes.Type(ImmutableStep.Check.class),
    @JsonSubTypes.Type(ImmutableStep.Lateness.class),
    @JsonSubTypes.Type(ImmutableStep.Union.class),
    @JsonSubTypes.Type(ImmutableStep.Rollup.class),
    @JsonSubTypes.Type(ImmutableStep.FillGaps.class),
    @JsonSubTypes.Type(ImmutableStep.OrderBy.class),
    @JsonSubTypes.Type(ImmutableStep.Versions.class)
})
@SuppressWarnings("immutables:subtype") // The inherited attributes come first in every factory.
public interface Step {
    Location at();

    <R> R accept(Visitor<R> visitor);

    /** One method for each kind of step. */
    interface Visitor<R> {
        R filter(Filter step);

        R select(Select step);

        R aggregate(Aggregate step);

        R crosstab(Crosstab step);

        R join(Join step);

        R concatenate(Concatenate step);

        R disaggregate(Disaggregate step);

        R topBy(TopBy step);

        R latestBy(LatestBy step);

        R keyBy(KeyBy step);

        R check(Check step);

        R lateness(Lateness step);

        R union(Union step);

        R rollup(Rollup step);

        R fillGaps(FillGaps step);

        R orderBy(OrderBy step);

        R versions(Versions step);
    }

    /** Keeps the rows where the condition is true. */
    @Value.Immutable
    @JsonTypeName("filter")
    @JsonDeserialize(as = ImmutableStep.Filter.class)
    interface Filter extends Step {
        Node condition();

        @Override
        default <R> R accept(Visitor<R> visitor) {
            return visitor.filter(this);
        }
    }

    /** Replaces each row, or the one value. */
    @Value.Immutable
    @JsonTypeName("select")
    @JsonDeserialize(as = ImmutableStep.Select.class)
    interface Select extends Step {
        Node value();

        @Override
        default <R> R accept(Visitor<R> visitor) {
            return visitor.select(this);
        }
    }

    /** Summarises each group, or all rows if there is no key. */
    @Value.Immutable
    @JsonTypeName("aggregate")
    @JsonDeserialize(as = ImmutableStep.Aggregate.class)
    interface Aggregate extends Step {
        Optional<Node> key();

        Node value();

        @Override
        default <R> R accept(Visitor<R> visitor) {
            return visitor.aggregate(this);
        }
    }

    /** Summarises each cell, each row, each column and the whole, all from the input's rows. */
    @Value.Immutable
    @JsonTypeName("crosstab")
    @JsonDeserialize(as = ImmutableStep.Crosstab.class)
    interface Crosstab extends Step {
        Node row();

        Node column();

        Node value();

        @Override
        default <R> R accept(Visitor<R> visitor) {
            return visitor.crosstab(this);
        }
    }

    /** Left and right expressions that must be equal, or for an as-of join, the two times. */
    record Match(Node left, Node right) {}

    /** Matches rows with those of another stream, by keys or by a condition, or else each with all. Semi and anti joins have no value. */
    @Value.Immutable
    @JsonTypeName("join")
    @JsonDeserialize(as = ImmutableStep.Join.class)
    interface Join extends Step {
        JoinKind kind();

        String stream();

        List<Match> on();

        Optional<Match> asOf();

        /** In it, a comparison between the two sides is false where either is null. */
        @Value.Parameter(false)
        Optional<Node> condition();

        Optional<Node> value();

        @Override
        default <R> R accept(Visitor<R> visitor) {
            return visitor.join(this);
        }
    }

    /** Adds the rows of other streams, by label. The column tells where each row came from. */
    @Value.Immutable
    @JsonTypeName("concatenate")
    @JsonDeserialize(as = ImmutableStep.Concatenate.class)
    interface Concatenate extends Step {
        String column();

        String label();

        Map<String, String> streams();

        @Override
        default <R> R accept(Visitor<R> visitor) {
            return visitor.concatenate(this);
        }
    }

    /** Makes a row of each element of an array, a set or a dict. */
    @Value.Immutable
    @JsonTypeName("disaggregate")
    @JsonDeserialize(as = ImmutableStep.Disaggregate.class)
    interface Disaggregate extends Step {
        Node items();

        Node value();

        @Override
        default <R> R accept(Visitor<R> visitor) {
            return visitor.disaggregate(this);
        }
    }

    /** Keeps the first rows of each group, ties going by row key. */
    @Value.Immutable
    @JsonTypeName("topBy")
    @JsonDeserialize(as = ImmutableStep.TopBy.class)
    interface TopBy extends Step {
        List<Node> group();

        List<SortKey> order();

        long count();

        @Override
        default <R> R accept(Visitor<R> visitor) {
            return visitor.topBy(this);
        }
    }

    /** Keeps the row with the greatest order for each key. */
    @Value.Immutable
    @JsonTypeName("latestBy")
    @JsonDeserialize(as = ImmutableStep.LatestBy.class)
    interface LatestBy extends Step {
        Node key();

        Node order();

        @Override
        default <R> R accept(Visitor<R> visitor) {
            return visitor.latestBy(this);
        }
    }

    /** Gives the rows a new unique key. */
    @Value.Immutable
    @JsonTypeName("keyBy")
    @JsonDeserialize(as = ImmutableStep.KeyBy.class)
    interface KeyBy extends Step {
        Node key();

        @Override
        default <R> R accept(Visitor<R> visitor) {
            return visitor.keyBy(this);
        }
    }

    /** The rows of another stream that a check looks for. */
    record Reference(String stream, List<Match> on) {}

    /** Reports a message where a condition is true: for each row, or once for a summary of all rows. */
    @Value.Immutable
    @JsonTypeName("check")
    @JsonDeserialize(as = ImmutableStep.Check.class)
    interface Check extends Step {
        Level level();

        boolean summary();

        Node condition();

        Node message();

        /** With it, the check is only of the rows that have no match there. */
        @Value.Parameter(false)
        Optional<Reference> reference();

        /** For a check that the author has not spelt out, what it makes sure of. It is empty text if another step has brought the check. */
        @Value.Auxiliary
        @Value.Parameter(false)
        Optional<String> purpose();

        @Override
        default <R> R accept(Visitor<R> visitor) {
            return visitor.check(this);
        }
    }

    /** Keeps the rows that are late for their window in the group key, or else the others. The time is read from the source, by row key. */
    @Value.Immutable
    @JsonTypeName("lateness")
    @JsonDeserialize(as = ImmutableStep.Lateness.class)
    interface Lateness extends Step {
        String source();

        Node time();

        long allowedMicros();

        Node key();

        boolean keepsLate();

        @Override
        default <R> R accept(Visitor<R> visitor) {
            return visitor.lateness(this);
        }
    }

    /** Adds the rows of other streams, after these and in their order. */
    @Value.Immutable
    @JsonTypeName("union")
    @JsonDeserialize(as = ImmutableStep.Union.class)
    interface Union extends Step {
        List<String> streams();

        @Override
        default <R> R accept(Visitor<R> visitor) {
            return visitor.union(this);
        }
    }

    /** Summarises the groups of a compound key, and those of each of its beginnings, or for a cube of each choice of its parts. */
    @Value.Immutable
    @JsonTypeName("rollup")
    @JsonDeserialize(as = ImmutableStep.Rollup.class)
    interface Rollup extends Step {
        String LEVEL = "level";
        String TOTALLED = "totalled";

        Node key();

        Node value();

        boolean cube();

        /** The key of its rows. */
        static Type keyType(Type parts, boolean cube) {
            List<Field> fields = new ArrayList<>(parts.fields().stream()
                    .map(part -> new Field(part.name(), part.type().orNull()))
                    .toList());
            fields.add(new Field(LEVEL, Type.INTEGER));
            if (cube) {
                fields.add(new Field(TOTALLED, Type.set(Type.STRING)));
            }
            return Type.struct(fields);
        }

        @Override
        default <R> R accept(Visitor<R> visitor) {
            return visitor.rollup(this);
        }
    }

    /**
     * Keys the rows by a group's parts and a date, and adds a row for each period in which a group has none. {@code bounds} has the first and
     * the last date, or nothing for each group's own. {@code copies} names the part of the key that a column holds; other columns are null.
     */
    @Value.Immutable
    @JsonTypeName("fillGaps")
    @JsonDeserialize(as = ImmutableStep.FillGaps.class)
    interface FillGaps extends Step {
        Node key();

        DatePeriod period();

        List<Node> bounds();

        Map<String, String> copies();

        @Override
        default <R> R accept(Visitor<R> visitor) {
            return visitor.fillGaps(this);
        }
    }

    /** Gives readers the rows in an order, ties going by key. */
    @Value.Immutable
    @JsonTypeName("orderBy")
    @JsonDeserialize(as = ImmutableStep.OrderBy.class)
    interface OrderBy extends Step {
        List<SortKey> order();

        @Override
        default <R> R accept(Visitor<R> visitor) {
            return visitor.orderBy(this);
        }
    }

    /** Adds the rows to those that its pipeline already holds, under a key whose last part is the time from which each is valid. */
    @Value.Immutable
    @JsonTypeName("versions")
    @JsonDeserialize(as = ImmutableStep.Versions.class)
    interface Versions extends Step {
        String FROM = "validFrom";
        String TO = "validTo";

        Node key();

        @Override
        default <R> R accept(Visitor<R> visitor) {
            return visitor.versions(this);
        }
    }
}
