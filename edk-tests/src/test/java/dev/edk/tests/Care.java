package dev.edk.tests;

/** The form that a test's pipelines start in. */
public enum Care {
    FAST,
    /** With every precaution that a retry can take. */
    CAREFUL
}
