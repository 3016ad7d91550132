package dev.edk.dsl;

import dev.edk.diagnostic.Location;
import dev.edk.graph.ImmutableSink;
import java.util.List;

/** Starts a sink: a file that is published atomically, and only after a commit. */
public final class SinkBuilder {
    private final String name;
    private final Location at = Caller.location();

    public SinkBuilder(String name) {
        this.name = name;
    }

    /** The path's extension gives the format: .csv, .json, .jsonl, .parquet or .xlsx. */
    public FileSink file(String path) {
        return new FileSink(sheets -> ImmutableSink.of(name, at, path, sheets, false), List.of(), List.of());
    }
}
