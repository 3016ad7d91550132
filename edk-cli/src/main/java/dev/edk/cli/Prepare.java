package dev.edk.cli;

import dev.edk.cli.command.InitCommand;
import dev.edk.cli.render.Resources;
import dev.edk.cli.render.Terminal;
import dev.edk.deploy.Cancellation;
import dev.edk.internal.workspace.disk.Disk;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** What the start script runs once to make later starts quick. */
public final class Prepare {
    private Prepare() {}

    /** "unpack JAR FOLDER" or "rehearse FOLDER". */
    public static void main(String[] args) throws IOException {
        if (args[0].equals("unpack")) {
            unpack(Path.of(args[1]), Path.of(args[2]));
        } else {
            rehearse(Path.of(args[1]));
        }
    }

    /** DuckDB's driver unpacks its native library at every start, unless it lies beside a jar that lacks it. */
    private static void unpack(Path jar, Path folder) throws IOException {
        String system =
                System.getProperty("os.name").toLowerCase(Locale.ROOT).replaceFirst("^(mac|windows|linux).*", "$1");
        String processor =
                System.getProperty("os.arch").replace("aarch64", "arm64").replace("x86_64", "amd64");
        try (ZipFile in = new ZipFile(jar.toFile());
                ZipOutputStream out = new ZipOutputStream(
                        new BufferedOutputStream(Files.newOutputStream(folder.resolve("duckdb.jar"))))) {
            for (ZipEntry entry : Collections.list(in.entries())) {
                String name = entry.getName();
                if (!name.startsWith("libduckdb")) {
                    out.putNextEntry(new ZipEntry(name));
                    in.getInputStream(entry).transferTo(out);
                } else if (name.matches("libduckdb_java\\.so_" + system + "[a-z]*_" + processor)) {
                    Files.copy(in.getInputStream(entry), folder.resolve(name));
                }
            }
        }
    }

    /** Loads the classes that common commands need, for the JVM to archive when it exits. */
    private static void rehearse(Path folder) throws IOException {
        Path project = folder.resolve("project");
        InitCommand.writeSources(project, "sample");
        Files.writeString(
                project.resolve("data/sales.csv"),
                "2024-01-31,north,tea,1,2.50\n".repeat(300),
                StandardOpenOption.APPEND);
        Terminal terminal = new Terminal(
                InputStream.nullInputStream(),
                OutputStream.nullOutputStream(),
                new PrintWriter(Writer.nullWriter()),
                folder.resolve("home").toString(),
                false,
                new Cancellation());
        List<String> deploy = List.of("template", "deploy", project.toString(), "-ycw", "w");
        Path steps = Files.writeString(
                Files.createDirectories(folder.resolve("steps")).resolve("CommonSteps.java"),
                Resources.text("rehearsal/CommonSteps.java"));
        Path parquet = Files.createDirectories(folder.resolve("parquet")).toAbsolutePath();
        List<String> deploySteps = List.of(
                "template", "deploy", steps.toString(), "-ycw", "steps", "--json", "--var", "folder=" + parquet);
        for (List<String> command : List.of(
                deploy,
                deploy,
                List.of("stream", "get", "Pipeline.By Region", "-w", "w"),
                List.of("stream", "describe", "Pipeline.By Region", "-w", "w", "--json"),
                List.of("stream", "materialize", "Source.Sales", "-w", "w", "-o", parquet + "/sales.parquet"),
                deploySteps,
                deploySteps)) {
            if (Main.run(terminal, command.toArray(String[]::new)) != 0) {
                throw new IllegalStateException("edk " + String.join(" ", command) + " failed");
            }
        }
        Disk.REAL.delete(folder);
    }
}
