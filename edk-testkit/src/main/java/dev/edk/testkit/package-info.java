/** Tests of templates with JUnit 5. Start at {@link dev.edk.testkit.TemplateTester}. */
@NullMarked
package dev.edk.testkit;

import org.jspecify.annotations.NullMarked;
