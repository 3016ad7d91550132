package dev.edk.cli.command;

import dev.edk.cli.render.Outcome;
import dev.edk.cli.render.Resources;
import dev.edk.cli.render.Terminal;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.spi.ToolProvider;
import javax.lang.model.SourceVersion;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code edk init}. */
@Command(description = "Make a Maven or Gradle project with a template, sample data and a test.")
public final class InitCommand extends LeafCommand {
    /** Each file of any project, and the resource that it is made from. */
    private static final Map<String, String> FILES = Map.of(
            "README.md", "README.md",
            "data/sales.csv", "sales.csv",
            "src/main/java/PACKAGE/Sales.java", "Sales.java",
            "src/test/java/PACKAGE/SalesTest.java", "SalesTest.java");

    /** A build tool's command, and the files that it adds. */
    private record BuildTool(String command, Map<String, String> files) {}

    private static final BuildTool MAVEN =
            new BuildTool("mvn", Map.of("pom.xml", "pom.xml", ".gitignore", "gitignore-maven"));
    private static final BuildTool GRADLE = new BuildTool(
            "gradle",
            Map.of(
                    "build.gradle",
                    "build.gradle",
                    "settings.gradle",
                    "settings.gradle",
                    ".gitignore",
                    "gitignore-gradle"));

    @Option(names = "--gradle", description = "Build it with Gradle, and not with Maven.")
    boolean gradle;

    @Parameters(paramLabel = "NAME", description = "The project's folder, which must be new or empty.")
    Path folder;

    @Override
    public Outcome run(Terminal terminal) {
        Path project = folder.toAbsolutePath().normalize();
        String name = String.valueOf(project.getFileName());
        if (!name.matches("[A-Za-z]([A-Za-z0-9_-]{0,62}[A-Za-z0-9])?")) {
            throw Code.INVALID_USAGE.error(
                    Text.quote(name) + " cannot name a project.",
                    "Start with a letter, and go on with letters, digits, hyphens and underscores.");
        }
        if (Files.exists(project) && !Arrays.equals(project.toFile().list(), new String[0])) {
            throw Code.FILE_EXISTS.error(folder + " exists and is not an empty folder.", "Choose another name.");
        }
        ToolProvider javadoc = ToolProvider.findFirst("javadoc")
                .orElseThrow(() -> Code.ENGINE_FAILURE.error(
                        "This Java has no tools to build a project with.", "Run edk on a JDK."));
        BuildTool tool = gradle ? GRADLE : MAVEN;
        try {
            writeSources(project, name, tool);
            new ProjectRepository(project.resolve(".edk/repository")).write(javadoc);
        } catch (IOException e) {
            throw EdkException.io("create " + folder, e);
        }
        return new Outcome(
                Outcome.object("folder", project.toString()),
                "✔ Created " + folder + "\n\n  cd " + folder + "\n  edk template deploy -ycw " + name + "\n  "
                        + tool.command() + " test\n");
    }

    public static void writeSources(Path project, String name) throws IOException {
        writeSources(project, name, MAVEN);
    }

    private static void writeSources(Path project, String name, BuildTool tool) throws IOException {
        Map<String, String> files = new HashMap<>(FILES);
        files.putAll(tool.files());
        String plain = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
        String packageName = SourceVersion.isKeyword(plain) || plain.equals("java") ? plain + "data" : plain;
        for (Map.Entry<String, String> file : files.entrySet()) {
            write(
                    project.resolve(file.getKey().replace("PACKAGE", packageName)),
                    Resources.text("init/" + file.getValue())
                            .replace("BUILDER", tool.command())
                            .replace("PACKAGE", packageName)
                            .replace("VERSION", Resources.version())
                            .replace("NAME", name));
        }
    }
}
