package dev.edk.tests.embedding;

import dev.edk.dsl.Jdbc;
import dev.edk.engine.ImmutableSettings;
import dev.edk.engine.Settings;
import dev.edk.tests.Programs;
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
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** A database that a test starts in a folder of its own, on loopback, in a zone that is not UTC. */
record Server(String url, Stop stop) {
    static final String PASSWORD = "s3cret-" + UUID.randomUUID();

    interface Stop {
        void run() throws IOException;
    }

    private static int freePort() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return free.getLocalPort();
        }
    }

    static Server postgreSql(Path folder) throws IOException {
        Path programs = Programs.require(
                        "initdb",
                        Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
                                .flatMap(Stream::of)
                                .map(version -> version.toPath().resolve("bin")))
                .getParent();
        Files.writeString(folder.resolve("password"), PASSWORD);
        if (Programs.asRoot()) {
            Programs.run(List.of("chown", "-R", "postgres", folder.toString()), folder);
        }
        int port = freePort();
        asPostgres(
                folder,
                programs.resolve("initdb"),
                "-D data -U edk --pwfile=password -A scram-sha-256 -E UTF8 --no-locale --no-sync".split(" "));
        Path control = programs.resolve("pg_ctl");
        asPostgres(
                folder,
                control,
                "-D",
                "data",
                "-l",
                "log",
                "-w",
                "-o",
                "-h 127.0.0.1 -p " + port + " -k '' -F",
                "start");
        return new Server(
                "jdbc:postgresql://127.0.0.1:" + port + "/postgres",
                () -> asPostgres(folder, control, "-D", "data", "-m", "immediate", "stop"));
    }

    /** PostgreSQL refuses to run as root. */
    private static void asPostgres(Path folder, Path program, String... arguments) throws IOException {
        Programs.run(
                Stream.of(
                                Programs.asRoot() ? List.of("runuser", "-u", "postgres", "--") : List.<String>of(),
                                List.of(program.toString()),
                                List.of(arguments))
                        .flatMap(List::stream)
                        .toList(),
                folder);
    }

    static Server mariaDb(Path folder) throws IOException {
        Path daemon = Programs.require("mariadbd", Stream.of(Path.of("/usr/sbin")));
        Path setup = Files.writeString(
                folder.resolve("setup.sql"),
                "CREATE USER edk@'127.0.0.1' IDENTIFIED BY '" + PASSWORD
                        + "';\nGRANT ALL ON *.* TO edk@'127.0.0.1' WITH GRANT OPTION;\nCREATE DATABASE shop CHARACTER SET latin1;\n");
        List<String> shared = List.of(
                "--no-defaults",
                "--datadir=" + folder.resolve("data"),
                "--user=" + System.getProperty("user.name"),
                "--skip-name-resolve",
                "--innodb-log-file-size=8M",
                "--innodb-flush-log-at-trx-commit=0");
        List<String> install = new ArrayList<>(
                List.of(Programs.require("mariadb-install-db", Stream.empty()).toString()));
        install.addAll(shared);
        install.add("--skip-test-db");
        Programs.run(install, folder);
        int port = freePort();
        List<String> start = new ArrayList<>(List.of(daemon.toString()));
        start.addAll(shared);
        start.addAll(List.of(
                "--bind-address=127.0.0.1",
                "--port=" + port,
                "--socket=" + folder.resolve("socket"),
                "--init-file=" + setup,
                "--default-time-zone=+09:00",
                "--sql-mode="));
        Process process = new ProcessBuilder(start)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
        Server server = new Server(
                "jdbc:mariadb://127.0.0.1:" + port + "/shop",
                () -> process.destroyForcibly().onExit().join());
        for (int attempt = 0; ; attempt++) {
            try {
                server.connect().close();
                return server;
            } catch (SQLException notYet) {
                if (!process.isAlive() || attempt == 1200) {
                    server.stop().run();
                    throw new IOException(Files.readString(folder.resolve("log")), notYet);
                }
                LockSupport.parkNanos(100_000_000);
            }
        }
    }

    static Server h2(Path folder) {
        return new Server("jdbc:h2:" + folder.resolve("shop") + ";DATABASE_TO_UPPER=false", () -> {});
    }

    static ImmutableSettings settings() {
        return Settings.defaults().withEnvironment(Map.of("TEST_PASSWORD", PASSWORD)::get);
    }

    static Jdbc login(String url) {
        return Jdbc.at(url).user("edk").passwordFrom("TEST_PASSWORD");
    }

    Connection connect() throws SQLException {
        return DriverManager.getConnection(url, "edk", PASSWORD);
    }

    /** Runs statements without the product, and gives the last one's rows with commas between their cells. */
    List<String> sql(String... statements) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            List<String> lines = new ArrayList<>();
            for (String each : statements) {
                lines.clear();
                if (statement.execute(each)) {
                    for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
                        List<String> cells = new ArrayList<>();
                        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                            cells.add(rows.getString(i));
                        }
                        lines.add(String.join(",", cells));
                    }
                }
            }
            return lines;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
