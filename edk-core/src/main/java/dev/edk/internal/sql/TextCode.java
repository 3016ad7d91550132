package dev.edk.internal.sql;

import java.io.Serializable;

/** A function from text to text that can be sent to a cluster's machines. */
public interface TextCode extends Serializable {
    String apply(String text);
}
