package dev.edk.internal.lower.scalar;

import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.value.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** For each search that became a join, the SQL of the short list to search in place of the collection. */
public final class ShortLists {
    /** By the calls in whose lambdas a search lies, as far out as it depends on them, and then the search. */
    private final Map<List<Node.Call>, String> lists = new HashMap<>();

    public void put(List<Node.Call> within, Node.Call search, String list) {
        lists.put(Lists.append(within, search), list);
    }

    public void putAll(ShortLists others) {
        lists.putAll(others.lists);
    }

    public Optional<String> of(List<Node.Call> within, Node.Call search) {
        for (int from = 0; !lists.isEmpty() && from <= within.size(); from++) {
            String list = lists.get(Lists.append(within.subList(from, within.size()), search));
            if (list != null) {
                return Optional.of(list);
            }
        }
        return Optional.empty();
    }
}
