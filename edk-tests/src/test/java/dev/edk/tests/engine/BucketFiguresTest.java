package dev.edk.tests.engine;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Groupers.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Action;
import dev.edk.deploy.Report;
import dev.edk.dsl.*;
import dev.edk.dsl.CollectionStream;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.Template;
import dev.edk.internal.facade.Templates;
import dev.edk.internal.graph.GraphJson;
import dev.edk.internal.program.Count;
import dev.edk.tests.AlwaysMerging;
import dev.edk.tests.Sandboxed;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Which rows {@code Including} keeps, and the figures of each bucket. */
@Tag("engine")
class BucketFiguresTest extends Sandboxed {
    @Schema
    record Bucketed(@Nullable String tag, @Nullable Long n) {}

    private static final CollectionStream<BucketedFields> ROWS = source(
            "Rows",
            BucketedFields.TYPE,
            List.of(
                    new Bucketed("a", 1L),
                    new Bucketed("b", 12L),
                    new Bucketed("a", 13L),
                    new Bucketed("null", 14L),
                    new Bucketed(null, null)));

    private static Row count(Row rows) {
        return new Row() {
            IntegerExpr rows = Count();
        };
    }

    @Test
    void includingTakesSets() {
        var high = from("High", ROWS)
                .filter(f -> f.n.greaterThan(12))
                .aggregate(f -> CollectSet(f.tag))
                .outputStream();
        box.deploy(
                from("Tags", ROWS).aggregate(f -> Including(f.tag, Set.of("b", "a", "z")), BucketFiguresTest::count),
                from("Bins", ROWS).aggregate(f -> Including(Bins(f.n, 10), Set.of(10L)), BucketFiguresTest::count),
                from("None", ROWS).aggregate(f -> Including(f.tag, Set.of()), BucketFiguresTest::count),
                from("Computed", ROWS).aggregate(f -> Including(f.tag, high.value()), BucketFiguresTest::count));
        assertThat(box.rows("Tags")).containsExactly("a,2", "b,1");
        assertThat(box.rows("Bins")).containsExactly("10,20,3");
        assertThat(box.rows("None")).isEmpty();
        assertThat(box.figures("None", "n_by_bucket")).containsExactly("[]");
        assertThat(box.figures("None", "n_buckets")).containsExactly("0");
        assertThat(box.rows("Computed")).containsExactly("a,2", "null,1");
        assertThat(box.figures("Computed", "n_excluded")).containsExactly("2");
        assertThat(box.figures("Computed", "n_by_bucket")).containsExactly("[\"a\": 2, \"null\": 1]");
    }

    @Test
    void theOrderOfASetIsNoPartOfTheFingerprint() {
        Function<List<String>, String> definition =
                tags -> GraphJson.canonical(Templates.graph(Template.of(from("Tags", ROWS)
                                .aggregate(f -> Including(f.tag, new LinkedHashSet<>(tags)), BucketFiguresTest::count)))
                        .streams());
        assertThat(definition.apply(List.of("b", "a"))).isEqualTo(definition.apply(List.of("a", "b")));
    }

    @Test
    void bucketsAreCountedOnlyWhenAsked() {
        List<String> queries = queriesOf(() -> box.deploy(
                from("Bins", ROWS).aggregate(f -> Bins(f.n, 10), BucketFiguresTest::count),
                from("Halves", ROWS).aggregate(f -> Quantiles(f.n, 2), BucketFiguresTest::count)));
        assertThat(queries).hasSize(2).noneMatch(query -> query.contains(" more"));
        assertThat(box.figures("Bins", "n_by_bucket")).containsExactly("[0: 1, 10: 3, null: 1]");
        assertThat(box.figures("Bins", "n_buckets")).containsExactly("3");
        assertThat(box.figures("Halves", "n_by_bucket")).containsExactly("[1: 2, 2: 2, null: 1]");
    }

    @Test
    @AlwaysMerging
    void ofManyBucketsTheFullestAreListedAlsoWhenFilesMerge() {
        box.write(
                "in/a.csv",
                LongStream.range(0, 500).mapToObj(n -> "x," + n).collect(Collectors.joining("\n", "tag,n\n", "\n")));
        var template = Template.of(from(
                        "Many",
                        new SourceBuilder("In")
                                .files(BucketedFields.TYPE, "in", "*.csv")
                                .outputStream())
                .aggregate(f -> Bins(f.n, 1), BucketFiguresTest::count));
        box.edk.deploy(template, box.root, options().withAudit(true));
        box.write("in/b.csv", "tag,n\nx,400\nx,400\n");
        assertThat(box.edk.deploy(template, box.root, options().withAudit(true)).streams())
                .extracting(Report.Change::action)
                .contains(Action.MERGED);
        assertThat(box.figures("Many", "n_buckets")).containsExactly("500");
        assertThat(box.figures("Many", "n_by_bucket"))
                .containsExactly(LongStream.range(0, 19)
                        .mapToObj(n -> n + ": 1")
                        .collect(Collectors.joining(", ", "[", ", 400: 3, 480 more]")));
    }
}
