package dev.edk.internal.describe;

import dev.edk.type.KeyPart;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The derivation of a value. {@code shared} holds for all of it, and {@code fields} add to that for a struct, or for a collection of structs. */
record ValueLineage(Derivation shared, Map<String, ValueLineage> fields) {
    static final ValueLineage NONE = of(Derivation.NONE);

    static ValueLineage of(Derivation derivation) {
        return new ValueLineage(derivation, Map.of());
    }

    static ValueLineage struct(Map<String, ValueLineage> fields) {
        return new ValueLineage(Derivation.NONE, fields);
    }

    ValueLineage field(String name) {
        return fields.getOrDefault(name, NONE).and(of(shared));
    }

    /** Of a part of this key. */
    ValueLineage part(KeyPart part) {
        return part.fields().stream()
                .map(path -> path.stream().reduce(this, ValueLineage::field, (a, b) -> b))
                .reduce(NONE, ValueLineage::and);
    }

    /** Of a struct that holds this value at the end of some fields. */
    ValueLineage at(List<String> path) {
        return path.isEmpty() ? this : struct(Map.of(path.get(0), at(path.subList(1, path.size()))));
    }

    /** Of the value with all its fields. */
    Derivation whole() {
        return fields.values().stream()
                .map(ValueLineage::whole)
                .reduce(Derivation.NONE, Derivation::and)
                .and(shared);
    }

    ValueLineage within(String context) {
        Map<String, ValueLineage> inner = new LinkedHashMap<>(fields);
        inner.replaceAll((name, field) -> field.within(context));
        return new ValueLineage(shared.within(context), inner);
    }

    ValueLineage and(ValueLineage other) {
        Map<String, ValueLineage> both = new LinkedHashMap<>(fields);
        other.fields.forEach((name, field) -> both.merge(name, field, ValueLineage::and));
        return new ValueLineage(shared.and(other.shared), both);
    }
}
