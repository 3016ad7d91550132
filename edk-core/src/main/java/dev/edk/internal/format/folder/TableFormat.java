package dev.edk.internal.format.folder;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Location;
import dev.edk.graph.FileFormat;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The formats whose folders keep removed and unfinished files beside the current ones, so that only a log tells which rows count. */
enum TableFormat {
    DELTA("a Delta table"),
    ICEBERG("an Iceberg table"),
    HUDI("a Hudi table"),
    PAIMON("a Paimon table"),
    SPARK_STREAM("the output of a Spark stream"),
    HIVE_ACID("part of a transactional Hive table");

    private final String label;

    TableFormat(String label) {
        this.label = label;
    }

    private boolean marks(Path folder) {
        return switch (this) {
            case DELTA -> Files.isDirectory(folder.resolve("_delta_log"));
            case ICEBERG -> holds(folder.resolve("metadata"), ".*\\.metadata\\.json(\\.gz)?");
            case HUDI -> Files.isDirectory(folder.resolve(".hoodie"));
            case PAIMON -> holds(folder.resolve("snapshot"), "snapshot-\\d+");
            case SPARK_STREAM -> Files.isDirectory(folder.resolve("_spark_metadata"));
            case HIVE_ACID ->
                String.valueOf(folder.getFileName())
                        .matches("(delete_)?delta_0\\d{6}_\\d{7}(_.*)?|base_0\\d{6}(_v\\d+)?");
        };
    }

    private static boolean holds(Path folder, String pattern) {
        String[] names = folder.toFile().list();
        return names != null && Stream.of(names).anyMatch(name -> name.matches(pattern));
    }

    /** Refuses files that lie in a table, however deep. A table's data is never text or a workbook. */
    static void refuseFilesOf(Collection<Path> files, Location place) {
        Set<Path> folders = new TreeSet<>();
        for (Path file : files) {
            if (FileFormat.of(file.toString()).orElse(FileFormat.PARQUET) == FileFormat.PARQUET) {
                Path folder = file.getParent();
                while (folder != null && folders.add(folder)) {
                    folder = folder.getParent();
                }
            }
        }
        for (Path folder : folders) {
            for (TableFormat format : values()) {
                if (format.marks(folder)) {
                    throw Code.BAD_FILE
                            .because(folder + " is " + format.label
                                    + ". Its files also hold rows that were deleted, replaced or never committed.")
                            .withHelp(
                                    "Export the table's current rows as plain Parquet to a folder outside it, and read that.")
                            .at(place)
                            .error();
                }
            }
        }
    }
}
