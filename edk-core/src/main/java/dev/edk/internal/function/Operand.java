package dev.edk.internal.function;

import dev.edk.internal.value.Constant;
import dev.edk.type.Type;
import java.util.Optional;

/** What is known of an operand before any data is read. */
public record Operand(Type type, Optional<Constant> constant) {}
