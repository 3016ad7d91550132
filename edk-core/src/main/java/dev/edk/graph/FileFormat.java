package dev.edk.graph;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The formats of files in and out. */
public enum FileFormat {
    CSV("csv", "tsv", "psv", "txt"),
    JSON("json"),
    JSONL("jsonl", "ndjson"),
    PARQUET("parquet"),
    XLSX("xlsx", "xlsm");

    private final List<String> extensions;

    FileFormat(String... extensions) {
        this.extensions = List.of(extensions);
    }

    /** The format that a file's name says, in any case and before any ".gz". */
    public static Optional<FileFormat> of(String path) {
        String name = path.toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
        return Arrays.stream(values())
                .filter(format -> format.extensions.stream().anyMatch(extension -> name.endsWith("." + extension)))
                .findFirst();
    }
}
