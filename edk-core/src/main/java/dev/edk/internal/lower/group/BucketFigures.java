package dev.edk.internal.lower.group;

import dev.edk.internal.lower.aggregate.Summary;
import dev.edk.internal.lower.rows.Partitioned;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.rows.Script;
import dev.edk.internal.program.Count;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.sql.TextSql;
import dev.edk.internal.tree.Measure;
import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.SortColumn;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.util.List;
import java.util.function.Function;

/** The audit figures of how a grouper has spread the rows. They are relations of their own, which a result never reads. */
final class BucketFigures {
    private static final int LISTED = 20;
    private static final int LABEL_LENGTH = 60;

    private BucketFigures() {}

    /** The number of buckets, and the rows in each of the fullest, as in {@code ["a": 2, "b": 1, 7 more]}. */
    static void add(Rows input, String subject, Term value) {
        Script script = input.script();
        Sql sql = script.sql();
        Rows rows = input.fork();
        Term bucket = rows.column(sql.oneZero(value));
        Summary perBucket = new Summary(rows, List.of(bucket));
        Term size = new Term(perBucket.of(Measure.count("*")), Type.INTEGER);
        Rows buckets = perBucket.finish();
        Summary all = new Summary(buckets.fork(), List.of());
        String count = all.of("count(*)", Type.INTEGER);
        script.figures().add(subject, "n_buckets", Count.text(all.finish().relation(), sql.cast(count, Type.STRING)));

        String unlisted = "(" + count + " - " + LISTED + ")";
        buckets.then(new Operation.Limit(List.of(SortColumn.descending(size), SortColumn.ascending(bucket)), LISTED));
        Term place = new Partitioned(buckets, List.of(), List.of(SortColumn.ascending(bucket))).rowNumber();
        String shownBucket =
                Sql.fill("concat($0, ': ', $1)", label(script.text(), bucket), sql.cast(size, Type.STRING));
        Term entry = sql.tuple(List.of(place.with(sql.cast(place, Type.INTEGER)), new Term(shownBucket, Type.STRING)));
        Summary shown = new Summary(buckets, List.of());
        Term entries = new Term(shown.collect(entry), Type.array(entry.type()));
        String texts = sql.each(
                Idiom.LIST_MAP,
                entries.with(sql.sortedOrEmpty(entries)),
                each -> sql.field(each, entry.type().names().get(1)));
        String list = Sql.fill(
                "concat('[', coalesce($0, ''), $1, ']')",
                sql.of(Idiom.LIST_JOIN, texts, "', '"),
                Sql.when(unlisted + " > 0", "concat(', ', " + sql.cast(unlisted, Type.STRING) + ", ' more')", "''"));
        Rows listed = shown.finish().attach(all.finish(), List.of());
        script.figures().add(subject, "n_by_bucket", Count.text(listed.relation(), list));
    }

    /** A window or a bin goes by its start. Text is quoted, so that it differs from null. */
    private static String label(TextSql text, Term bucket) {
        boolean span = bucket.is(Kind.STRUCT) && bucket.type().names().equals(List.of("start", "end"));
        Term named = span ? text.sql().field(bucket, "start") : bucket;
        String whole = named.is(Kind.STRING) || named.type().kind().nested() ? text.json(named) : text.plain(named);
        Function<Term, String> shorten = label -> Sql.when(
                "length(" + label + ") > " + LABEL_LENGTH,
                "concat(left(" + label + ", " + LABEL_LENGTH + "), '...')",
                label);
        return Sql.when(bucket + " IS NULL", "'null'", text.sql().let(new Term(whole, Type.STRING), shorten));
    }
}
