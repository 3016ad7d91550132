package dev.edk.workspace;

/** An audit figure of a step, counted from 1. The subject is an aggregation or a grouper, or empty for the step itself. */
public record Figure(int step, String operation, String subject, String name, String value) {}
