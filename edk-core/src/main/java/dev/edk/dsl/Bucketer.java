package dev.edk.dsl;

import java.util.List;

/** The author's own grouper, used through {@link Groupers#Buckets}. A null value falls in the null group without a call. */
public non-sealed interface Bucketer<I extends Expr<?>, V, O extends Expr<?>, K> extends Custom<I, V, O, K> {
    /** Whether a value may have any number of keys, its row being in each of those groups, or with none in the null group. Otherwise it has exactly one. */
    default boolean several() {
        return false;
    }

    List<K> keys(V value);
}
