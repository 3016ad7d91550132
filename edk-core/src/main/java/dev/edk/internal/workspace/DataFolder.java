package dev.edk.internal.workspace;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.StoredObject;
import dev.edk.internal.workspace.record.DataFile;
import dev.edk.internal.workspace.record.Segment;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The data files of a workspace. Any thread may use it. */
public interface DataFolder {
    String NAME = "data";

    Address address(String name);

    /** The files on this machine, for whoever is about to read them. Their contents are checked first. */
    List<Path> paths(List<DataFile> files);

    default Path path(DataFile file) {
        return paths(List.of(file)).get(0);
    }

    /** As {@link #paths}, of the files of some segments. */
    default List<Path> pathsOf(Collection<Segment> segments) {
        return paths(Segment.filesOf(segments));
    }

    default StoredObject object(DataFile file) {
        return StoredObject.immutable(address(file.name()), file.bytes());
    }

    /** The files where they lie, for other machines to read. */
    default List<StoredObject> objects(List<DataFile> files) {
        return files.stream().map(this::object).toList();
    }

    /** In a bucket, where a look costs a request, only the files that were surveyed or downloaded can be found damaged. */
    default void survey(Stream<DataFile> files) {}

    /** What is wrong with the first of these files that is missing or altered. */
    Optional<Diagnostic> damage(List<DataFile> files);

    /** As {@link #damage}, but of the files that nothing has touched since the last commit, only the sizes are compared. */
    default Optional<Diagnostic> evidentDamage(List<DataFile> files) {
        return damage(files);
    }

    /** As {@link #damage}, after reading all of each file where it lies. */
    default Optional<Diagnostic> verify(List<DataFile> files) {
        return damage(files);
    }

    /** Throws the {@link #damage} of these files, if they have any. {@code explain} adds what only the caller knows. */
    default void requireSound(List<DataFile> files, UnaryOperator<Diagnostic> explain) {
        damage(files).map(explain).ifPresent(problem -> {
            throw problem.error();
        });
    }

    /** Adds a small file that a reader has derived. It takes no lock, and does nothing where the reader may not write. */
    void offer(String name, byte[] content);

    /** A large file that a reader derives, on this machine. {@code write} makes it, unless it is there. */
    Path derived(String name, Consumer<Path> write);

    /** As {@link #derived}, but in the workspace, where it outlasts the reader. Empty if the reader may not write there. */
    Optional<Address> derivedInPlace(String name, Consumer<Path> write);

    static Diagnostic damaged(Address file, boolean exists) {
        return Code.DAMAGED_DATA.because("The data file " + file + " is " + (exists ? "damaged." : "missing."));
    }
}
