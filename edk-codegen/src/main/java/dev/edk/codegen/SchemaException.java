package dev.edk.codegen;

import javax.lang.model.element.Element;

/** Why a {@code @Schema} cannot be generated, and the element to blame. */
final class SchemaException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** A type that is not resolved yet, and that another processor may still generate. */
    static final class Unresolved extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final transient Element element;

    SchemaException(Element element, String message) {
        super(message);
        this.element = element;
    }

    Element element() {
        return element;
    }
}
