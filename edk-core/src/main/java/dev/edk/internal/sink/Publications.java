package dev.edk.internal.sink;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Lists;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/** What the workspace last wrote to each file and table, by which it tells its own work from anyone else's. */
public final class Publications {
    private static final String NOTE = "published";

    /**
     * What a target was last made from, and the states that it may be in: two while it is being replaced. {@code columns} are those
     * that the sink made in a table, and {@code comments} the texts that it gave them. {@code version} names the very rows of a table, and {@code files} are those of a path with a column in it.
     */
    public record Published(
            String fingerprint,
            List<String> hashes,
            Optional<List<String>> columns,
            Optional<List<String>> comments,
            @JsonInclude(JsonInclude.Include.NON_ABSENT) Optional<String> version,
            @JsonInclude(JsonInclude.Include.NON_ABSENT) Optional<List<String>> files) {
        /** Of a target that may be as either says. */
        Published or(Published other) {
            BinaryOperator<List<String>> both =
                    (one, two) -> Lists.concat(one, two).stream().distinct().toList();
            return new Published(
                    "",
                    both.apply(hashes, other.hashes),
                    columns,
                    comments,
                    Optional.empty(),
                    Stream.concat(files.stream(), other.files.stream()).reduce(both));
        }
    }

    record Note(Map<String, Published> files) {}

    /** A sink's file or table as it was found, with no state if there is none, and the fingerprint of what belongs there. {@code name} is what the workspace's notes call it, which may hold a secret. */
    public record Target(Sink sink, String name, String shown, Optional<String> state, String fingerprint) {

        public Target in(Optional<String> other) {
            return new Target(sink, name, shown, other, fingerprint);
        }

        /** Refuses a target that someone has written to since it was found. */
        public void requireStill(Optional<String> now) {
            if (now.isPresent() && !now.equals(state)) {
                throw changed();
            }
        }

        public EdkException changed() {
            return Code.FILE_EXISTS
                    .because("Sink " + Text.quote(sink.name()) + " would replace " + shown
                            + ", which was changed while this command ran.")
                    .withHelp("Save what you need of it, and deploy again with --overwrite.")
                    .at(sink.at())
                    .error();
        }
    }

    private final Map<String, Published> known;
    private final boolean overwrite;

    /** What {@link #save} has saved. */
    private Map<String, Published> saved = Map.of();

    public Publications(Workspace workspace, boolean overwrite) {
        this.known = new TreeMap<>(noted(workspace));
        this.overwrite = overwrite;
    }

    private static Map<String, Published> noted(Workspace workspace) {
        return workspace.note(NOTE, Note.class).map(Note::files).orElse(Map.of());
    }

    public Optional<Published> last(String name) {
        return Optional.ofNullable(known.get(name));
    }

    /** An entry may have no state, as older notes have for tables. It then claims whatever is there. */
    public boolean isOwn(Target target, String state) {
        return last(target.name())
                .filter(last -> last.hashes().isEmpty() || last.hashes().contains(state))
                .isPresent();
    }

    /** Refuses a target that holds anyone else's work, unless that may be overwritten. */
    public void requireOwn(Target target) {
        if (overwrite
                || target.state().isEmpty()
                || isOwn(target, target.state().get())) {
            return;
        }
        boolean table = target.sink().noun().equals("table");
        throw Code.FILE_EXISTS
                .because("Sink " + Text.quote(target.sink().name()) + " would replace " + target.shown() + ", which "
                        + (last(target.name()).isEmpty()
                                ? "this workspace did not write."
                                : "was edited" + (table ? " or made anew" : "") + " after it was published."))
                .withHelp("Choose another " + (table ? "table" : "path") + ", or pass --overwrite."
                        + (table ? " That deletes each row that the stream does not have." : ""))
                .at(target.sink().at())
                .error();
    }

    public boolean isCurrent(Target target) {
        return target.state().isPresent()
                && last(target.name())
                        .filter(last -> last.fingerprint().equals(target.fingerprint())
                                && last.hashes().equals(List.of(target.state().get())))
                        .isPresent();
    }

    public void begin(Target target, String next) {
        begin(target, next, Optional.empty(), Optional.empty());
    }

    /** Notes a replacement that may still fail. Someone else's state is not noted, so --overwrite holds for this command only. */
    public void begin(Target target, String next, Optional<List<String>> columns, Optional<List<String>> comments) {
        Optional<String> own = target.state().filter(state -> isOwn(target, state));
        List<String> states = Stream.concat(own.stream(), Stream.of(next)).toList();
        known.put(target.name(), new Published("", states, columns, comments, Optional.empty(), Optional.empty()));
    }

    public void complete(Target target, String state) {
        complete(target, state, Optional.empty(), Optional.empty(), Optional.empty());
    }

    public void complete(
            Target target,
            String state,
            Optional<List<String>> columns,
            Optional<List<String>> comments,
            Optional<String> version) {
        known.put(
                target.name(),
                new Published(target.fingerprint(), List.of(state), columns, comments, version, Optional.empty()));
    }

    /** Notes the files of a path with a column in it. An empty fingerprint says that they are being changed. */
    public void list(String name, String fingerprint, List<String> files) {
        known.put(
                name,
                new Published(
                        fingerprint,
                        List.of(),
                        Optional.empty(),
                        Optional.empty(),
                        Optional.empty(),
                        Optional.of(files)));
    }

    public void forget(String name) {
        known.remove(name);
    }

    public boolean overwrites() {
        return overwrite;
    }

    public void save(Transaction change) {
        change.note(NOTE, new Note(known));
        saved = Map.copyOf(known);
    }

    /**
     * Saves what has been published since {@link #save}. False if a rival has published meanwhile. Either may then have written last, so both
     * states count as the workspace's own, and neither as current.
     */
    public boolean saveOutcome(Transaction change) {
        Map<String, Published> all = new TreeMap<>(noted(change.workspace()));
        boolean alone = all.equals(saved);
        known.forEach((name, own) -> {
            if (own.fingerprint().isEmpty() || !own.equals(saved.get(name))) {
                all.merge(name, own.or(own), Published::or);
            }
        });
        saved.keySet().stream()
                .filter(name -> !known.containsKey(name))
                .forEach(deleted -> all.computeIfPresent(deleted, (name, theirs) -> theirs.or(theirs)));
        change.note(NOTE, new Note(alone ? known : all));
        return alone;
    }
}
