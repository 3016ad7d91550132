package dev.edk.internal.value;

import dev.edk.type.Type;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a column was in older files and stored rows: there under other names, or if it is {@code optional} not there at all. */
public record ColumnHistory(boolean optional, List<String> formerly) {
    /**
     * The header under which each of a row's columns is to be looked for among some names, in the row's order. An
     * optional column that is not there is left out. The present name wins over a former one, and a name that stands
     * for a renamed column stands for no other.
     */
    public static Map<String, String> headers(
            Type row, Map<String, String> headers, Map<String, ColumnHistory> histories, List<String> found) {
        List<String> wanted = row.names().stream()
                .map(name -> headers.getOrDefault(name, name))
                .toList();
        List<List<Integer>> places = Headers.candidates(wanted, found);
        Map<String, String> chosen = new LinkedHashMap<>();
        Map<String, String> renamed = new HashMap<>();
        Set<Integer> taken = new HashSet<>();
        for (int i = 0; i < wanted.size(); i++) {
            String name = row.names().get(i);
            for (String former : places.get(i).isEmpty() ? of(histories, name).formerly : List.<String>of()) {
                if (!renamed.containsKey(name)
                        && taken.addAll(
                                Headers.candidates(List.of(former), found).get(0))) {
                    renamed.put(name, former);
                }
            }
        }
        for (int i = 0; i < wanted.size(); i++) {
            String name = row.names().get(i);
            boolean there = renamed.containsKey(name) || !taken.containsAll(places.get(i));
            if (there || !of(histories, name).optional) {
                if (!there && !places.get(i).isEmpty()) {
                    throw Headers.missing(List.of(wanted.get(i)), found)
                            .withHelp(
                                    "Here that name stands for a column that was renamed. Add @Column(optional = true) to the new column.")
                            .error();
                }
                chosen.put(name, renamed.getOrDefault(name, wanted.get(i)));
            }
        }
        return chosen;
    }

    private static ColumnHistory of(Map<String, ColumnHistory> histories, String column) {
        return histories.getOrDefault(column, new ColumnHistory(false, List.of()));
    }
}
