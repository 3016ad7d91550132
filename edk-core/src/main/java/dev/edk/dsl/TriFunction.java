package dev.edk.dsl;

/** A function of three arguments. */
@FunctionalInterface
public interface TriFunction<A, B, C, R> {
    R apply(A first, B second, C third);
}
