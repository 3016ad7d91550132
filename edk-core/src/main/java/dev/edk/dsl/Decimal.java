package dev.edk.dsl;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** The digits of a {@code BigDecimal} component, or of the decimals in a collection component. */
@Documented
@Target({ElementType.RECORD_COMPONENT, ElementType.METHOD, ElementType.FIELD})
@Retention(RetentionPolicy.CLASS)
public @interface Decimal {
    /** Digits in all, up to 38. */
    int precision();

    /** Digits after the point. */
    int scale();
}
