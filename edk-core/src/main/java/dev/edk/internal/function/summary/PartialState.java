package dev.edk.internal.function.summary;

/** What an aggregation keeps of some rows. All but the last two combine, so that the state of a group follows from those of its parts. */
public enum PartialState {
    /** A number of values. States add. */
    COUNT(Reach.FRAMES),
    /** An exact total and a count. States add. */
    TOTAL(Reach.FRAMES),
    /** The least and the greatest value. Of two states each wins where it is more extreme. */
    EXTREMES(Reach.FRAMES),
    /** One value, with the order and the tie-breaker that chose it. The better state wins. */
    CHOICE(Reach.FRAMES),
    /** A count, centres, and sums of products of deviations. States are moved to one centre, and add. */
    SPREAD(Reach.FRAMES),
    /** As {@link #SPREAD}, with higher powers or more columns. */
    MOMENTS(Reach.MERGES),
    /** How often each value occurs. States add, value by value. */
    TALLY(Reach.MERGES),
    /** The number of dicts, and totals or moments for each of their keys. States add, key by key. */
    ENTRIES(Reach.MERGES),
    /** Every value. */
    VALUES(Reach.WHOLE_GROUP),
    /** Whatever the author's own code keeps. */
    CUSTOM(Reach.WHOLE_GROUP);

    /** How far the work on a state can be split up, from least to most. */
    public enum Reach {
        WHOLE_GROUP,
        /** It combines. */
        MERGES,
        /** It combines, and is small enough to carry along a frame. */
        FRAMES
    }

    private final Reach reach;

    PartialState(Reach reach) {
        this.reach = reach;
    }

    Reach reach() {
        return reach;
    }
}
