package dev.edk.cli;

import dev.edk.cli.command.InitCommand;
import dev.edk.cli.render.Resources;
import dev.edk.cli.render.Terminal;
import dev.edk.deploy.Cancellation;
import dev.edk.internal.workspace.disk.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** What the start script runs once to make later starts quick. */
public final class Prepare {
    /** Enough for a run to keep its states, as one on real data does. */
    private static final int ROWS = 12_000;

    private Prepare() {}

    /** "repack LIBRARIES FOLDER" or "rehearse FOLDER". */
    public static void main(String[] args) throws IOException {
        if (args[0].equals("repack")) {
            QuickJar.write(Path.of(args[1]), Path.of(args[2]));
        } else {
            rehearse(Path.of(args[1]));
        }
    }

    /** Loads the classes that common commands need, for the JVM to archive when it exits. */
    private static void rehearse(Path folder) throws IOException {
        Path project = folder.resolve("project");
        InitCommand.writeSources(project, "sample");
        Files.writeString(
                project.resolve("data/sales.csv"),
                "2024-01-31,north,tea,1,2.50\n".repeat(ROWS),
                StandardOpenOption.APPEND);
        Terminal terminal = new Terminal(
                InputStream.nullInputStream(),
                OutputStream.nullOutputStream(),
                new PrintWriter(Writer.nullWriter()),
                folder.resolve("home").toString(),
                false,
                new Cancellation());
        List<String> deploy = List.of("template", "deploy", project.toString(), "-ycw", "w");
        Path steps = Files.createDirectories(folder.resolve("steps"));
        Files.writeString(steps.resolve("CommonSteps.java"), Resources.text("rehearsal/CommonSteps.java"));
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
