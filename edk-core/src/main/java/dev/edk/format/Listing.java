package dev.edk.format;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.diagnostic.Text;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** The files of a folder. */
public final class Listing {
    private Listing() {}

    /**
     * The files whose paths within a folder match a glob, by those paths, with slashes. An extension matches in any case. Hidden
     * files and the lock files of office programs are left out.
     */
    public static SortedMap<String, Path> of(Path folder, String glob, String shown) {
        Location place = new Location(shown, 0);
        if (!Files.isDirectory(folder)) {
            throw Code.FILE_NOT_FOUND
                    .because("There is no folder " + folder + ".")
                    .at(place)
                    .error();
        }
        int depth = glob.contains("**")
                ? Integer.MAX_VALUE
                : 1 + (int) glob.chars().filter(c -> c == '/').count();
        try (Stream<Path> all = Files.walk(folder, depth, FileVisitOption.FOLLOW_LINKS)) {
            Predicate<String> matches = matcher(folder, glob);
            SortedMap<String, Path> found = new TreeMap<>();
            all.filter(file -> !Files.isDirectory(file)).forEach(file -> {
                String name = folder.relativize(file).toString().replace(File.separatorChar, '/');
                if (matches.test(name)) {
                    found.put(name, file);
                }
            });
            if (found.isEmpty()) {
                throw Code.FILE_NOT_FOUND
                        .because("No file in " + folder + " matches " + Text.quote(glob) + ".")
                        .at(place)
                        .error();
            }
            return found;
        } catch (PatternSyntaxException e) {
            throw Code.INVALID_ARGUMENT
                    .because(Text.quote(glob) + " is not a glob: " + e.getDescription())
                    .error();
        } catch (UncheckedIOException e) {
            throw EdkException.io("list " + folder, Objects.requireNonNull(e.getCause()));
        } catch (IOException e) {
            throw EdkException.io("list " + folder, e);
        }
    }

    /** Whether a file, which need not exist, would be listed. */
    public static boolean covers(Path folder, String glob, Path file) {
        Path root = folder.toAbsolutePath().normalize();
        return file.startsWith(root)
                && matcher(root, glob).test(root.relativize(file).toString().replace(File.separatorChar, '/'));
    }

    private static Predicate<String> matcher(Path folder, String glob) {
        // As in shells, two stars and a slash may stand for no folder at all.
        List<PathMatcher> matchers = Stream.of(glob, glob.replace("**/", ""))
                .map(each -> folder.getFileSystem().getPathMatcher("glob:" + lowerExtension(each)))
                .toList();
        return name -> !name.matches("(?s)(.*/)?(\\.|~\\$).*")
                && matchers.stream().anyMatch(matcher -> matcher.matches(Path.of(lowerExtension(name))));
    }

    private static String lowerExtension(String name) {
        Matcher extension = Pattern.compile("(?i)\\.[^./]*(\\.gz)?$").matcher(name);
        return extension.find()
                ? name.substring(0, extension.start()) + extension.group().toLowerCase(Locale.ROOT)
                : name;
    }
}
