package dev.edk.internal.source.file;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.folder.Glob;
import dev.edk.internal.source.InputFile;
import dev.edk.internal.source.Loading;
import dev.edk.internal.source.Observation;
import dev.edk.internal.source.Source;
import dev.edk.internal.source.SourceVersion;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.stored.Conversion;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Lists;
import dev.edk.internal.value.Sha256;
import dev.edk.internal.workspace.record.Discards;
import dev.edk.internal.workspace.record.Run;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A landing folder as it was observed: the files that it has, and those that are gone and whose rows the workspace
 * keeps. The same serves for its rejected rows.
 */
final class Landing implements SourceVersion {
    /** The input of its identity that tells apart equal files whose stored rows have been through different changes. */
    private static final String PAST = "the rows of its archived files";

    /** So many small segments of archived files are left as they are. */
    private static final int MOST_LOOSE = 16;

    private static final String VIEW = "archived";

    final FileVersion folder;
    private final Source stream;
    private final Observation at;
    private final Optional<StoredStream> held;
    private final boolean sameDefinition;
    private final Map<String, InputFile> present = new HashMap<>();
    private final Map<String, Segment.Input> loaded = new TreeMap<>();
    /** The files whose stored rows come from an earlier definition. One that returns is read again. */
    private final Set<String> converted = new HashSet<>();

    private final Set<String> discardedFiles = new HashSet<>();
    private final Set<String> discardedColumns = new TreeSet<>();

    Landing(Source stream, FileVersion folder) {
        this.stream = stream;
        this.folder = folder;
        at = folder.at;
        // A folder that has just become a landing folder brings the rows that it had.
        held = at.stored(stream)
                .filter(stored -> (stored.landed() || folder.loaded(stored))
                        && !at.discards().whole(stream.name()));
        sameDefinition = held.filter(stored -> stored.identity().isOf(stream.meaning(at.graph())))
                .isPresent();
        folder.files.forEach(file -> present.put(file.origin(), file));
        segments().forEach(segment -> segment.inputs().forEach(input -> loaded.put(input.origin(), input)));
        segments().stream()
                .flatMap(segment ->
                        sameDefinition ? segment.arrived(Segment.Arrival::converted) : segment.inputs().stream())
                .forEach(input -> converted.add(input.origin()));
        at.discards().partsOf(stream.name()).forEach(this::discard);

        refuseLosses();
    }

    /** Whether it is the source itself, and not its rejected rows. */
    private boolean holdsRows() {
        return stream.equals(folder.source);
    }

    private List<Segment> segments() {
        return held.map(StoredStream::segments).orElse(List.of());
    }

    private Layout layout() {
        return Layout.of(stream, at.graph().type(stream.name()));
    }

    private boolean isAsLoaded(Segment.Input input) {
        return Optional.ofNullable(present.get(input.origin()))
                .filter(file -> file.content().equals(input.content()))
                .isPresent();
    }

    private boolean isArchived(Segment.Input input) {
        return !present.containsKey(input.origin()) && !discardedFiles.contains(input.origin());
    }

    private void discard(String part) {
        if (held.filter(stored -> Conversion.changed(stored.layout(), layout()).contains(part))
                .isPresent()) {
            discardedColumns.add(part);
            return;
        }
        Predicate<String> named = loaded.containsKey(part) ? part::equals : new Glob(part)::matches;
        List<Segment.Input> inputs = loaded.values().stream()
                .filter(input -> named.test(input.origin()))
                .toList();
        if (holdsRows() && inputs.stream().allMatch(this::isAsLoaded)) {
            throw inputs.isEmpty()
                    ? Discards.nothingIn(stream.name(), part)
                    : Code.INVALID_USAGE.error(
                            folder.shown(inputs.get(0).origin())
                                    + " is still in the folder, so its rows would be loaded again.",
                            "Move it out, or correct it, and run this again.");
        }
        inputs.forEach(input -> discardedFiles.add(input.origin()));
    }

    private Conversion conversion(StoredStream stored) {
        return Conversion.of(stored.layout(), layout(), at.graph().formerColumns(stream.name()), discardedColumns);
    }

    /** The files that are there are read again, so only the others can lose anything to a new type. */
    private void refuseLosses() {
        held.filter(stored -> !stored.type().value().equals(layout().type().value()))
                .ifPresent(stored -> onRows(this::isArchived, engine -> {
                    conversion(stored).refuseLosses(engine, VIEW, stream.name(), "the rows of files that are gone");
                    return stored;
                }));
    }

    /** Does some work on the stored rows of some files as {@link #VIEW}, if there are any. Those that are damaged are lost already. */
    private <T> Optional<T> onRows(Predicate<Segment.Input> wanted, Function<DuckDb, T> work) {
        List<Segment> sound = segments().stream()
                .filter(segment -> segment.inputs().stream().anyMatch(wanted)
                        && at.workspace().data().damage(segment.files()).isEmpty())
                .toList();
        return Optional.of(sound)
                .filter(any -> !sound.isEmpty())
                .map(any -> at.withEngine(engine -> {
                    new Packs(at.workspace(), held.orElseThrow(), engine).define(VIEW, sound, wanted);
                    return work.apply(engine);
                }));
    }

    @Override
    public Optional<Long> rowsLost(Set<Segment.Input> had, Optional<Conversion> back) {
        long missing = loaded.values().stream()
                .filter(input -> !isAsLoaded(input) && !had.contains(input))
                .mapToLong(Segment.Input::rows)
                .sum();
        return Optional.of(
                missing > 0
                        ? missing
                        : back
                                .flatMap(conversion ->
                                        onRows(input -> !isAsLoaded(input), engine -> conversion.losses(engine, VIEW)))
                                .orElse(List.of())
                                .stream()
                                .filter(loss -> !loss.lacksValue())
                                .mapToLong(Conversion.Loss::rows)
                                .max()
                                .orElse(0));
    }

    /** One hash for all files, so that what a commit records does not have them all twice. Archiving a file leaves it as it is. */
    @Override
    public Map<String, String> contents() {
        Map<String, String> all = new TreeMap<>();
        loaded.values().stream().filter(this::isArchived).forEach(input -> all.put(input.origin(), input.content()));
        boolean anyArchived = !all.isEmpty();
        present.forEach((origin, file) -> all.put(origin, file.content()));
        Map<String, String> contents = new HashMap<>(Map.of(
                folder.source.place(),
                Sha256.of(all.entrySet().stream()
                        .flatMap(each -> Stream.of(each.getKey(), each.getValue()))
                        .toList())));

        Optional<String> before = held.map(stored -> stored.identity().inputs().get(PAST));
        boolean undisturbed = sameDefinition
                && discardedFiles.isEmpty()
                && present.keySet().stream().noneMatch(converted::contains);
        (undisturbed
                        ? before
                        : held.filter(any -> anyArchived || sameDefinition)
                                .map(stored -> stored.fingerprint() + discardedColumns))
                .ifPresent(past -> contents.put(PAST, past));
        return contents;
    }

    @Override
    public Storage storeChange(Loading loading) {
        List<Segment> kept = new ArrayList<>();
        List<Segment> rewritten = new ArrayList<>();
        List<Segment> sound = new ArrayList<>();
        for (Segment segment : segments()) {
            Optional<Diagnostic> damage = loading.intact()
                    ? Optional.empty()
                    : loading.workspace().data().damage(segment.files());
            if (damage.isPresent()) {
                refuseDamage(segment, damage.get());
                continue;
            }
            sound.add(segment);
            if (!sameDefinition
                    || !segment.inputs().stream()
                            .allMatch(input ->
                                    isArchived(input) || (isAsLoaded(input) && !converted.contains(input.origin())))) {
                rewritten.add(segment);
            } else {
                // What there was to say of a file is not repeated for ever.
                kept.add(segment.inputs().stream().allMatch(this::isArchived) ? segment.withoutMessages() : segment);
            }
        }
        Set<String> stored = kept.stream()
                .flatMap(segment -> segment.inputs().stream())
                .map(Segment.Input::origin)
                .collect(Collectors.toSet());
        List<InputFile> unread = folder.files.stream()
                .filter(file -> !stored.contains(file.origin()))
                .toList();
        List<Segment> read = withArrivals(
                holdsRows()
                        ? folder.segments(loading, unread, Map.of())
                        : unread.stream()
                                .map(file -> folder.rejectedOf(loading, file))
                                .toList(),
                loading);
        if (!rewritten.isEmpty()) {
            kept.addAll(
                    packed(held.orElseThrow(), rewritten, this::isArchived, conversion(held.orElseThrow()), loading));
        }
        List<Segment> all = Lists.concat(kept, read);
        Deliveries deliveries = new Deliveries(folder, loading);
        if (holdsRows() && held.isPresent()) {
            Set<String> changed = present.keySet().stream()
                    .filter(origin -> loaded.containsKey(origin)
                            && !discardedFiles.contains(origin)
                            && !isAsLoaded(requireNonNull(loaded.get(origin))))
                    .collect(Collectors.toSet());
            deliveries.refuseReplacements(held.get().only(sound), conversion(held.get()), read, changed);
            deliveries.refuseCopies(
                    read,
                    input -> !folder.source.countsCopies() && !loaded.containsKey(input.origin()),
                    kept,
                    this::isArchived);
        }
        if (stream.key().isPresent() && !all.isEmpty()) {
            deliveries.refuseSharedKeys(all);
        }
        return new Storage.InFiles(Storage.Content.LANDED, all);
    }

    private List<Segment> withArrivals(List<Segment> segments, Loading loading) {
        StoredStream next = new StoredStream(
                stream.name(), loading.layout(), loading.identity(), Storage.InFiles.computed(segments), Run.NONE);
        return new Packs(loading.workspace(), next, loading.engine())
                .withArrivals(
                        segments, input -> converted.contains(input.origin()) && !present.containsKey(input.origin()));
    }

    private List<Segment> packed(
            StoredStream stored,
            List<Segment> segments,
            Predicate<Segment.Input> wanted,
            Conversion conversion,
            Loading loading) {
        return withArrivals(
                new Packs(loading.workspace(), stored, loading.engine())
                        .of(segments, wanted, conversion, stream.key(), loading.transaction()),
                loading);
    }

    private void refuseDamage(Segment segment, Diagnostic damage) {
        List<String> lost = segment.inputs().stream()
                .filter(this::isArchived)
                .map(Segment.Input::origin)
                .toList();
        if (!lost.isEmpty()) {
            throw damage.withMessage(damage.message() + " It held the rows of " + Text.quoteAll(lost) + ".")
                    .withHelp(
                            "Restore it from a backup, or put those files back into the folder. To go on without the rows of one, add "
                                    + Discards.option(stream.name(), lost.get(0)) + ".")
                    .error();
        }
    }

    /** Packs the small segments of archived files, so that a deploy has few files to check and a reader few to open. */
    @Override
    public Storage compacted(StoredStream stored, Loading loading) {
        Predicate<Segment> loose = segment -> segment.rows() < Packs.MOST_ROWS / 2
                && segment.inputs().stream().noneMatch(input -> present.containsKey(input.origin()));
        List<Segment> small = stored.segments().stream().filter(loose).toList();
        if (small.size() <= MOST_LOOSE) {
            return stored.storage();
        }
        Conversion same = Conversion.of(stored.layout(), stored.layout(), Map.of(), Set.of());
        return new Storage.InFiles(
                Storage.Content.LANDED,
                Lists.concat(
                        stored.segments().stream().filter(loose.negate()).toList(),
                        packed(stored, small, any -> true, same, loading)));
    }
}
