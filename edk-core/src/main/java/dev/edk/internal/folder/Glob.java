package dev.edk.internal.folder;

import dev.edk.diagnostic.Code;
import dev.edk.internal.format.text.Compression;
import dev.edk.internal.text.Text;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** A pattern for paths within a folder. An extension matches in any case. */
public final class Glob {
    private static final String ANY_FOLDERS = "**/";
    private static final Pattern EXTENSION = Pattern.compile("(?i)\\.[^./]*(" + Compression.extensions() + ")?$");

    private final String text;
    private final List<PathMatcher> asWritten;
    private final List<PathMatcher> lowered;

    public Glob(String text) {
        this.text = text;
        try {
            asWritten = matchers(text);
            lowered = matchers(lowerExtension(text));
        } catch (PatternSyntaxException e) {
            throw Code.INVALID_ARGUMENT.error(Text.quote(text) + " is not a glob: " + e.getDescription());
        }
    }

    String text() {
        return text;
    }

    /** How many levels below the folder a match can lie. */
    int depth() {
        return text.contains("**")
                ? Integer.MAX_VALUE
                : 1 + (int) text.chars().filter(c -> c == '/').count();
    }

    public boolean matches(String name) {
        return asWritten.stream().anyMatch(matcher -> matcher.matches(Path.of(name)))
                || lowered.stream().anyMatch(matcher -> matcher.matches(Path.of(lowerExtension(name))));
    }

    private static List<PathMatcher> matchers(String glob) {
        return readings(glob).stream()
                .map(each -> FileSystems.getDefault().getPathMatcher("glob:" + each))
                .toList();
    }

    /** As in shells, and unlike in Java, each two stars and a slash may stand for no folder at all. */
    private static List<String> readings(String glob) {
        int at = glob.indexOf(ANY_FOLDERS);
        if (at < 0) {
            return List.of(glob);
        }
        String before = glob.substring(0, at);
        return readings(glob.substring(at + ANY_FOLDERS.length())).stream()
                .flatMap(after -> Stream.of(before + after, before + ANY_FOLDERS + after))
                .distinct()
                .toList();
    }

    private static String lowerExtension(String name) {
        var extension = EXTENSION.matcher(name);
        return extension.find()
                ? name.substring(0, extension.start()) + extension.group().toLowerCase(Locale.ROOT)
                : name;
    }
}
