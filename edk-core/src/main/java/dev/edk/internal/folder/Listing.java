package dev.edk.internal.folder;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.text.Text;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The finished files of a folder, each once. Every source that reads a folder lists it here. */
public final class Listing {
    /** Hidden names, and the lock files of office programs. */
    private static final Pattern HIDDEN = Pattern.compile("(?s)(\\.|~\\$).*");

    /** What Hadoop, Hive, Spark, Impala, browsers and editors name their markers, unfinished work and backups. */
    private static final Pattern UNFINISHED = Pattern.compile(
            "^(_temporary|_tmp|_staging|_impala_insert_staging|__magic|_SUCCESS|_metadata|_common_metadata)$"
                    + "|^(_tmp\\.|_task_tmp\\.|__magic_job|_started_(?=\\d+$)|_committed_(?=(vacuum)?\\d+$))"
                    + "|(\\._COPYING_|\\.inprogress|\\.crdownload|\\.part|\\.partial|\\.tmp|\\.bak|~|_\\$folder\\$)$");

    /** As many as Linux follows in one path. */
    private static final int MOST_LINKS = 40;

    private Listing() {}

    /**
     * The files whose paths within a folder match a glob, by those paths, with slashes. Hidden files are left out, and so is
     * unfinished work unless the glob spells its name. No match is an error, and so is a file of a table format.
     */
    public static SortedMap<String, Path> of(Path folder, String glob, String shown) {
        Glob pattern = new Glob(glob);
        return of(folder, pattern, (name, file) -> true, "matches " + Text.quote(glob), shown);
    }

    /** Only the files that also pass a test of their name and path. {@code wanted} completes "No file in the folder". */
    public static SortedMap<String, Path> of(
            Path folder, Glob glob, BiPredicate<String, Path> test, String wanted, String shown) {
        SortedMap<String, Path> found = anyOf(folder, glob, test, shown);
        if (found.isEmpty()) {
            throw Code.FILE_NOT_FOUND
                    .because("No file in " + folder + " " + wanted + ".")
                    .at(new Location(shown, 0))
                    .error();
        }
        return found;
    }

    /** The same, of a folder that may have none. */
    public static SortedMap<String, Path> anyOf(Path folder, Glob glob, BiPredicate<String, Path> test, String shown) {
        Location place = new Location(shown, 0);
        if (!Files.isDirectory(folder)) {
            throw Code.FILE_NOT_FOUND
                    .because("There is no folder " + folder + ".")
                    .at(place)
                    .error();
        }
        Path root = real(folder);
        Map<Path, String> names = new HashMap<>();
        walk(folder, glob).forEach((name, file) -> {
            if (glob.matches(name) && !Files.isDirectory(file) && test.test(name, file)) {
                // A file goes by its own name, or if that is not listed by the first link to it.
                Path real = real(file);
                names.merge(real, name, (first, other) -> root.resolve(other).equals(real) ? other : first);
            }
        });

        TableFormat.refuseFilesOf(names.keySet(), place);
        SortedMap<String, Path> found = new TreeMap<>();
        names.values().forEach(name -> found.put(name, folder.resolve(name)));
        return found;
    }

    /** Whether a file would be listed once it is written, by whatever links. Neither it nor any folder need exist yet. */
    public static boolean covers(Path folder, String glob, Path file) {
        Glob pattern = new Glob(glob);
        Map<String, Path> entrances = new HashMap<>(Map.of("", real(folder)));
        if (Files.isDirectory(folder)) {
            walk(folder.toAbsolutePath().normalize(), pattern).forEach((name, path) -> {
                if (Files.isSymbolicLink(path)) {
                    entrances.put(name, real(path));
                }
            });
        }
        // Writing may follow a link of the file's own name, or replace it.
        Path absolute = file.toAbsolutePath().normalize();
        return Stream.of(real(absolute), real(absolute.resolve("..")).resolve(String.valueOf(absolute.getFileName())))
                .flatMap(target -> entrances.entrySet().stream()
                        .filter(entrance -> target.startsWith(entrance.getValue()))
                        .map(entrance -> slashed(Path.of(entrance.getKey())
                                .resolve(entrance.getValue().relativize(target)))))
                .anyMatch(name -> takes(name, pattern));
    }

    /** Whether a path within a folder matches, and no part of it is hidden or unfinished. */
    static boolean takes(String name, Glob glob) {
        return glob.matches(name) && Stream.of(name.split("/")).noneMatch(part -> leftOut(part, glob));
    }

    /** A path with every link followed, even one that leads to nothing yet. */
    public static Path real(Path path) {
        try {
            return real(path.toAbsolutePath().normalize(), MOST_LINKS);
        } catch (IOException e) {
            throw EdkException.io("follow " + path, e);
        }
    }

    private static Path real(Path path, int links) throws IOException {
        Path parent = path.getParent();
        if (Files.exists(path)) {
            return path.toRealPath();
        }
        if (parent == null) {
            return path;
        }
        Path here = real(parent, links).resolve(path.getFileName()).normalize();
        return links > 0 && Files.isSymbolicLink(here)
                ? real(here.resolveSibling(Files.readSymbolicLink(here)), links - 1)
                : here;
    }

    private static boolean leftOut(String name, Glob glob) {
        Matcher unfinished = UNFINISHED.matcher(name);
        return HIDDEN.matcher(name).matches()
                || (unfinished.find() && !glob.text().contains(unfinished.group()));
    }

    public static String slashed(Path relative) {
        return relative.toString().replace(File.separatorChar, '/');
    }

    /** The files and folders within a glob's reach. */
    private static SortedMap<String, Path> walk(Path folder, Glob glob) {
        SortedMap<String, Path> found = new TreeMap<>();
        var visitor = new SimpleFileVisitor<Path>() {
            private boolean skips(Path path) {
                return !path.equals(folder) && leftOut(String.valueOf(path.getFileName()), glob);
            }

            @Override
            public FileVisitResult preVisitDirectory(Path path, BasicFileAttributes attributes) {
                return skips(path) ? FileVisitResult.SKIP_SUBTREE : visitFile(path, attributes);
            }

            @Override
            public FileVisitResult visitFile(Path path, BasicFileAttributes attributes) {
                if (!skips(path)) {
                    found.put(slashed(folder.relativize(path)), path);
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path path, IOException failure) throws IOException {
                // A link back to a folder above leads only to files that are listed already.
                if (failure instanceof FileSystemLoopException || skips(path)) {
                    return FileVisitResult.CONTINUE;
                }
                throw failure;
            }
        };
        try {
            Files.walkFileTree(folder, Set.of(FileVisitOption.FOLLOW_LINKS), glob.depth(), visitor);
        } catch (IOException e) {
            throw EdkException.io("list " + folder, e);
        }
        return found;
    }
}
