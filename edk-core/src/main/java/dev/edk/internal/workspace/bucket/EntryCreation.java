package dev.edk.internal.workspace.bucket;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.ObjectStore;
import dev.edk.internal.value.Lists;
import dev.edk.internal.workspace.log.CommitLog;
import dev.edk.internal.workspace.record.LogEntry;
import java.util.List;
import java.util.Optional;

/** Creates an entry in a bucket, and finds out whether that has made it part of the log. {@code before} is what the writer saw when it began. */
record EntryCreation(Prefix prefix, Prefix.Top before, LogEntry entry) {
    /** Empty if it has. Otherwise the failure, which has the code {@code OUTCOME_UNKNOWN} unless it certainly has not. */
    Optional<EdkException> attempt() {
        Optional<EdkException> failure = Optional.empty();
        try {
            prefix.log().append(entry);
        } catch (EdkException e) {
            failure = Optional.of(e);
        }
        try {
            return settle(failure);
        } catch (EdkException unsettled) {
            return Optional.of(unknown(failure.filter(e -> e.code() != Code.WORKSPACE_BUSY)
                    .orElse(unsettled)
                    .diagnostics()));
        }
    }

    private Optional<EdkException> settle(Optional<EdkException> failure) {
        CommitLog log = prefix.log();
        Optional<LogEntry> found = failure.isEmpty() ? Optional.of(entry) : log.entry(entry.number());
        boolean own = found.filter(each -> each.id().equals(entry.id())).isPresent();
        Prefix.Top after = prefix.top();
        if (!after.isStill(before)) {
            if (own) {
                log.delete(entry.number());
            }
            return Optional.of(log.overtaken());
        }
        if (after.boundary() > entry.number()) {
            return belowBoundary();
        }
        if (found.isPresent()) {
            return own ? Optional.empty() : Optional.of(log.overtaken());
        }
        // A request that had no answer may still be on its way.
        return failure.map(e -> ObjectStore.isRefusedWrite(e) ? e : unknown(e.diagnostics()));
    }

    /** The number may have been swept and then created anew, by this writer or another. Only the entry of a commit that is still kept never was. */
    private Optional<EdkException> belowBoundary() {
        Optional<LogEntry.Kept> kept = prefix.end().head().commits().stream()
                .filter(each -> each.entry() == entry.number()
                        || (entry.change().isPresent()
                                && each.commit() == entry.commits().get(0).commit()))
                .findFirst();
        Optional<LogEntry> original = kept.flatMap(prefix.log()::entry);
        // A sweep that has come since could have made this another writer's copy, too.
        if (original.isEmpty() || !prefix.end().head().commits().contains(kept.get())) {
            return Optional.of(unknown(List.of(Code.WORKSPACE_BUSY
                    .because("This command stalled, and other writers have swept that part of the log meanwhile.")
                    .withHelp(""))));
        }
        return original.get().id().equals(entry.id())
                ? Optional.empty()
                : Optional.of(prefix.log().overtaken());
    }

    EdkException unknown(List<Diagnostic> causes) {
        Address object = prefix.log().address(entry.number());
        Diagnostic outcome = Code.OUTCOME_UNKNOWN
                .because("It is not known whether " + object + " was written, and with it "
                        + (entry.change().isPresent()
                                ? "commit " + entry.commits().get(0).commit()
                                : "a change of notes or tags")
                        + ". The workspace is whole either way.")
                .at(new Location(object.text(), 0));
        return new EdkException(Lists.concat(List.of(outcome), causes));
    }
}
