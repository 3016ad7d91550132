package dev.edk.dsl;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** The name of a column in files that are read and in files that a sink writes, and what it was in older ones. */
@Documented
@Target({ElementType.RECORD_COMPONENT, ElementType.METHOD, ElementType.FIELD})
@Retention(RetentionPolicy.RUNTIME)
public @interface Column {
    /** The header, exactly as it is in the file. By default it is the column's name. */
    String value() default "";

    /** Whether a file may lack the column, which is then null in its rows. The column must be nullable. A deploy warns if no file has it. */
    boolean optional() default false;

    /** The names that it has in older files, and in rows that the workspace stored before it was renamed. */
    String[] formerly() default {};
}
