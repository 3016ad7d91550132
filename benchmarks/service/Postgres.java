package service;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.postgresql.ds.PGSimpleDataSource;

/** A PostgreSQL on loopback, in a folder of its own and with its default settings. */
record Postgres(Path folder, String url, String password) implements AutoCloseable {
    private static final boolean ROOT = System.getProperty("user.name").equals("root");

    static Postgres start(Path folder) throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Postgres server = new Postgres(
                Files.createDirectories(folder),
                "jdbc:postgresql://127.0.0.1:" + port + "/postgres?reWriteBatchedInserts=true",
                UUID.randomUUID().toString());
        Files.writeString(folder.resolve("password"), server.password());
        if (ROOT) {
            Files.setOwner(
                    folder,
                    folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("postgres"));
        }
        server.run("initdb", "-D data -U edk --pwfile=password -A scram-sha-256 -E UTF8 --no-locale".split(" "));
        server.run("pg_ctl", "-D", "data", "-l", "log", "-w", "-o", "-h 127.0.0.1 -p " + port + " -k ''", "start");
        return server;
    }

    /** PostgreSQL refuses to run as root, and Debian keeps its programs off the path. */
    private void run(String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(ROOT ? List.of("runuser", "-u", "postgres", "--") : List.of());
        command.add(Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
                .flatMap(Stream::of)
                .map(version -> version + "/bin/" + program)
                .findFirst()
                .orElse(program));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(command + " failed");
        }
    }

    Connection connect() throws SQLException {
        return DriverManager.getConnection(url, "edk", password);
    }

    PGSimpleDataSource dataSource() {
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setUrl(url);
        source.setUser("edk");
        source.setPassword(password);
        return source;
    }

    /** The first column of a query's rows. */
    List<String> ask(String sql) throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        }
    }

    @Override
    public void close() throws IOException {
        run("pg_ctl", "-D", "data", "-m", "immediate", "stop");
    }
}
