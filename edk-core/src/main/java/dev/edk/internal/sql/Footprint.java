package dev.edk.internal.sql;

/**
 * What a program asks of an engine's memory: the most measures that one group has, and how many values of each input row it holds
 * where they cannot spill.
 */
public record Footprint(int measures, int heldValues) {}
