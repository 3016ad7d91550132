package dev.edk.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.tests.Programs;
import dev.edk.tests.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Templates in a Gradle build, whose libraries lie in a repository that the test makes. */
class GradleTest {
    private static final String QUICK_START = "org.gradle.jvmargs=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

    @TempDir
    Path folder;

    private Sandbox box;
    private Shell shell;

    @BeforeEach
    void open() {
        box = new Sandbox(folder);
        shell = new Shell(folder);
    }

    private void needsGradle() throws IOException {
        String version =
                Programs.run(List.of(Programs.require("gradle", Stream.empty()).toString(), "--version"), folder);
        Programs.assumeInstalled(
                "Gradle 7.3 or later", version.matches("(?s).*\\bGradle (7\\.[3-9]|[89]|[1-9][0-9]).*"));
    }

    @Test
    void anOldGradleIsNamed() {
        box.write("shop/build.gradle", "");
        box.write(
                "shop/gradlew",
                "[ \"$1\" = --version ] && echo 'Gradle 4.4.1' && exit\necho \"Unknown command-line option '$2'.\"\nexit 1\n");
        template("shop", "1");
        shell.fails(
                5,
                "needs Gradle 7.3 or later, but this is Gradle 4.4.1",
                "template",
                "deploy",
                folder.resolve("shop"),
                "-ycw",
                "w");
    }

    /** Publishes org.example:NAME:1.0, with one class whose {@code text()} gives an expression. */
    private void library(String name, String className, String text, String... needs) throws IOException {
        Path classes = Files.createDirectories(folder.resolve("classes"));
        Path source = box.write(name + "/" + className.replace('.', '/') + ".java", source(className, text));
        assertThat(ToolProvider.findFirst("javac")
                        .orElseThrow()
                        .run(
                                System.out,
                                System.err,
                                "-proc:none",
                                "-cp",
                                classes.toString(),
                                "-d",
                                classes.toString(),
                                source.toString()))
                .isZero();
        Path pom = box.write(
                "repository/org/example/%s/1.0/%<s-1.0.pom".formatted(name),
                "<project><modelVersion>4.0.0</modelVersion>" + coordinates(name) + "<dependencies>"
                        + Stream.of(needs)
                                .map(other -> "<dependency>" + coordinates(other) + "</dependency>")
                                .collect(Collectors.joining())
                        + "</dependencies></project>");
        assertThat(ToolProvider.findFirst("jar")
                        .orElseThrow()
                        .run(
                                System.out,
                                System.err,
                                "cf",
                                pom.resolveSibling(name + "-1.0.jar").toString(),
                                "-C",
                                classes.toString(),
                                className.replace('.', '/') + ".class"))
                .isZero();
    }

    private static String coordinates(String name) {
        return "<groupId>org.example</groupId><artifactId>" + name + "</artifactId><version>1.0</version>";
    }

    private static String source(String className, String text) {
        int dot = className.lastIndexOf('.');
        return "package %s; public class %s { public static final String TEXT = %s; public static String text() { return TEXT; } }"
                .formatted(className.substring(0, dot), className.substring(dot + 1), text);
    }

    private void template(String project, String text) {
        box.write(project + "/src/main/java/Main.java", """
                import dev.edk.dsl.*;

                public class Main implements TemplateDefinition {
                    public Template define(Variables vars) {
                        return Template.of(new SourceBuilder("Text").value(%s));
                    }
                }
                """.formatted(text));
    }

    private String deployed(String project) {
        shell.ok("template", "deploy", folder.resolve(project), "-ycw", "w");
        return shell.ok("stream", "get", "Writeable.Text", "-w", "w").strip();
    }

    @Test
    void librariesAreResolvedOnceForEachStateOfTheBuild() throws IOException {
        needsGradle();
        // The tool has a class of this name too, which must not stand in for the project's.
        library("inner", "com.google.common.base.Strings", "\"inner\"");
        library("outer", "example.Outer", "\"outer and \" + com.google.common.base.Strings.text()", "inner");
        box.write("my shop/settings.gradle", "");
        box.write("my shop/gradle.properties", QUICK_START);
        box.write("my shop/gradle/libs.versions.toml", "[libraries]\nouter = \"org.example:outer:1.0\"\n");
        box.write("my shop/build.gradle", """
                plugins { id 'java' }
                apply from: "$rootDir/config/more.gradle"
                repositories { maven { url = file('../repository') } }
                dependencies {
                    implementation 'dev.edk:edk-core:0.1.0'
                    implementation libs.outer
                    testImplementation 'org.example:only-for-tests:1.0'
                }
                """);
        box.write("my shop/config/more.gradle", "");
        box.write("my shop/gradlew", "echo asked >> asked.log\nexec gradle \"$@\"\n");
        template("my shop", "example.Outer.text()");
        assertThat(deployed("my shop")).isEqualTo("\"outer and inner\"");

        template("my shop", "example.Outer.text() + \"!\"");
        assertThat(deployed("my shop")).isEqualTo("\"outer and inner!\"");
        assertThat(folder.resolve("my shop/asked.log")).hasContent("asked");
        box.write("my shop/config/more.gradle", "dependencies { implementation 'org.example:more:1.0' }");
        shell.fails(
                1, "Could not find org.example:more:1.0", "template", "deploy", folder.resolve("my shop"), "-yw", "w");
        box.write("my shop/config/more.gradle", "");

        box.write("my shop/gradle/libs.versions.toml", "[libraries]\nouter = \"org.example:outer:2.0\"\n");
        shell.fails(
                1, "Could not find org.example:outer:2.0", "template", "deploy", folder.resolve("my shop"), "-yw", "w");
    }

    @Test
    void anotherProjectOfTheBuildIsBuiltAfresh() throws IOException {
        needsGradle();
        box.write("shop/settings.gradle", "include 'rules', 'reports'");
        box.write("shop/gradle.properties", QUICK_START);
        box.write("shop/rules/build.gradle", "plugins { id 'java-library' }");
        box.write(
                "shop/reports/build.gradle",
                "plugins { id 'java' }\ndependencies { implementation project(':rules') }");
        template("shop/reports", "rules.Rule.TEXT");
        for (String text : List.of("\"first\"", "\"the second\"")) {
            box.write("shop/rules/src/main/java/rules/Rule.java", source("rules.Rule", text));
            assertThat(deployed("shop/reports")).isEqualTo(text);
        }
    }
}
