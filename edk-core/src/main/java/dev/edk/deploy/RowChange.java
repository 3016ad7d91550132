package dev.edk.deploy;

import java.util.Optional;

/** A row that differs between two commits. One that came has no {@code before}, and one that left no {@code after}. */
public record RowChange<T>(Optional<T> before, Optional<T> after) {}
