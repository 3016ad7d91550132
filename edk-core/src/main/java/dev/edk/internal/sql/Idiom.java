package dev.edk.internal.sql;

/** What engines spell differently. A dialect gives each a template, in which $0, $1 and so on are the arguments. */
public enum Idiom {
    /** Name, comma-separated arguments of one type: a call of a function in Java, such as a {@link Helper}. */
    HELPER,
    /** Message: fails the query. */
    FAIL,
    /** Parameter, body. */
    LAMBDA,
    /** Two parameters, body. */
    LAMBDA_OF_TWO,
    /** The second parameter of a lambda over a list, as an index from 0. */
    LAMBDA_INDEX,
    /** Comma-separated elements. */
    LIST,
    LIST_SIZE,
    /** List, index from 0 that is within it. */
    LIST_ELEMENT,
    LIST_MAP,
    LIST_FILTER,
    /** List, initial value, lambda. */
    LIST_REDUCE,
    /** Ascending; nulls in the list itself come last. */
    LIST_SORT,
    LIST_REVERSE,
    /** List, first index from 0, length. */
    LIST_SLICE,
    LIST_CONCAT,
    /** List of text, separator. It skips nulls. */
    LIST_JOIN,
    /** Length above zero: the list from 0 up to it. */
    LIST_RANGE,
    /** List, element's name, index's name: select items that give a row for each element. */
    UNNEST,
    /** Aggregate: the values, none null, as a list in any order. */
    COLLECT,
    /** A 64-bit integer in a form whose sum does not overflow. */
    SUMMAND,
    /** Aggregate, optional: the upper middle value, held in memory. */
    QUICK_MEDIAN,
    /** "min" or "max", value, n; an aggregate, optional: the nth such value, held in memory, or null if there are fewer. */
    NTH_EXTREME,
    /** Window function: the last value that is not null. */
    LAST_PRESENT,
    /** Relation, column; optional: the relation with its rows spread over an engine's machines, in ranges of the column. */
    SPREAD_BY_RANGE,
    /** The number, rising with the column, of the range that {@link #SPREAD_BY_RANGE} has put a row in. */
    RANGE_NUMBER,
    /** A list of values: a 64-bit integer that is equal for equal values, and that may differ between engines and their versions. */
    HASH,
    /** Name, query: an entry of a WITH, which is evaluated anew wherever it is read. */
    NAMED_QUERY,
    /** Whole division of 64-bit integers towards zero. */
    QUOTIENT,
    /** Optional: a whole DECIMAL as an integer of at least 38 digits, which {@link #QUOTIENT} takes too. */
    WIDE_INTEGER,
    /** A total of integers as a remainder and its quotient by 2^62, as two comma-separated 64-bit integers. */
    TWO_DIGITS,
    FLOAT_DIVIDE,
    FLOAT_FLOOR,
    /** Function's name, number: a logarithm that gives -Infinity at zero and NaN below. */
    LOGARITHM,
    /** A finite float in the spelling of {@code ScalarText}. */
    FLOAT_TEXT,
    JSON_STRING,
    /** JSON text, a struct type, that type's name as text. */
    FROM_JSON,
    BYTE_LENGTH,
    /** The digest of a text's UTF-8, in small hexadecimal digits. */
    SHA_256,
    STARTS_WITH,
    ENDS_WITH,
    /** Text, literal separator, the separator as a Java pattern. */
    SPLIT,
    REGEX_MATCHES,
    REGEX_FINDS,
    REGEX_EXTRACT,
    REGEX_EXTRACT_ALL,
    /** Text, pattern, replacement in RE2's notation, replacement in Java's. */
    REGEX_REPLACE,
    TO_MICROS,
    FROM_MICROS,
    /** Epoch microseconds, zone: the microseconds that the zone's clocks show. */
    LOCAL_MICROS,
    TO_DAYS,
    FROM_DAYS,
    ADD_MONTHS,
    ISO_WEEK,
    /** An instant as 2024-01-31T09:00:00.000000, in UTC. */
    TIME_TEXT,
    /** Microseconds that a clock shows, a pattern of {@link Strftime}; optional. */
    STRFTIME,

    /** Text, pattern in the syntax that RE2 and Java share, group: the engine's own matching, which it can use to skip files. */
    PATH_EXTRACT
}
