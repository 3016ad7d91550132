package suite;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a Delta log over Parquet files that lie in a folder. A removed file stays on the disk. */
final class DeltaTable {
    private final Path folder;
    private final List<String> files = new ArrayList<>();
    private int version;

    /** Replaces any earlier log by one whose first version has these files. */
    DeltaTable(Path folder, List<String> first) throws IOException, SQLException {
        this.folder = folder;
        try (Stream<Path> commits = Files.list(Files.createDirectories(folder.resolve("_delta_log")))) {
            for (Path commit : commits.toList()) {
                Files.delete(commit);
            }
        }
        files.addAll(first);
        List<String> actions =
                new ArrayList<>(List.of("""
                {"protocol":{"minReaderVersion":1,"minWriterVersion":2}}""", """
                {"metaData":{"id":"%s","format":{"provider":"parquet","options":{}},"schemaString":"%s",\
                "partitionColumns":[],"configuration":{}}}""".formatted(UUID.randomUUID(), schema().replace("\"", "\\\""))));
        for (String file : first) {
            actions.add(add(file));
        }
        commit(actions);
    }

    /** The SQL that reads the current version. */
    String query() {
        return "FROM read_parquet("
                + files.stream().map(folder::resolve).map(HandSql::quoted).toList() + ")";
    }

    void replace(String removed, String added) throws IOException {
        commit(List.of("""
                {"remove":{"path":"%s","deletionTimestamp":%d,"dataChange":true}}""".formatted(removed, System.currentTimeMillis()), add(added)));
        files.remove(removed);
        files.add(added);
    }

    private String add(String name) throws IOException {
        Path file = folder.resolve(name);
        return """
                {"add":{"path":"%s","partitionValues":{},"size":%d,"modificationTime":%d,"dataChange":true}}""".formatted(
                        name, Files.size(file), Files.getLastModifiedTime(file).toMillis());
    }

    private void commit(List<String> actions) throws IOException {
        Files.write(folder.resolve(String.format(Locale.ROOT, "_delta_log/%020d.json", version++)), actions);
    }

    private String schema() throws SQLException {
        return HandSql.rows(List.of("DESCRIBE " + query())).stream()
                .map(column -> """
                        {"name":"%s","type":"%s","nullable":true,"metadata":{}}""".formatted(column.get(0), type(column.get(1))))
                .collect(Collectors.joining(",", "{\"type\":\"struct\",\"fields\":[", "]}"));
    }

    private static String type(String sqlType) {
        return switch (sqlType) {
            case "BIGINT" -> "long";
            case "VARCHAR" -> "string";
            default -> sqlType.toLowerCase(Locale.ROOT);
        };
    }
}
