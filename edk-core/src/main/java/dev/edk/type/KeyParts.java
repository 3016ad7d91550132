package dev.edk.type;

import java.util.List;

/** The values that a key is made of. {@code positional} says that it also holds a row's position, which shifts when an earlier row comes or goes. */
public record KeyParts(List<KeyPart> values, boolean positional) {}
