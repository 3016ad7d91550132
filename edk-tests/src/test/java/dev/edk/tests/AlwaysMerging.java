package dev.edk.tests;

import dev.edk.internal.change.Sizes;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Makes a test's deploys merge, though their few rows would simply be computed again. */
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(AlwaysMerging.Switch.class)
public @interface AlwaysMerging {
    /** Sets the property for the time of one test. */
    final class Switch implements BeforeEachCallback, AfterEachCallback {
        @Override
        public void beforeEach(ExtensionContext context) {
            System.setProperty(Sizes.ALWAYS, "true");
        }

        @Override
        public void afterEach(ExtensionContext context) {
            System.clearProperty(Sizes.ALWAYS);
        }
    }
}
