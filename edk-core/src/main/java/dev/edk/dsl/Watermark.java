package dev.edk.dsl;

import dev.edk.internal.graph.expression.Node;

/** A source's event time, and how far behind the greatest earlier time a row's window may end. */
record Watermark(StreamDraft source, Node time, long allowedMicros) {}
