package dev.edk.cli.command;

import dev.edk.cli.Main;
import dev.edk.cli.render.Outcome;
import dev.edk.cli.render.Resources;
import dev.edk.cli.render.Terminal;
import dev.edk.codegen.SchemaProcessor;
import dev.edk.deploy.Edk;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Text;
import dev.edk.internal.format.Jars;
import dev.edk.testkit.TemplateTester;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import javax.lang.model.SourceVersion;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code edk init}. */
@Command(description = "Make a Maven project with a template, sample data and a test.")
public final class InitCommand extends Leaf {
    /** Each file of the project, and the resource that it is made from. */
    private static final Map<String, String> FILES = Map.of(
            "pom.xml",
            "pom.xml",
            "README.md",
            "README.md",
            ".gitignore",
            "gitignore",
            "data/sales.csv",
            "sales.csv",
            "src/main/java/PACKAGE/Sales.java",
            "Sales.java",
            "src/test/java/PACKAGE/SalesTest.java",
            "SalesTest.java");

    @Parameters(paramLabel = "NAME", description = "The project's folder, which must be new or empty.")
    Path folder;

    @Override
    public Outcome run(Terminal terminal) {
        Path project = folder.toAbsolutePath().normalize();
        String name = String.valueOf(project.getFileName());
        if (!name.matches("[A-Za-z]([A-Za-z0-9_-]{0,62}[A-Za-z0-9])?")) {
            throw Code.INVALID_USAGE
                    .because(Text.quote(name) + " cannot name a project.")
                    .withHelp("Start with a letter, and go on with letters, digits, hyphens and underscores.")
                    .error();
        }
        if (Files.exists(project) && !Arrays.equals(project.toFile().list(), new String[0])) {
            throw Code.FILE_EXISTS
                    .because(folder + " exists and is not an empty folder.")
                    .withHelp("Choose another name.")
                    .error();
        }
        try {
            create(project, name);
        } catch (IOException e) {
            throw EdkException.io("create " + folder, e);
        }
        return new Outcome(
                Outcome.object("folder", project.toString()),
                "✔ Created " + folder + "\n\n  cd " + folder + "\n  edk template deploy -ycw " + name
                        + "\n  mvn test\n");
    }

    public static void writeSources(Path project, String name) throws IOException {
        String plain = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
        String packageName = SourceVersion.isKeyword(plain) || plain.equals("java") ? plain + "data" : plain;
        for (Map.Entry<String, String> file : FILES.entrySet()) {
            write(
                    project.resolve(file.getKey().replace("PACKAGE", packageName)),
                    Resources.text("init/" + file.getValue())
                            .replace("PACKAGE", packageName)
                            .replace("VERSION", Main.version())
                            .replace("NAME", name));
        }
    }

    /** The project gets a small Maven repository of this EDK's own jars, so that it builds on any machine. */
    private static void create(Path project, String name) throws IOException {
        writeSources(project, name);
        BiFunction<String, String, Path> artifact = (module, extension) -> project.resolve(Path.of(
                ".edk/repository/dev/edk", module, Main.version(), module + "-" + Main.version() + "." + extension));
        write(artifact.apply("edk-parent", "pom"), Resources.text("parent/pom.xml"));
        for (Map.Entry<String, Class<?>> module : Map.<String, Class<?>>of(
                        "edk-core",
                        Edk.class,
                        "edk-codegen",
                        SchemaProcessor.class,
                        "edk-testkit",
                        TemplateTester.class)
                .entrySet()) {
            write(
                    artifact.apply(module.getKey(), "pom"),
                    Resources.text("/META-INF/maven/dev.edk/" + module.getKey() + "/pom.xml"));
            Files.copy(Jars.of(module.getValue()), artifact.apply(module.getKey(), "jar"));
        }
    }
}
