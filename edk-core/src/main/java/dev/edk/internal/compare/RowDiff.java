package dev.edk.internal.compare;

import static java.util.Objects.requireNonNull;

import dev.edk.deploy.Diff;
import dev.edk.deploy.DiffOptions;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.duckdb.DuplicateKey;
import dev.edk.internal.export.StreamRows;
import dev.edk.internal.read.CommitReader;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.sql.TextSql;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares two streams on one engine. One pass stores the rows that differ, and the counts and samples are read from those. */
final class RowDiff {
    private static final String DIFFERENT = "_edk_different";

    private final CommitReader.Session session;
    private final DuckDb engine;
    private final Sql sql;
    private final Side before;
    private final Side after;
    private final List<String> shared;
    private final DiffOptions options;

    /** A stream's flat columns, under names that cannot clash with those of the other side. */
    private record Side(String from, Map<String, Term> columns) {
        static Side of(StreamRows rows, String alias) {
            Map<String, Term> columns = new LinkedHashMap<>();
            rows.flatFields()
                    .forEach(field -> columns.put(field.name(), new Term(alias + columns.size(), field.type())));
            return new Side(
                    Sql.fill(
                            "(SELECT true, * FROM ($0)) AS $1(in_$1, $2)",
                            rows.unsortedQuery(),
                            alias,
                            Sql.list(columns.values())),
                    columns);
        }

        Term column(String name) {
            return requireNonNull(columns.get(name));
        }
    }

    RowDiff(CommitReader.Session session, StreamRows before, StreamRows after, DiffOptions options) {

        this.session = session;
        this.engine = session.engine();
        this.sql = new Sql(engine.dialect());
        this.before = Side.of(before, "b");
        this.after = Side.of(after, "a");
        this.shared = this.after.columns().keySet().stream()
                .filter(this.before.columns()::containsKey)
                .toList();
        this.options = options;
    }

    /** Columns of two types are compared as text, and numbers without their trailing zeros. */
    private Term comparable(Side side, String name) {
        Type old = before.column(name).type();
        Type now = after.column(name).type();
        if (sql.type(old).equals(sql.type(now))) {
            return side.column(name);
        }
        String text = new TextSql(sql).plain(side.column(name));
        return new Term(
                old.kind().number() && now.kind().number()
                        ? "regexp_replace(" + text + ", '\\.0*$|(\\.[0-9]*[1-9])0+$', '\\1')"
                        : text,
                Type.STRING.orNull());
    }

    private String differs(String name) {
        Term old = comparable(before, name);
        Term now = comparable(after, name);
        String distinct = "(" + old + " IS DISTINCT FROM " + now + ")";
        return old.is(Kind.FLOAT) && options.tolerance() > 0
                ? Sql.fill(
                        "($0 AND NOT coalesce(isfinite($1 - $2) AND abs($1 - $2) <= $3 * greatest(abs($1), abs($2)), false))",
                        distinct,
                        old,
                        now,
                        sql.real(options.tolerance()))
                : distinct;
    }

    /** Whether no two rows of either side have the same values in these columns. */
    boolean unique(List<String> key) {
        return Stream.of(before, after)
                .noneMatch(side -> DuplicateKey.occurs(
                        engine,
                        side.from(),
                        key.stream().map(name -> comparable(side, name)).toList()));
    }

    /** The key is unique on both sides. Two single values have an empty one. */
    Diff.Rows byKey(List<String> key) {
        List<String> values =
                shared.stream().filter(name -> !key.contains(name)).toList();
        List<String> flags =
                IntStream.range(0, values.size()).mapToObj(i -> "differs" + i).toList();
        store(Sql.fill(
                "SELECT * FROM (SELECT *$0 FROM $1 FULL JOIN $2 ON $3) WHERE in_b IS NULL OR in_a IS NULL OR $4",
                IntStream.range(0, values.size())
                        .mapToObj(i -> ", in_b AND in_a AND " + differs(values.get(i)) + " AS " + flags.get(i))
                        .collect(Collectors.joining()),
                before.from(),
                after.from(),
                Sql.chain(
                        "AND",
                        key.stream()
                                .map(name -> Sql.same(comparable(before, name), comparable(after, name)))
                                .toList()),
                Sql.chain("OR", flags)));
        List<String> kinds = List.of("in_b IS NULL", "in_a IS NULL", "in_b AND in_a");
        List<Long> counts = numbers(Stream.concat(kinds.stream(), flags.stream())
                .map(test -> "count(*) FILTER (" + test + ")")
                .toList());
        Map<String, Long> columns = new LinkedHashMap<>();
        IntStream.range(0, values.size()).forEach(i -> columns.put(values.get(i), counts.get(kinds.size() + i)));
        columns.values().removeIf(count -> count == 0);
        List<Term> oldKey = key.stream().map(before::column).toList();
        List<Term> newKey = key.stream().map(after::column).toList();
        List<Diff.Sample> samples = new ArrayList<>();
        samples.addAll(samples(Diff.Status.ADDED, kinds.get(0), "1", Map.of(), after.columns(), newKey));
        samples.addAll(samples(Diff.Status.REMOVED, kinds.get(1), "1", before.columns(), Map.of(), oldKey));
        samples.addAll(samples(Diff.Status.CHANGED, kinds.get(2), "1", before.columns(), after.columns(), newKey));
        return new Diff.Rows(key, counts.get(0), counts.get(1), counts.get(2), columns, List.copyOf(samples));
    }

    /** Counts how much more or less often each whole row occurs. With no column in common, no row is like another. */
    Diff.Rows byContent() {
        Map<String, Term> columns = new LinkedHashMap<>();
        for (String name : shared) {
            Type now = comparable(after, name).type();
            Type common = now.tryUnion(comparable(before, name).type()).orElse(now.orNull());
            columns.put(name, new Term("c" + columns.size(), common));
        }
        Function<Side, String> values = side -> shared.isEmpty()
                ? sql.text(side.equals(before) ? "before" : "after") + " AS side"
                : Sql.list(shared.stream()
                        .map(name -> comparable(side, name) + " AS " + columns.get(name))
                        .toList());
        store(Sql.fill(
                "SELECT * EXCLUDE (weight), CAST(sum(weight) AS BIGINT) AS more FROM (SELECT -1 AS weight, $0 FROM $1 UNION ALL SELECT 1, $2 FROM $3) GROUP BY ALL HAVING more <> 0",
                values.apply(before),
                before.from(),
                values.apply(after),
                after.from()));
        List<Long> counts =
                numbers(List.of("coalesce(sum(greatest(more, 0)), 0)", "coalesce(sum(greatest(-more, 0)), 0)"));
        List<Term> order = List.copyOf(columns.values());
        List<Diff.Sample> samples = new ArrayList<>();
        if (!shared.isEmpty()) {
            samples.addAll(samples(Diff.Status.ADDED, "more > 0", "more", Map.of(), columns, order));
            samples.addAll(samples(Diff.Status.REMOVED, "more < 0", "-more", columns, Map.of(), order));
        }
        return new Diff.Rows(List.of(), counts.get(0), counts.get(1), 0, Map.of(), List.copyOf(samples));
    }

    private void store(String query) {
        engine.load(DIFFERENT, engine.write(query, session.scratchPath()).files());
    }

    private List<Long> numbers(List<String> aggregates) {
        List<String> texts =
                aggregates.stream().map(each -> sql.cast(each, Type.STRING)).toList();
        return engine.query("SELECT " + Sql.list(texts) + " FROM " + DIFFERENT).get(0).stream()
                .map(text -> Long.valueOf(requireNonNull(text)))
                .toList();
    }

    private List<Diff.Sample> samples(
            Diff.Status status,
            String condition,
            String times,
            Map<String, Term> old,
            Map<String, Term> now,
            List<Term> order) {
        String query = Sql.fill(
                "SELECT $0, $1 FROM (SELECT * FROM $2 WHERE $3$4 LIMIT $5)",
                sql.cast(times, Type.STRING),
                Sql.list(Stream.concat(old.values().stream(), now.values().stream())
                        .map(new TextSql(sql)::plain)
                        .toList()),
                DIFFERENT,
                condition,
                order.isEmpty()
                        ? ""
                        : " ORDER BY "
                                + Sql.list(order.stream().map(sql::ascending).toList()),
                options.samples());
        return engine.query(query).stream()
                .map(row -> new Diff.Sample(
                        status,
                        Long.parseLong(requireNonNull(row.get(0))),
                        named(old.keySet(), row, 1),
                        named(now.keySet(), row, 1 + old.size())))
                .toList();
    }

    private static Map<String, @Nullable String> named(Set<String> names, List<@Nullable String> row, int start) {
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        names.forEach(name -> values.put(name, row.get(start + values.size())));
        return values;
    }
}
