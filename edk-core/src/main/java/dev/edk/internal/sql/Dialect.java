package dev.edk.internal.sql;

import dev.edk.type.Type;
import java.util.List;
import java.util.Optional;

/** What an engine's SQL looks like. The lowering asks what a dialect can do, never which one it is. */
public interface Dialect {
    Quoting quoting();

    /** Empty for an optional idiom that the engine lacks. */
    Optional<String> template(Idiom idiom);

    /** The name of a type that is not nested. */
    String scalarType(Type type);

    String listType(String element);

    /** From quoted names and type names. */
    String structType(List<String> names, List<String> types);

    /** From unquoted names and values. */
    String struct(List<String> names, List<String> values);

    /** Whether nulls inside lists and structs sort last, as they should. */
    boolean sortsInnerNullsLast();
}
