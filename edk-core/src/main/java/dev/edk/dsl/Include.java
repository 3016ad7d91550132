package dev.edk.dsl;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * On the first component of a {@link Schema} record, stands for the columns of another. {@code record Priced(@Include Sale sale, long
 * total)} has the columns of {@code Sale} and then {@code total}, and {@code PricedFields} extends {@code SaleFields}.
 */
@Documented
@Target({ElementType.RECORD_COMPONENT, ElementType.METHOD, ElementType.FIELD})
@Retention(RetentionPolicy.CLASS)
public @interface Include {}
