package dev.edk.internal.tree;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Gives out the column names of one program: plain, readable, and unique in any case. */
public final class ColumnNames {
    private static final int LONGEST = 40;

    /** The renderer's aliases, and what engines add to a scan of files. */
    private final Set<String> taken = new HashSet<>(Set.of("l", "r", "filename", "file_row_number", "file_index"));

    private final Map<String, Integer> serials = new HashMap<>();

    /** Gives out further names without using them up here. */
    public ColumnNames copy() {
        ColumnNames copy = new ColumnNames();
        copy.taken.addAll(taken);
        return copy;
    }

    /** The name itself if it is free, and otherwise one after its owner too. */
    public String fresh(String name, String owner) {
        return fresh(
                taken.contains(name.toLowerCase(Locale.ROOT)) ? owner.toLowerCase(Locale.ROOT) + "_" + name : name);
    }

    /** A name that starts with a letter, so none is that of a lambda's parameter. */
    public String fresh(String hint) {
        String plain = hint.replaceAll("[^A-Za-z0-9]+", "_").replaceAll("^[^A-Za-z]+|_$", "");
        String stem = plain.isEmpty() ? "value" : plain.substring(0, Math.min(LONGEST, plain.length()));
        String name = stem;
        while (!taken.add(name.toLowerCase(Locale.ROOT))) {
            name = stem + "_" + (serials.merge(stem, 1, Integer::sum) + 1);
        }
        return name;
    }
}
