package dev.edk.codegen;

import dev.edk.dsl.Column;
import dev.edk.dsl.Description;
import dev.edk.dsl.Include;
import dev.edk.dsl.Schema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** A component with {@code @Include}: its type, and the names of all the columns that it brings. */
record IncludedRow(TypeElement type, List<String> columns) {
    /** Refuses what cannot be included. {@code first} is the first member of the type that includes it. */
    static IncludedRow of(TypeElement owner, Element member, Element first) {
        String name = SchemaMembers.name(member);
        if (!member.equals(first)) {
            throw new SchemaException(
                    member,
                    first.getAnnotation(Include.class) == null
                            ? "@Include goes on the first component, since the included columns come first. Move "
                                    + name + " to the front."
                            : owner.getSimpleName()
                                    + " can have only one @Include, since its row class extends the included one. List the columns of "
                                    + name + ", or drop its @Include to make it one nested column.");
        }
        TypeElement type = rowType(member);
        if (type == null) {
            throw new SchemaException(
                    member,
                    "@Include takes a record with @Schema, and " + name + " is a " + SchemaMembers.type(member)
                            + ". Add @Schema to its record, or drop @Include.");
        }
        if (ColumnType.markedNullable(member, SchemaMembers.type(member))
                || member.getAnnotation(Column.class) != null) {
            throw new SchemaException(
                    member,
                    name
                            + " is included and is no column itself, so it takes neither @Nullable nor @Column. Put that on the components of "
                            + type.getSimpleName() + ".");
        }
        if (member.getAnnotation(Description.class) != null) {
            throw new SchemaException(
                    member,
                    name
                            + " is included and is no column itself, so it takes no @Description. Put that on the components of "
                            + type.getSimpleName() + ".");
        }
        return new IncludedRow(type, columns(type, member, new HashSet<>(Set.of(owner))));
    }

    private static @Nullable TypeElement rowType(Element member) {
        TypeMirror java = SchemaMembers.type(member);
        if (java.getKind() == TypeKind.ERROR) {
            throw new SchemaException.Unresolved();
        }
        return java instanceof DeclaredType declared
                        && declared.asElement() instanceof TypeElement type
                        && type.getAnnotation(Schema.class) != null
                        && !SchemaNames.variant(type)
                ? type
                : null;
    }

    private static List<String> columns(TypeElement type, Element blamed, Set<TypeElement> including) {
        if (!including.add(type)) {
            throw new SchemaException(
                    blamed,
                    "@Schema " + type.getSimpleName()
                            + " includes itself. Move the shared columns to a record of their own, and include that.");
        }
        List<String> columns = new ArrayList<>();
        for (Element member : SchemaMembers.of(type)) {
            TypeElement inner =
                    columns.isEmpty() && member.getAnnotation(Include.class) != null ? rowType(member) : null;
            columns.addAll(inner == null ? List.of(SchemaMembers.name(member)) : columns(inner, blamed, including));
        }
        return columns;
    }

    /** Refuses a member that has the name of an included column. */
    void refuseClash(Element member) {
        String name = SchemaMembers.name(member);
        for (String column : columns) {
            if (column.equalsIgnoreCase(name)) {
                throw new SchemaException(
                        member,
                        "The included " + type.getSimpleName() + " already has a column " + column + ". Remove " + name
                                + " here, or rename it.");
            }
        }
    }
}
