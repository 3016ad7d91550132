package dev.edk.internal.workspace.record;

import dev.edk.diagnostic.Message;
import java.util.List;

/** The files that hold a stream, or what one input file gave it. {@code origin} is that file's path within its folder, and {@code content} its hash. */
public record Segment(String origin, String content, List<DataFile> files, long rows, List<Message> messages) {}
