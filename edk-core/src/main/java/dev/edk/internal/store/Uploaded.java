package dev.edk.internal.store;

/** A file that another machine has put into a workspace's data folder, with the checksum that it had there. */
public record Uploaded(String name, long bytes, long checksum) {}
