package dev.edk.dsl;

import dev.edk.internal.function.summary.Grouper;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.value.Values;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.time.Duration;
import java.time.Instant;
import java.time.Month;
import java.time.ZoneId;
import java.time.temporal.TemporalUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Expressions to use as, or inside, a group key. A null input falls in the null group, so no row vanishes. */
public final class Groupers {
    private Groupers() {}

    /** Windows back to back, counted from the Unix epoch. */
    public static Window Tumbling(DateTimeExpr time, Duration size) {
        return window(Grouper.TUMBLING, time, size);
    }

    /** A window starts at each multiple of the slide, and a row is in all that hold it. */
    public static Window Hopping(DateTimeExpr time, Duration size, Duration slide) {
        return window(Grouper.HOPPING, time, size, slide);
    }

    /** Within the rest of the key, a pause longer than the gap starts a new session. It ends at its last event plus the gap. */
    public static Window Session(DateTimeExpr time, Duration gap) {
        return window(Grouper.SESSION, time, gap);
    }

    /** Hours, days, weeks from Monday, months, {@code IsoFields.QUARTER_YEARS} or years in a zone. A repeated hour is two windows. */
    public static Window CalendarPeriod(DateTimeExpr time, TemporalUnit unit, ZoneId zone) {
        return CalendarPeriod(time, unit, zone, Month.JANUARY);
    }

    /** With quarters and years of a fiscal year that starts in the given month. */
    public static Window CalendarPeriod(DateTimeExpr time, TemporalUnit unit, ZoneId zone, Month firstMonth) {
        return window(Grouper.CALENDAR_PERIOD, time, unit.toString(), zone, firstMonth.getValue());
    }

    /** Half-open bins of one width, counted from zero. */
    public static <N extends NumberExpr<N, L>, L> Bin<N> Bins(N value, L width) {
        return Calls.like(new Bin<>(value), Calls.call(Grouper.BINS, value, width));
    }

    public static <N extends NumberExpr<N, L>, L> Bin<N> Bins(N value, long width) {
        return Bins(value, value.boxed(width));
    }

    /** The name of the range that holds the value, or null if none does. Ranges cannot overlap. */
    @SafeVarargs
    public static <L> StringExpr Ranges(ScalarExpr<?, L> value, Range<L>... ranges) {
        Type edge = value.node().type().orNull();
        List<Object> listed = new ArrayList<>();
        for (Range<L> range : ranges) {
            listed.add(Values.tuple(range.name(), range.from(), range.until()));
            edge = Stream.of(range.from(), range.until())
                    .filter(Objects::nonNull)
                    .map(end -> Calls.node(end).type())
                    .reduce(edge, Type::union);
        }
        Type list = Type.array(
                Type.struct(new Field("name", Type.STRING), new Field("from", edge), new Field("until", edge)));
        return Calls.string(Grouper.RANGES, value, Nodes.literal(list, listed));
    }

    /** From 1 to {@code count} by rank among all rows. Equal values stay together. */
    public static IntegerExpr Quantiles(Expr<?> value, int count) {
        return Calls.integer(Grouper.QUANTILES, value, count);
    }

    /** Puts a row in one group for each element, or in the null group if it has none. */
    public static <E extends Expr<?>> E PerElement(SetExpr<E> set) {
        return Calls.like(set.itemModel, Calls.call(Grouper.PER_ELEMENT, set));
    }

    /** Keeps only the listed buckets. The audit figures count the rows that this leaves out. */
    public static <S extends ScalarExpr<S, L>, L> S Including(S bucket, List<L> buckets) {
        return bucket.on(Calls.call(Grouper.INCLUDING, Calls.prepend(bucket, buckets.stream())));
    }

    /** Keeps only the windows that start at the listed times. */
    public static Window Including(Window window, List<Instant> starts) {
        Window included = new Window();
        included.start = Including(window.start, starts);
        included.end = window.end;
        return included;
    }

    /** Keeps only the bins that start at the listed numbers. */
    public static <N extends NumberExpr<N, L>, L> Bin<N> Including(Bin<N> bin, List<L> starts) {
        Bin<N> included = new Bin<>(bin.end);
        included.start = Including(bin.start, starts);
        return included;
    }

    /** The buckets of the author's own grouper. */
    public static <I extends Expr<?>, O extends Expr<?>> O Buckets(Bucketer<I, ?, O, ?> bucketer, I value) {
        Type key = bucketer.output().type();
        Node keys = Calls.call(
                Grouper.CUSTOM_KEY,
                value,
                CodeBundle.describe(
                        bucketer, bucketer.input(), value, bucketer.several() ? Type.set(key) : key, false, List.of()));
        return bucketer.output().expression(bucketer.several() ? Calls.call(Grouper.PER_ELEMENT, keys) : keys);
    }

    private static Window window(Grouper grouper, Object... operands) {
        return Calls.like(new Window(), Calls.call(grouper, operands));
    }
}
