package dev.edk.internal.workspace.record;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Message;
import dev.edk.internal.sql.Layout;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** A stream in a commit. {@code stale} says why it is out of date, if a deploy left it so. One that has no value then counts as waiting. */
public record StoredStream(
        String name,
        Layout layout,
        Identity identity,
        Storage storage,
        Run run,
        @JsonInclude(JsonInclude.Include.NON_ABSENT) Optional<String> stale,
        @JsonInclude(JsonInclude.Include.NON_ABSENT) Optional<Kept> kept) {
    /** Why a stream is stale that a deploy has gone on without. */
    public static final String FAILED = "its last run failed";

    public StoredStream(String name, Layout layout, Identity identity, Storage storage, Run run) {
        this(name, layout, identity, storage, run, Optional.empty(), Optional.empty());
    }

    public StoredStream withStale(Optional<String> reason) {
        return new StoredStream(name, layout, identity, storage, run, reason, kept);
    }

    /** What to tell whoever reads it, if it is stale. */
    public Optional<Diagnostic> staleness() {
        return stale.map(reason -> Code.STALE_STREAM
                .because(name + " is stale" + (waiting() ? ", and has no value" : "") + ": " + reason
                        + (reason.equals(FAILED) ? "." : ", and a deploy with --select or --keep-going left it out."))
                .withHelp(
                        reason.equals(FAILED)
                                ? "Remove the cause, which `edk task logs` shows, and deploy again."
                                : Code.STALE_STREAM.fix())
                .withDetail("stream", name));
    }

    public String fingerprint() {
        return identity.fingerprint();
    }

    /** Names these very rows. Two builds with one fingerprint can differ in the last bits of a statistic. */
    public String version() {
        return identity.fingerprint() + run.started() + run.millis();
    }

    public StoredStream with(Storage other, Optional<Kept> otherKept) {
        return new StoredStream(name, layout, identity, other, run, stale, otherKept);
    }

    /** The changes that follow its segments. */
    public List<ChangeFiles> changes() {
        return storage instanceof Storage.InFiles own ? own.changes() : List.of();
    }

    /** Only some of its segments, of a stream without changes. */
    public StoredStream only(List<Segment> some) {
        if (storage instanceof Storage.InTable table) {
            return with(new Storage.InTable(some, table.files()), kept);
        }
        return with(
                storage instanceof Storage.External
                        ? new Storage.External(
                                some.stream().mapToLong(Segment::rows).sum(), some)
                        : Storage.InFiles.computed(some),
                kept);
    }

    public StreamType type() {
        return layout.type();
    }

    public StoredStream withLayout(Layout other) {
        return new StoredStream(name, other, identity, storage, run, stale, kept);
    }

    /** Empty for a view, and for a stream that waits. */
    public OptionalLong rows() {
        if (storage instanceof Storage.External external) {
            return OptionalLong.of(external.rows());
        }
        if (storage instanceof Storage.InFiles own) {
            return OptionalLong.of(own.rows());
        }
        return storage instanceof Storage.InTable
                ? OptionalLong.of(segments().stream().mapToLong(Segment::rows).sum())
                : OptionalLong.empty();
    }

    public boolean view() {
        return storage instanceof Storage.View;
    }

    public boolean waiting() {
        return storage instanceof Storage.Waiting;
    }

    public List<String> waitingFor() {
        return storage instanceof Storage.Waiting waiting ? waiting.sources() : List.of();
    }

    /** Whether it holds a value from {@code stream set}, or rows from batches. */
    public boolean written() {
        return fed() || (storage instanceof Storage.InFiles own && own.content() == Storage.Content.WRITTEN);
    }

    public boolean fed() {
        return storage instanceof Storage.InFiles own && own.content() == Storage.Content.FED;
    }

    public boolean landed() {
        return storage instanceof Storage.InFiles own && own.content() == Storage.Content.LANDED;
    }

    /** The rows that it holds and that nothing can compute again. */
    public Optional<StoredStream> irreplaceable() {
        return written() || landed() ? Optional.of(this) : history();
    }

    /** The same in all but its name. */
    public StoredStream named(String other) {
        Storage rows = storage instanceof Storage.Waiting waiting
                ? new Storage.Waiting(waiting.sources(), waiting.history().map(versions -> versions.named(other)))
                : storage;
        return new StoredStream(other, layout, identity, rows, run, stale, kept);
    }

    /** The versions that it keeps, also while it waits. */
    public Optional<StoredStream> history() {
        if (storage instanceof Storage.InFiles own && own.content() == Storage.Content.HISTORY) {
            return Optional.of(this);
        }
        return storage instanceof Storage.Waiting waiting ? waiting.history() : Optional.empty();
    }

    /** The same rows, for another name or definition that gives them too. */
    public StoredStream as(String other, Layout otherLayout, Identity otherIdentity) {
        return new StoredStream(other, otherLayout, otherIdentity, storage, run, Optional.empty(), kept);
    }

    public List<Segment> segments() {
        if (storage instanceof Storage.External external) {
            return external.segments();
        }
        if (storage instanceof Storage.InTable table) {
            return table.segments();
        }
        return storage instanceof Storage.InFiles own ? own.segments() : List.of();
    }

    /** The input files that its segments were read from. */
    public Stream<Segment.Input> inputs() {
        return segments().stream().flatMap(segment -> segment.inputs().stream());
    }

    /** The files of its rows. */
    public List<DataFile> files() {
        return storage instanceof Storage.InFiles own ? own.files().toList() : List.of();
    }

    /** The columns to scan from the files of some of its segments. */
    public List<Field> fieldsOf(Collection<Segment> some) {
        boolean packed = some.stream().anyMatch(segment -> !segment.packed().isEmpty());
        return Stream.concat(layout.fields().stream(), packed ? Stream.of(Layout.FILE_START) : Stream.empty())
                .toList();
    }

    /** Every file that it keeps from being swept. */
    public Stream<DataFile> allFiles() {
        if (storage instanceof Storage.InTable table) {
            return Stream.concat(Stream.of(table.files()), Segment.filesOf(table.segments()).stream());
        }
        return waiting()
                ? history().stream().flatMap(StoredStream::allFiles)
                : Stream.concat(
                        files().stream(),
                        kept.stream()
                                .flatMap(each -> each.tables().values().stream())
                                .flatMap(table -> table.rows().files()));
    }

    public List<Message> messages() {
        return Stream.concat(
                        segments().stream().flatMap(segment -> segment.messages().stream()), run.messages().stream())
                .map(message -> new Message(message.level(), underOwnName(message.diagnostic())))
                .toList();
    }

    /** A message may be from before the stream was renamed. */
    private Diagnostic underOwnName(Diagnostic said) {
        String former = said.details().getOrDefault("stream", name);
        return former.equals(name) || !said.message().startsWith(former)
                ? said
                : said.withMessage(name + said.message().substring(former.length()))
                        .withDetail("stream", name);
    }
}
