package dev.edk.deploy;

import static java.util.Objects.requireNonNull;

import dev.edk.dsl.RowType;
import dev.edk.type.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Rows to append, upsert and remove, in the order of the calls. {@link Edk#write} commits them whole or not at all. Each call adds to this batch
 * and returns it, so a batch belongs to one thread until it is written.
 */
public final class Batch {
    private final Optional<Origin> origin;
    private final List<Edit> edits = new ArrayList<>();

    /** Where a batch stands among those of its producer. */
    public record Origin(String producer, long sequence) {}

    /** What an edit does. */
    public enum Verb {
        APPEND,
        UPSERT,
        REMOVE
    }

    /**
     * One call. It has a {@code file}, or else {@code values}: rows that a {@code type} has encoded, or the keys to remove.
     */
    public record Edit(Verb verb, String stream, Optional<Path> file, Optional<Type> type, List<?> values) {}

    private Batch(Optional<Origin> origin) {
        this.origin = origin;
    }

    /** A batch that counts each time that it is written. */
    public static Batch of() {
        return new Batch(Optional.empty());
    }

    /**
     * A batch that counts once: it changes nothing unless its sequence is above the producer's last, which {@link Snapshot#position} tells. So a
     * producer writes its batches one after the other, and threads that write side by side each need a name of their own.
     */
    public static Batch from(String producer, long sequence) {
        return new Batch(Optional.of(new Origin(requireNonNull(producer), sequence)));
    }

    /** Adds rows to a feed. If it has a {@code keyBy}, a key that exists fails the batch. */
    public <T> Batch append(String stream, RowType<?, T> type, Collection<? extends T> rows) {
        return rows(Verb.APPEND, stream, type, rows);
    }

    /** Adds rows to a feed with a {@code keyBy}, in place of those that have their keys. Of several with one key, the last counts. */
    public <T> Batch upsert(String stream, RowType<?, T> type, Collection<? extends T> rows) {
        return rows(Verb.UPSERT, stream, type, rows);
    }

    /**
     * Takes the rows with these keys out of a feed, and passes over a key that no row has. A key of several columns is a list of their values, or a record
     * with their names. Without a {@code keyBy}, a row's key is its number, from 0 in the order of arrival.
     */
    public Batch remove(String stream, Collection<?> keys) {
        return add(new Edit(
                Verb.REMOVE,
                stream,
                Optional.empty(),
                Optional.empty(),
                Collections.unmodifiableList(new ArrayList<>(keys))));
    }

    /** Does the same with the rows of a CSV, JSON, JSON Lines, Parquet or xlsx file. To remove, it needs only the key's columns, or "key" for numbers. */
    public Batch file(Verb verb, String stream, Path file) {
        return add(new Edit(verb, stream, Optional.of(file), Optional.empty(), List.of()));
    }

    private <T> Batch rows(Verb verb, String stream, RowType<?, T> type, Collection<? extends T> rows) {
        return add(new Edit(
                verb,
                stream,
                Optional.empty(),
                Optional.of(type.type()),
                rows.stream().map(type::encode).toList()));
    }

    private Batch add(Edit edit) {
        edits.add(edit);
        return this;
    }

    public Optional<Origin> origin() {
        return origin;
    }

    public List<Edit> edits() {
        return List.copyOf(edits);
    }
}
