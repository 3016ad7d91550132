package dev.edk.internal.compare;

import dev.edk.deploy.Diff;
import dev.edk.deploy.DiffOptions;
import dev.edk.diagnostic.Category;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.export.StreamRows;
import dev.edk.internal.graph.StreamNames;
import dev.edk.internal.read.CommitReader;
import dev.edk.internal.text.Text;
import dev.edk.internal.workspace.record.Renames;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Compares two commits a stream at a time. Streams with equal fingerprints are not read. */
public final class CommitDiff {
    private final CommitReader before;
    private final CommitReader after;
    private final DiffOptions options;
    private final List<Diagnostic> warnings = new ArrayList<>();

    /** The later commit's names for streams of the earlier one. */
    private final Renames renames;

    public CommitDiff(CommitReader before, CommitReader after, DiffOptions options) {
        this.before = before;
        this.after = after;
        this.options = options;
        renames = after.commit().streams().stream()
                        .allMatch(stream -> before.commit().find(stream.name()).isPresent())
                ? new Renames(Map.of())
                : Renames.between(before.graph(), before.commit(), after.graph(), after.commit());
    }

    /** As in "production@7". */
    public static String label(CommitReader side) {
        return side.workspace().name() + "@" + side.commit().number();
    }

    public Diff run() {
        List<String> all = Stream.of(after, before)
                .flatMap(side -> side.commit().streams().stream()
                        .map(stream -> side.equals(before) ? renames.after(stream.name()) : stream.name()))
                .distinct()
                .toList();
        List<String> names = options.streams().isEmpty()
                ? all
                : options.streams().stream()
                        .map(new StreamNames(all)::resolve)
                        .distinct()
                        .toList();
        if (!options.key().isEmpty() && names.stream().noneMatch(this::hasGivenKey)) {
            throw Code.INVALID_USAGE.error(
                    "No stream has " + Text.quoteAll(options.key()) + " among its columns in both commits.",
                    "`edk stream describe` shows a stream's columns.");
        }
        Stream.of(before, after)
                .forEach(side -> side.staleness(
                                names.stream().map(name -> in(side, name)).toList())
                        .forEach(warning -> warn(side, warning)));
        List<Diff.Entry> streams = names.stream().map(this::compare).toList();
        return new Diff(streams, List.copyOf(warnings));
    }

    private void warn(CommitReader side, Diagnostic problem) {
        warnings.add(problem.withMessage("In " + label(side) + ", " + problem.message()));
    }

    /** What a side calls a stream. A name that has passed to another stream is not the earlier side's. */
    private String in(CommitReader side, String name) {
        return !side.equals(before) ? name : renames.after(name).equals(name) ? renames.before(name) : "";
    }

    private Optional<StreamType> type(CommitReader side, String name) {
        return side.commit().find(in(side, name)).map(stream -> side.type(stream.name()));
    }

    private boolean hasGivenKey(String name) {
        return Stream.of(before, after)
                .allMatch(side -> type(side, name)
                        .filter(type -> type.flatColumns().stream()
                                .map(Field::name)
                                .toList()
                                .containsAll(options.key()))
                        .isPresent());
    }

    private Diff.Entry compare(String name) {
        Optional<StreamType> old = type(before, name);
        Optional<StreamType> now = type(after, name);
        Optional<Diff.Rows> rows = rows(name);
        Diff.Status status;
        if (old.isEmpty() || now.isEmpty()) {
            status = old.isEmpty() ? Diff.Status.ADDED : Diff.Status.REMOVED;
        } else if (!alike(
                old.get(),
                now.get(),
                Stream.of(before, after)
                        .anyMatch(side -> side.graph().stream(in(side, name)).hasSql()))) {
            status = Diff.Status.CHANGED;
        } else {
            status = rows.map(found -> found.added() + found.removed() + found.changed() == 0
                            ? Diff.Status.SAME
                            : Diff.Status.CHANGED)
                    .orElse(Diff.Status.UNKNOWN);
        }
        return new Diff.Entry(name, status, old, now, rows);
    }

    /**
     * A position is no value, so rows that one side keys by it are the same as those that the other keys by their columns.
     * SQL does not tell which columns can be null, so beside it that is no difference either.
     */
    private static boolean alike(StreamType old, StreamType now, boolean hasSql) {
        boolean numbered = old.keyed()
                && now.keyed()
                && (old.keyParts().positional() || now.keyParts().positional());
        Function<StreamType, List<Field>> columns = type -> type.flatColumns().stream()
                .map(column -> hasSql ? new Field(column.name(), column.type().orNull()) : column)
                .toList();
        if (!columns.apply(old).equals(columns.apply(now))) {
            return false;
        }
        return (numbered || hasSql)
                ? columns.apply(old.revealed()).equals(columns.apply(now.revealed()))
                : old.whole().equals(now.whole());
    }

    private Optional<Diff.Rows> rows(String name) {
        Optional<StoredStream> old = before.commit().find(in(before, name)).filter(stream -> !stream.waiting());
        Optional<StoredStream> now = after.commit().find(name).filter(stream -> !stream.waiting());
        if (old.map(StoredStream::identity).equals(now.map(StoredStream::identity))) {
            return Optional.of(counted(0, 0));
        }
        try (CommitReader.Session first = before.session(options.cancellation())) {
            CommitReader.Session second = after.sessionBeside(first);
            if (old.isEmpty() || now.isEmpty()) {
                return old.isEmpty()
                        ? reading(after, () -> counted(second.count(name), 0))
                        : reading(before, () -> counted(0, first.count(in(before, name))));
            }
            return reading(before, () -> first.rows(in(before, name)))
                    .flatMap(earlier -> reading(after, () -> second.rows(name))
                            .map(later -> match(name, new RowDiff(first, revealed(earlier), revealed(later), options))))
                    .map(rows -> {
                        first.confirm(List.of(in(before, name)));
                        second.confirm(List.of(name));
                        return rows;
                    });
        }
    }

    private static Diff.Rows counted(long added, long removed) {
        return new Diff.Rows(List.of(), added, removed, 0, Map.of(), List.of());
    }

    /** A stream that cannot be read does not keep the others from being compared. */
    private <T> Optional<T> reading(CommitReader side, Supplier<T> read) {
        try {
            return Optional.of(read.get());
        } catch (EdkException e) {
            if (e.code().category() != Category.DATA && e.code() != Code.DAMAGED_DATA) {
                throw e;
            }
            e.diagnostics().forEach(problem -> warn(side, problem));
            return Optional.empty();
        }
    }

    /** A value in a key counts, whether or not flat output shows it. */
    private static StreamRows revealed(StreamRows rows) {
        return rows.typed(rows.type().revealed());
    }

    private Diff.Rows match(String name, RowDiff diff) {
        StreamType old = before.type(in(before, name)).revealed();
        StreamType now = after.type(name).revealed();
        if (!old.keyed() && !now.keyed()) {
            return diff.byKey(List.of());
        }
        // Two unmatched rows of an outer join may agree on all parts of their keys.
        if (!now.flatKey().isEmpty()
                && Set.copyOf(old.flatKey()).equals(Set.copyOf(now.flatKey()))
                && (now.composite().isEmpty() || diff.unique(now.flatKey()))) {
            return diff.byKey(now.flatKey());
        }
        if (!options.key().isEmpty() && hasGivenKey(name)) {
            if (diff.unique(options.key())) {
                return diff.byKey(options.key());
            }
            warnings.add(Code.DUPLICATE_KEY
                    .because("Several rows share their " + Text.quoteAll(options.key())
                            + ", so whole rows are compared.")
                    .withHelp("Add columns to --key until they tell the rows apart.")
                    .inStream(name));
        }
        return diff.byContent();
    }
}
