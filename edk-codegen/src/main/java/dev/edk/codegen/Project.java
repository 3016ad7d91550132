package dev.edk.codegen;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** An author's sources: one file, or a folder. {@code base} is where the template's relative paths start. */
public record Project(Path base, List<Path> sources, List<Path> libraries) {
    /** A folder's sources are those in src/main/java if it has that, and else all but tests and build output. */
    public static Project at(Path path) {
        Path absolute = path.toAbsolutePath().normalize();
        if (Files.isRegularFile(absolute) && absolute.toString().endsWith(".java")) {
            return new Project(requireNonNull(absolute.getParent()), List.of(absolute), List.of());
        }
        if (!Files.isDirectory(absolute)) {
            throw Code.INVALID_USAGE.error(
                    Files.exists(absolute) ? path + " is not a template." : "There is no " + path + ".",
                    "Give a .java file, a project folder or a template.json.");
        }
        Path root = Files.isDirectory(absolute.resolve("src/main/java")) ? absolute.resolve("src/main/java") : absolute;
        List<Path> sources = new ArrayList<>();
        try {
            Files.walkFileTree(root, new SimpleFileVisitor<>() {
                @Override
                public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                    boolean skipped = root.equals(absolute)
                            && root.relativize(folder)
                                    .toString()
                                    .replace(File.separatorChar, '/')
                                    .matches("target|build|out|src/test|(.*/)?\\..+");
                    return skipped ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
                }

                @Override
                public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                    if (file.getFileName().toString().matches("[^.].*\\.java") && !file.endsWith("module-info.java")) {
                        sources.add(file);
                    }
                    return FileVisitResult.CONTINUE;
                }
            });
        } catch (IOException e) {
            throw EdkException.io("list " + root, e);
        }
        if (sources.isEmpty()) {
            throw Code.NO_TEMPLATE.error(
                    "There is no Java source in " + root + ".",
                    "Give a .java file, a project folder or a template.json.");
        }
        return new Project(absolute, sources.stream().sorted().toList(), List.of());
    }

    /** A text that changes whenever the file is saved. */
    public static String stamp(Path path) {
        File file = path.toFile();
        return file + " " + file.length() + " " + file.lastModified();
    }

    /** A folder that has a pom too is Maven's. */
    private boolean builtByGradle() {
        return !Files.exists(base.resolve("pom.xml"))
                && GradleLibraries.buildFile(base).isPresent();
    }

    /** The files that name a folder's libraries. They need not exist. */
    public List<Path> buildFiles() {
        return builtByGradle() ? GradleLibraries.scripts(base) : List.of(base.resolve("pom.xml"));
    }

    /** With a folder's resources, and the libraries that its build names. */
    Project withLibraries(Path cache) {
        List<Path> named = builtByGradle() ? new GradleLibraries(cache).of(base) : new MavenLibraries(cache).of(base);
        return new Project(
                base,
                sources,
                Stream.concat(Stream.of(base.resolve("src/main/resources")).filter(Files::isDirectory), named.stream())
                        .toList());
    }
}
