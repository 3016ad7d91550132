package dev.edk.internal.value;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.text.Text;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Finds declared columns among the names that a file uses. */
public final class Headers {
    private Headers() {}

    /** A name without its case, spaces and underscores. */
    public static String loose(String name) {
        StringBuilder bare = new StringBuilder();
        Normalizer.normalize(name, Normalizer.Form.NFC)
                .toLowerCase(Locale.ROOT)
                .codePoints()
                .filter(c -> c != '_' && !Character.isWhitespace(c) && !Character.isSpaceChar(c))
                .forEach(bare::appendCodePoint);
        return bare.toString();
    }

    private static String place(int position) {
        return "#" + (position + 1);
    }

    /** A column's own name. One whose header is empty or is another's too goes by its place, as in "#3". */
    public static String name(List<String> found, int position) {
        String name = found.get(position).strip();
        return name.isEmpty()
                        || found.stream()
                                        .filter(other -> other.strip().equals(name))
                                        .count()
                                > 1
                ? place(position)
                : name;
    }

    /** For each wanted name the positions that fit it: the exact matches, or else the loose ones that no other name claims. */
    public static List<List<Integer>> candidates(List<String> wanted, List<String> found) {
        Set<String> claimed = new HashSet<>(wanted);
        Map<String, List<Integer>> exact = new HashMap<>();
        Map<String, List<Integer>> near = new HashMap<>();
        for (int i = 0; i < found.size(); i++) {
            String name = found.get(i);
            if (claimed.contains(place(i)) && name(found, i).equals(place(i))) {
                exact.put(place(i), new ArrayList<>(List.of(i)));
                continue;
            }
            (claimed.contains(name)
                            ? exact.computeIfAbsent(name, key -> new ArrayList<>())
                            : near.computeIfAbsent(loose(name), key -> new ArrayList<>()))
                    .add(i);
        }
        return wanted.stream()
                .map(name -> exact.containsKey(name) ? exact.get(name) : near.getOrDefault(loose(name), List.of()))
                .toList();
    }

    /** The position of each wanted name. One that is absent or doubled is an error that lists the names found. */
    public static int[] locate(List<String> wanted, List<String> found) {
        List<List<Integer>> candidates = candidates(wanted, found);
        List<String> missing = new ArrayList<>();
        for (int i = 0; i < wanted.size(); i++) {
            if (candidates.get(i).size() > 1) {
                throw Code.MISSING_COLUMN.error(
                        "Column " + Text.quote(wanted.get(i)) + " fits several headers: "
                                + Text.quoteAll(candidates.get(i).stream()
                                        .map(found::get)
                                        .toList()) + ".",
                        "Rename one in the file. Headers that are equal go by their place, as in @Column(\""
                                + place(candidates.get(i).get(0)) + "\").");
            }
            if (candidates.get(i).isEmpty()) {
                missing.add(wanted.get(i));
            }
        }
        if (!missing.isEmpty()) {
            throw missing(missing, found).error();
        }
        return candidates.stream().mapToInt(each -> each.get(0)).toArray();
    }

    public static Diagnostic missing(List<String> missing, Collection<String> found) {
        return Code.MISSING_COLUMN
                .because("The file has no column " + Text.quoteAll(missing) + ". Its headers are "
                        + Text.quoteAll(found) + ".")
                .withDetail("column", missing.get(0));
    }
}
