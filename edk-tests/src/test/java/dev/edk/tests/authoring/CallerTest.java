package dev.edk.tests.authoring;

import static dev.edk.tests.Sandbox.problem;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.codegen.TemplateLoader;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.facade.Templates;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.template.TemplateJson;
import dev.edk.tests.Care;
import dev.edk.tests.Sandbox;
import dev.edk.tests.Sandboxed;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An error in a helper method names the calls that led to it. */
class CallerTest extends Sandboxed {
    private static final String HELPERS = """
            import dev.edk.dsl.*;
            class Helpers {
                static IntegerExpr share(ItemFields f) { return f.n.quotient(f.n.minus(1)); }
                static BooleanExpr large(ItemFields f) { return share(f).greaterThan(1); }
                static CollectionPipeline<? extends ItemFields> shares(CollectionStream<ItemFields> items, String column) {
                    return items.select(f -> new ItemFields(f) {
                        IntegerExpr share = f.integer(column).quotient(0);
                    });
                }
                static java.util.function.Function<ItemFields, BooleanExpr> odd() { return f -> f.n.remainder(0).equalTo(1); }
                static CollectionPipeline<ItemFields> kept(CollectionStream<ItemFields> items, java.util.function.Function<ItemFields, BooleanExpr> test) {
                    return items.filter(test);
                }
                static CollectionPipeline<ItemFields> named(CollectionStream<ItemFields> items) { return new PipelineBuilder("N").from(items).filter(f -> f.n.isNull()); }
                static long first() { return java.util.List.<Long>of().get(0); }
            }""";
    private static final String TEMPLATE = """
            import dev.edk.dsl.*;
            public class T implements TemplateDefinition {
                @Schema record Item(long n) {}
                public Template define(Variables vars) {
                    var items = new SourceBuilder("Items").value(ItemFields.TYPE, java.util.List.of(new Item(1))).outputStream();
                    return Template.of(new PipelineBuilder("P").from(
                            %s));
                }
            }""";

    private Graph load(String stream) {
        box.write("project/Helpers.java", HELPERS);
        Path project = box.write("project/T.java", TEMPLATE.formatted(stream)).getParent();
        return Templates.graph(new TemplateLoader(box.root.resolve("cache"))
                .load(project, Optional.empty(), Map.of())
                .template());
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            Helpers.shares(items, "m") => Helpers.java:7, called from T.java:7
            items.topBy(f -> f.n, Helpers.first()) => Helpers.java:15, called from T.java:7
            Helpers.shares(items, "n") => Helpers.java:7, called from T.java:7
            items.filter(Helpers::large) => Helpers.java:3, called from Helpers.java:4, called from T.java:7
            items.filter(Helpers.odd()) => Helpers.java:10, called from T.java:7
            items.select(f -> new Row() { IntegerExpr share = Helpers.share(f); }) => Helpers.java:3, called from T.java:7
            Helpers.kept(items, f -> f.n.quotient(0).equalTo(1)) => T.java:7
            """)
    void atDefinitionAndOnTheDataThroughTemplateJson(String stream, String place) {
        Diagnostic problem = problem(() -> {
            Path json = box.write("template.json", new TemplateJson(load(stream), ".").text());
            box.edk.deploy(Templates.of(TemplateJson.read(json).graph()), box.root, Sandbox.options());
        });
        assertThat(problem.location().withCallers()).isEqualTo(place);
    }

    @Test
    void terminalsAndProgramsSeeTheCaller() {
        Diagnostic problem = problem(() -> load("Helpers.shares(items, \"m\")"));
        assertThat(problem.render("error")).contains("\n  --> Helpers.java:7\n      called from T.java:7");
        assertThat(problem.toJson().get("details").toString())
                .contains("file=Helpers.java", "line=7", "calledFrom=[T.java:7]");
    }

    @Test
    void aNameThatAHelperGivesTwiceShowsBothCalls() {
        Diagnostic problem = problem(() -> load("Helpers.named(items).union(\nHelpers.named(items.distinct()))"));
        assertThat(problem.render("error")).contains("named \"N\"", "called from T.java:7", "called from T.java:8");
    }

    @Test
    void movingACallerRebuildsNothing() {
        box.deploy(Care.FAST, Templates.of(load("Helpers.kept(items, f -> f.n.isNull())")));
        String fingerprint = box.stored("P").identity().fingerprint();
        box.deploy(Care.FAST, Templates.of(load("\n\nHelpers.kept(items, f -> f.n.isNull())")));
        assertThat(box.stored("P").identity().fingerprint()).isEqualTo(fingerprint);
    }
}
