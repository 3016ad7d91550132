package dev.edk.internal.export;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.TextSql;
import dev.edk.internal.value.Lists;
import dev.edk.type.Field;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A stream's rows, by the values of some of its flat columns. Each value is its plain text, or null. */
public final class SplitRows {
    private final StreamRows all;
    private final List<String> texts;
    private @Nullable StreamRows grouped;

    public SplitRows(StreamRows all, List<Field> columns) {
        this.all = all;
        Sql sql = all.sql();
        texts = columns.stream()
                .map(column -> new TextSql(sql)
                        .plain(all.flatTerms(sql).get(all.flatFields().indexOf(column))))
                .toList();
    }

    /** For each value, a hash of its rows in their order. */
    public Map<List<@Nullable String>, String> hashes() {
        Sql sql = all.sql();
        List<String> names =
                IntStream.range(0, texts.size()).mapToObj(i -> "v" + i).toList();
        List<String> order = all.orderTerms(sql);
        Map<List<@Nullable String>, String> hashes = new LinkedHashMap<>();
        all.engine()
                .query(Sql.fill(
                        "SELECT $0, sum(md5_number_lower(n || content))::VARCHAR FROM (SELECT $1, row_number() OVER (PARTITION BY $1$2), $3 FROM $4) t($0, n, content) GROUP BY $0 ORDER BY $0",
                        Sql.list(names),
                        Sql.list(texts),
                        order.isEmpty() ? "" : " ORDER BY " + Sql.list(order),
                        all.object(all.flatFields().stream().map(Field::name).toList()),
                        all.view()))
                .forEach(row -> hashes.put(row.subList(0, texts.size()), requireNonNull(row.get(texts.size()))));
        return hashes;
    }

    /** The first call holds all rows in the order of their values, so that each later one reads only its own. */
    public StreamRows of(List<@Nullable String> values) {
        Sql sql = all.sql();
        List<String> names = IntStream.range(0, texts.size())
                .mapToObj(i -> sql.name("_split by " + i))
                .toList();
        if (grouped == null) {
            all.engine()
                    .holdInOrder(
                            "split",
                            Sql.fill(
                                    "SELECT *, $0 FROM $1 ORDER BY $2",
                                    Sql.list(Lists.zip(texts, names, (text, name) -> text + " AS " + name)),
                                    all.view(),
                                    Sql.list(Lists.concat(names, all.orderTerms(sql)))));
            grouped = new StreamRows(all.engine(), "split", all.layout(), all.order(), all.headers(), all.limit());
        }
        return grouped.where(Sql.chain(
                "AND",
                Lists.zip(
                        names,
                        values,
                        (name, value) -> name + (value == null ? " IS NULL" : " = " + sql.text(value)))));
    }
}
