package dev.edk.internal.folder;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.graph.FileFormat;
import dev.edk.internal.format.text.Literals;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.ObjectStore;
import dev.edk.internal.store.Requests;
import dev.edk.internal.store.StoredObject;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The formats whose folders keep removed and unfinished files beside the current ones, so that only a log tells which rows count. */
enum TableFormat {
    DELTA("a Delta table", "_delta_log", ".*"),
    ICEBERG("an Iceberg table", "metadata", ".*\\.metadata\\.json(\\.gz)?"),
    HUDI("a Hudi table", ".hoodie", ".*"),
    PAIMON("a Paimon table", "snapshot", "snapshot-\\d+"),
    SPARK_STREAM("the output of a Spark stream", "_spark_metadata", ".*");

    /** Such a table has no log, and shows by the names of its folders. */
    private static final Pattern HIVE_ACID =
            Pattern.compile("(delete_)?delta_0\\d{6}_\\d{7}(_.*)?|base_0\\d{6}(_v\\d+)?");

    private final String label;
    private final String log;
    private final Pattern entry;

    /** A table has a folder {@code log}, with an entry of such a name. */
    TableFormat(String label, String log, String entry) {
        this.label = label;
        this.log = log;
        this.entry = Pattern.compile(entry);
    }

    /** Refuses files that lie in a table, however deep. */
    static void refuseFilesOf(Collection<Path> files, Location place) {
        refuse(
                foldersOf(files.stream().map(Address::of)),
                log -> Optional.ofNullable(new File(log.text()).list())
                        // An empty log is a log too.
                        .map(names ->
                                Stream.concat(Stream.of(""), Stream.of(names)).toList())
                        .orElse(List.of()),
                place);
    }

    /** The same for objects. The logs below their folder are among all that was listed, and those above must be asked for. */
    static void refuseObjectsOf(
            Address folder, Collection<StoredObject> objects, Collection<StoredObject> listed, Location place) {
        Set<Address> folders = foldersOf(objects.stream().map(StoredObject::address));
        Map<Address, List<String>> entries = new ConcurrentHashMap<>();
        listed.forEach(
                object -> entries.computeIfAbsent(object.address().parent().orElseThrow(), none -> new ArrayList<>())
                        .add(object.address().name()));
        Requests.forEach(
                folders.stream()
                        .filter(each -> each.text().length() <= folder.text().length())
                        .flatMap(each -> Stream.of(values()).map(format -> each.resolve(format.log)))
                        .toList(),
                log -> entries.put(log, visibleIn(log)));
        refuse(folders, log -> entries.getOrDefault(log, List.of()), place);
    }

    /** A policy often allows a listing only below some prefix. */
    private static List<String> visibleIn(Address log) {
        try {
            return List.copyOf(log.store().children(log).keySet());
        } catch (EdkException e) {
            if (ObjectStore.isDenial(e)) {
                return List.of();
            }
            throw e;
        }
    }

    /** A table's data is never text or a workbook. */
    private static Set<Address> foldersOf(Stream<Address> files) {
        Set<Address> folders = new TreeSet<>(Comparator.comparing(Address::text));
        files.filter(file -> FileFormat.of(file.text()).orElse(FileFormat.PARQUET) == FileFormat.PARQUET)
                .forEach(file -> {
                    Optional<Address> folder = file.parent();
                    while (folder.isPresent() && folders.add(folder.get())) {
                        folder = folder.get().parent();
                    }
                });
        return folders;
    }

    private static void refuse(Set<Address> folders, Function<Address, List<String>> entries, Location place) {
        for (Address folder : folders) {
            for (TableFormat format : values()) {
                if (entries.apply(folder.resolve(format.log)).stream().anyMatch(format.entry.asMatchPredicate())) {
                    throw format.advised(refusal(folder, format.label), folder)
                            .at(place)
                            .error();
                }
            }
            if (HIVE_ACID.matcher(folder.name()).matches()) {
                throw refusal(folder, "part of a transactional Hive table")
                        .at(place)
                        .error();
            }
        }
    }

    private Diagnostic advised(Diagnostic refusal, Address table) {
        return this == DELTA || this == ICEBERG
                ? refusal.withHelp("Read the table's current rows with ." + name().toLowerCase(Locale.ROOT) + "(TYPE, "
                        + Literals.of(table.text()) + ").")
                : refusal;
    }

    private static Diagnostic refusal(Address folder, String label) {
        return Code.BAD_FILE
                .because(folder + " is " + label
                        + ". Its files also hold rows that were deleted, replaced or never committed.")
                .withHelp("Export the table's current rows as plain Parquet to a folder outside it, and read that.");
    }
}
