package dev.edk.internal.table;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.StoredObject;
import java.nio.file.Files;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Tells a table by the folder of its log. */
public final class TableFolder {
    private static final Pattern METADATA = Pattern.compile("(?s).*\\.metadata\\.json(\\.gz)?");

    private TableFolder() {}

    /** Whether a file is named as Iceberg's metadata is. */
    public static boolean isMetadata(String name) {
        return METADATA.matcher(name).matches();
    }

    /** The files that change with each commit. A table is never a plain file. */
    public static SortedMap<String, StoredObject> log(Address table, TableName.Format format) {
        return table.local().filter(Files::isRegularFile).isPresent()
                ? new TreeMap<>()
                : table.store().children(table.resolve(format == TableName.Format.DELTA ? "_delta_log" : "metadata"));
    }

    /** Empty for a file, and for a folder of any other kind. A Delta table may keep Iceberg's metadata too, which lags behind. */
    public static Optional<TableName.Format> format(Address place) {
        if (isMetadata(place.name())) {
            return Optional.of(TableName.Format.ICEBERG);
        }
        if (!log(place, TableName.Format.DELTA).isEmpty()) {
            return Optional.of(TableName.Format.DELTA);
        }
        return Optional.of(TableName.Format.ICEBERG)
                .filter(iceberg -> log(place, iceberg).keySet().stream().anyMatch(TableFolder::isMetadata));
    }

    /** For a location that holds no table of this format. */
    public static EdkException missing(TableAccess table) {
        TableName.Format wanted = table.table().format();
        String log = wanted == TableName.Format.DELTA ? "_delta_log" : "metadata";
        return Code.FILE_NOT_FOUND.error(
                "There is no " + wanted.label() + " table at " + table.location() + ".",
                format(table.location())
                        .filter(found -> found != wanted)
                        .map(found ->
                                "It is a table of " + found.label() + ", so read it with ." + found.method() + "(...).")
                        .orElse("Give the folder that holds the table's folder " + log
                                + ". A relative path starts at the project's folder."));
    }
}
