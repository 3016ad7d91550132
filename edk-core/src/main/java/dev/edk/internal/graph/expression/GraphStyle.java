package dev.edk.internal.graph.expression;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.immutables.value.Value;

/** Graph values are made by {@code of} with every attribute, and hash once. */
@Target({ElementType.TYPE, ElementType.PACKAGE})
@Retention(RetentionPolicy.CLASS)
@Value.Style(
        allParameters = true,
        jdkOnly = true,
        defaults = @Value.Immutable(lazyhash = true),
        forceJacksonPropertyNames = false,
        allowedClasspathAnnotations = {SuppressWarnings.class},
        jdk9Collections = true)
public @interface GraphStyle {}
