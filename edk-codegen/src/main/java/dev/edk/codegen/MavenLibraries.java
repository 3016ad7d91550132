package dev.edk.codegen;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.value.Sha256;
import dev.edk.internal.workspace.disk.Disk;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/**
 * The libraries of a Maven project. Maven is asked again only when the pom or one above it changes, or each time
 * if they have a range of versions.
 */
record MavenLibraries(Path cache) {
    private static final String NEEDS_MAVEN =
            "count(/project/parent | /project/profiles//dependency | /project/dependencies/dependency[groupId != 'dev.edk' and not(scope = 'test')]) > 0";

    private static final Pattern RANGE =
            Pattern.compile("(?s)<dependency>((?!</dependency>).){0,500}<version>\\s*([\\[(]|LATEST|RELEASE)");

    List<Path> of(Path project) {
        Path pom = project.resolve("pom.xml");
        try {
            if (Files.isRegularFile(pom) && needsMaven(pom)) {
                List<String> key = new ArrayList<>(List.of(project.toString()));
                for (Path folder = project; folder != null; folder = folder.getParent()) {
                    if (Files.isRegularFile(folder.resolve("pom.xml"))) {
                        key.add(Files.readString(folder.resolve("pom.xml"), ISO_8859_1));
                    }
                }
                Path list = Files.createDirectories(cache).resolve(Sha256.of(key) + ".classpath");
                // A snapshot that was installed again may need other libraries.
                if (!Files.exists(list)
                        || key.stream().anyMatch(RANGE.asPredicate())
                        || read(list).stream()
                                .map(Path::toFile)
                                .anyMatch(jar -> !jar.exists()
                                        || (jar.getName().contains("-SNAPSHOT")
                                                && jar.lastModified()
                                                        > list.toFile().lastModified()))) {
                    ask(pom, list);
                }
                return read(list);
            }
            return List.of();
        } catch (IOException e) {
            throw EdkException.io("find the libraries of " + pom + " with Maven", e);
        }
    }

    private static List<Path> read(Path list) throws IOException {
        return Arrays.stream(Files.readString(list).strip().split(File.pathSeparator, -1))
                .filter(entry -> !entry.isEmpty())
                .map(Path::of)
                .toList();
    }

    private static boolean needsMaven(Path pom) throws IOException {
        try {
            DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
            factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            var parser = factory.newDocumentBuilder();
            parser.setErrorHandler(new DefaultHandler());
            return Boolean.parseBoolean(
                    XPathFactory.newDefaultInstance().newXPath().evaluate(NEEDS_MAVEN, parser.parse(pom.toFile())));
        } catch (SAXException e) {
            throw Code.COMPILE_ERROR
                    .because("This is not valid XML: " + e.getMessage())
                    .at(new Location("pom.xml", e instanceof SAXParseException at ? at.getLineNumber() : 0))
                    .error();
        } catch (ParserConfigurationException | XPathExpressionException e) {
            throw new IllegalStateException(e);
        }
    }

    private void ask(Path pom, Path list) throws IOException {
        Path draft = cache.resolve(UUID.randomUUID() + ".classpath");
        Process maven = new ProcessBuilder(
                        File.separatorChar == '\\' ? "mvn.cmd" : "mvn",
                        "-B",
                        "-q",
                        "-f",
                        pom.toString(),
                        "org.apache.maven.plugins:maven-dependency-plugin:3.9.0:build-classpath",
                        "-DincludeScope=runtime",
                        "-DexcludeGroupIds=dev.edk",
                        "-Dmdep.outputFile=" + draft.toAbsolutePath())
                .redirectErrorStream(true)
                .start();
        maven.getOutputStream().close();
        String said = new String(maven.getInputStream().readAllBytes(), UTF_8);
        if (maven.onExit().join().exitValue() != 0) {
            throw Code.COMPILE_ERROR
                    .because("Maven cannot resolve the project's dependencies: "
                            + said.lines()
                                    .filter(line -> line.contains("[ERROR]"))
                                    .findFirst()
                                    .orElse(said)
                                    .replaceAll("\u001B\\[[0-9;]*m|\\[ERROR] ", ""))
                    .withHelp("Run `mvn compile` there to see more.")
                    .at(new Location("pom.xml", 0))
                    .error();
        }
        Disk.REAL.rename(draft, list);
    }
}
