package dev.edk.tests.engine;

import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.codegen.Project;
import dev.edk.codegen.TemplateCompiler;
import dev.edk.deploy.Snapshot;
import dev.edk.dsl.BooleanExpr;
import dev.edk.dsl.CollectionPipeline;
import dev.edk.dsl.CollectionStream;
import dev.edk.dsl.Column;
import dev.edk.dsl.DataType;
import dev.edk.dsl.Decimal;
import dev.edk.dsl.DecimalExpr;
import dev.edk.dsl.Include;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.Template;
import dev.edk.internal.connector.Jars;
import dev.edk.testkit.TemplateTester;
import dev.edk.tests.Sandbox;
import dev.edk.tests.Sandboxed;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Records that include another's columns. */
@Tag("engine")
public class IncludeTest extends Sandboxed {
    @Schema(name = "TillLine")
    public record Line(
            @Column("Line Id") String id,
            long qty,
            @Nullable @Decimal(precision = 6, scale = 2) BigDecimal price) {}

    @Schema
    public record PricedLine(
            @Include Line line,
            @Nullable @Decimal(precision = 10, scale = 2) BigDecimal total) {}

    @Schema
    record NotedLine(
            @Include PricedLine priced,
            @Column("A Note") @Nullable String note) {}

    private static final List<Line> LINES = List.of(new Line("a", 2, new BigDecimal("1.50")), new Line("b", 3, null));
    private static final List<PricedLine> PRICED =
            List.of(new PricedLine(LINES.get(0), new BigDecimal("3.00")), new PricedLine(LINES.get(1), null));

    private static CollectionPipeline<PricedLineFields> priced(String name, CollectionStream<TillLineFields> lines) {
        return from(name, lines)
                .select(f -> new TillLineFields(f) {
                    IntegerExpr spare = f.qty;
                    DecimalExpr total = f.price.times(f.qty);
                })
                .as(PricedLineFields.TYPE);
    }

    private static BooleanExpr several(TillLineFields line) {
        return line.qty.greaterThan(2);
    }

    private <T> List<T> read(String stream, DataType<?, T> type) {
        try (Snapshot snapshot = box.edk.snapshot();
                Stream<T> rows = snapshot.read(stream, type)) {
            return rows.toList();
        }
    }

    @Test
    void sourcesHaveTheIncludedColumnsFirstAndReadBackAsRecords() {
        List<NotedLine> noted = List.of(new NotedLine(PRICED.get(0), "fine"), new NotedLine(PRICED.get(1), null));
        box.write("noted.csv", "A Note,total,Line Id,qty,price\nfine,3.00,a,2,1.50\n,,b,3,\n");
        box.deploy(
                from(
                                "Filed",
                                new SourceBuilder("File")
                                        .file(NotedLineFields.TYPE, "noted.csv")
                                        .outputStream())
                        .filter(f -> f.qty.greaterThan(0)),
                from("Given", source("Value", NotedLineFields.TYPE, noted)).filter(IncludeTest::several));
        assertThat(NotedLineFields.TYPE.type().names()).containsExactly("id", "qty", "price", "total", "note");
        assertThat(box.rows("Filed")).containsExactly("a,2,1.50,3.00,fine", "b,3,,,");
        assertThat(read("Pipeline.Filed", NotedLineFields.TYPE)).isEqualTo(noted);
        assertThat(read("Pipeline.Given", NotedLineFields.TYPE)).containsExactly(noted.get(1));
    }

    @Test
    void asAndTheConstructorGiveItsColumnsAndNoOthers() {
        var priced = priced("As", source("Lines", TillLineFields.TYPE, LINES));
        box.deploy(
                priced("None", source("Empty", TillLineFields.TYPE, List.of())),
                from("Made", priced)
                        .select(f -> new NotedLineFields(f, f.id.toUpperCase()))
                        .select(f -> new PricedLineFields(f, f.total.plus(1))));
        assertThat(read("Pipeline.As", PricedLineFields.TYPE)).isEqualTo(PRICED);
        assertThat(box.rows("Made")).containsExactly("a,2,1.50,4.00", "b,3,,");
        assertThat(box.rows("None")).isEmpty();
    }

    @Test
    void aNullInPlaceOfTheIncludedRecordNamesItsFirstColumn() {
        assertThat(Sandbox.problem(() ->
                                box.deploy(source("S", PricedLineFields.TYPE, List.of(new PricedLine(null, null)))))
                        .message())
                .contains("id", "null");
    }

    @Test
    void theTestKitTakesAndComparesThem() {
        TemplateTester.of(vars -> Template.of(from(
                                "P",
                                new SourceBuilder("S")
                                        .file(PricedLineFields.TYPE, "none.csv")
                                        .outputStream())
                        .filter(IncludeTest::several)))
                .source("S", PricedLineFields.TYPE, PRICED)
                .run(box.root)
                .assertRows("P", PricedLineFields.TYPE, List.of(PRICED.get(1)));
    }

    @Test
    void aRecordOfALibraryOrOfAnotherFileCanBeIncluded() {
        Path kept = box.write(
                "Kept.java", "@dev.edk.dsl.Schema record Kept(@dev.edk.dsl.Include Shipped shipped, long days) {}");
        String shipped = "@dev.edk.dsl.Schema record Shipped(@dev.edk.dsl.Include "
                + PricedLine.class.getCanonicalName() + " priced, String %s) {}";
        Function<String, Path> compile = column -> new TemplateCompiler(box.root.resolve("cache"))
                .compile(new Project(
                        box.root,
                        List.of(
                                kept,
                                box.write("Shipped.java", shipped.formatted(column)),
                                box.write(
                                        "Use.java",
                                        "class Use { Object sum(KeptFields f) { return f.total.plus(f.qty).plus(f.days); } }")),
                        List.of(Jars.of(IncludeTest.class))));
        assertThat(compile.apply("carrier")).isRegularFile();
        assertThat(problem(() -> assertThat(compile.apply("qty")).doesNotExist())
                        .message())
                .contains("PricedLine already has a column qty");
    }
}
