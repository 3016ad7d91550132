package dev.edk.type;

/** The families of types. */
public enum Kind {
    BOOLEAN("Boolean"),
    INTEGER("Integer"),
    FLOAT("Float"),
    DECIMAL("Decimal"),
    STRING("String"),
    DATE("Date"),
    DATE_TIME("DateTime"),
    ARRAY("Array"),
    SET("Set"),
    DICT("Dict"),
    STRUCT("Struct"),
    VARIANT("Variant");

    private final String label;

    Kind(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    public boolean nested() {
        return sequence() || this == STRUCT || this == VARIANT;
    }

    /** Whether a value is a list of elements. A dict's elements are its entries. */
    public boolean sequence() {
        return this == ARRAY || this == SET || this == DICT;
    }

    public boolean number() {
        return this == INTEGER || this == FLOAT || this == DECIMAL;
    }
}
