package dev.edk.dsl;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Generates the row class {@code <Name>Fields} for a record or an Immutables interface, or the variant class
 * {@code <Name>Expr} for a sealed interface of such records. A component is nullable if it is boxed, an {@code Optional} or {@code @Nullable}. A record within it needs no annotation of its own.
 */
@Documented
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.CLASS)
public @interface Schema {
    /** Stands for the type's own name in the generated class, to tell two types of one name apart. */
    String name() default "";
}
