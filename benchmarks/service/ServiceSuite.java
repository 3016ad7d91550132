package service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** The measurements of the library within a warm program. */
public final class ServiceSuite {
    private ServiceSuite() {}

    /** Takes a part, and a folder that it may empty. */
    public static void main(String[] args) throws IOException, SQLException {
        Path folder = Path.of(args[1]).toAbsolutePath();
        if (args[0].equals("queries")) {
            new LargeFeeds(folder).queries();
            return;
        }
        FileUtils.deleteDirectory(folder.toFile());
        Files.createDirectories(folder);
        String path = System.getProperty("java.class.path");
        try (Postgres server = Postgres.start(folder.resolve("postgres"))) {
            switch (args[0]) {
                case "commit" -> new Commits(folder, server).small();
                case "aging" ->
                    new Commits(folder, server)
                            .aging(Integer.parseInt(System.getenv().getOrDefault("COMMITS", "20000")));
                case "reads" -> new Commits(folder, server).reads();
                case "upserts" -> new LargeFeeds(folder).upserts();
                case "publishing" -> new LargeFeeds(folder).publishing(server);
                case "memory" -> {
                    new LargeFeeds(folder).prepareQueries();
                    System.out.print(java(path, ServiceSuite.class, "queries", folder.toString()));
                }
                case "assertion" -> {
                    String earlier = System.getenv().getOrDefault("EARLIER", "");
                    String own = path.split(File.pathSeparator, -1)[0];
                    List<String> paths = List.of(
                            path,
                            earlier.isEmpty() ? path : own + File.pathSeparator + earlier + "/target/launcher/lib/*");
                    Timing.report(
                            "One assertion of the test kit, beside "
                                    + (earlier.isEmpty() ? "itself" : "an earlier version's"),
                            Double.parseDouble(java(paths.get(0), Assertions.class, folder.toString())),
                            Double.parseDouble(java(paths.get(1), Assertions.class, folder.toString())),
                            "ms");
                }
                default -> throw new IllegalArgumentException(args[0]);
            }
        }
    }

    /** Runs a class in a JVM of its own, and gives what it prints. */
    private static String java(String path, Class<?> main, String... arguments) throws IOException {
        Process process = new ProcessBuilder(
                        Stream.concat(Stream.of("java", "-Xmx256m", "-cp", path, main.getName()), Stream.of(arguments))
                                .toList())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(main + " failed");
        }
        return printed;
    }
}
