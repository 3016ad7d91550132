package dev.edk.cli.command;

import dev.edk.cli.render.Resources;
import dev.edk.codegen.SchemaProcessor;
import dev.edk.deploy.Edk;
import dev.edk.diagnostic.Code;
import dev.edk.internal.connector.Jars;
import dev.edk.internal.workspace.disk.Disk;
import dev.edk.testkit.TemplateTester;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** A small Maven repository of this EDK's own jars, so that a new project builds on any machine, and its IDE has sources and Javadoc. */
record ProjectRepository(Path folder) {
    void write(ToolProvider javadoc) throws IOException {
        Files.writeString(artifact("edk-parent", ".pom"), Resources.text("parent/pom.xml"));
        library("edk-core", Edk.class);
        library("edk-codegen", SchemaProcessor.class);
        library("edk-testkit", TemplateTester.class);
        connectors();
        documentation("edk-core", javadoc);
        documentation("edk-testkit", javadoc);
    }

    /** An archive has them beside its libraries. A checkout builds them only on demand. */
    private void connectors() throws IOException {
        Path shipped =
                Jars.of(ProjectRepository.class).resolve("../../connectors").normalize();
        if (Files.isRegularFile(shipped.resolve("parent.xml"))) {
            Files.copy(shipped.resolve("pom.xml"), artifact("edk-connectors", ".pom"));
            try (Stream<Path> entries = Files.list(shipped)) {
                for (Path connector : entries.filter(Files::isDirectory).toList()) {
                    String module = "edk-" + connector.getFileName();
                    Files.copy(connector.resolve("pom.xml"), artifact(module, ".pom"));
                    Files.copy(shipped.resolve(module + ".jar"), artifact(module, ".jar"));
                }
            }
        }
    }

    private Path artifact(String module, String suffix) throws IOException {
        return Files.createDirectories(folder.resolve("dev/edk").resolve(module).resolve(Resources.version()))
                .resolve(module + "-" + Resources.version() + suffix);
    }

    private void library(String module, Class<?> member) throws IOException {
        Files.writeString(artifact(module, ".pom"), Resources.text("/META-INF/maven/dev.edk/" + module + "/pom.xml"));
        Files.copy(Jars.of(member), artifact(module, ".jar"));
    }

    /** Javadoc is written here, from the sources that this jar carries, because each build of the tool would otherwise wait for it. */
    private void documentation(String module, ToolProvider javadoc) throws IOException {
        Path work = Files.createTempDirectory("edk-init-");
        try {
            Path sources = work.resolve("sources");
            Path pages = work.resolve("pages");
            List<String> arguments = new ArrayList<>(List.of(
                    "-d",
                    pages.toString(),
                    "-cp",
                    System.getProperty("java.class.path"),
                    "-sourcepath",
                    pages.toString(),
                    "-encoding",
                    "UTF-8",
                    "-quiet",
                    "-Xdoclint:none",
                    "-notimestamp",
                    "-noindex"));
            for (Path source : unpack(module, sources)) {
                if (!source.startsWith(sources.resolve("dev/edk/internal"))) {
                    arguments.add(source.toString());
                }
            }
            StringWriter said = new StringWriter();
            if (javadoc.run(new PrintWriter(said), new PrintWriter(said), arguments.toArray(String[]::new)) != 0) {
                throw Code.INTERNAL_ERROR.error("Cannot write the Javadoc of " + module + ": " + said);
            }
            Jars.pack(sources, artifact(module, "-sources.jar"));
            Jars.pack(pages, artifact(module, "-javadoc.jar"));
        } finally {
            Disk.REAL.delete(work);
        }
    }

    private static List<Path> unpack(String module, Path target) throws IOException {
        List<Path> written = new ArrayList<>();
        try (FileSystem jar = FileSystems.newFileSystem(Jars.of(ProjectRepository.class))) {
            Path root = jar.getPath("META-INF/sources", module);
            try (Stream<Path> entries = Files.walk(root)) {
                for (Path entry : entries.toList()) {
                    Path copy = target.resolve(root.relativize(entry).toString());
                    if (Files.isDirectory(entry)) {
                        Files.createDirectories(copy);
                    } else {
                        written.add(Files.copy(entry, copy));
                    }
                }
            }
        }
        return written;
    }
}
