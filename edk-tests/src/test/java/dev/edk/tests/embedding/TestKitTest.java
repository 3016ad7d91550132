package dev.edk.tests.embedding;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.edk.deploy.Edk;
import dev.edk.deploy.Options;
import dev.edk.deploy.Snapshot;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.*;
import dev.edk.dsl.CollectionStream;
import dev.edk.dsl.Column;
import dev.edk.dsl.FloatExpr;
import dev.edk.dsl.Jdbc;
import dev.edk.dsl.PipelineBuilder;
import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SinkBuilder;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.Template;
import dev.edk.dsl.TemplateDefinition;
import dev.edk.dsl.Types;
import dev.edk.engine.Settings;
import dev.edk.testkit.Results;
import dev.edk.testkit.TemplateTester;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The test kit, and the library from several threads. */
class TestKitTest {
    @Schema
    record Fill(@Column("The Car") String car, double litres) {}

    @Schema
    record Use(String car, double litres) {}

    @TempDir
    Path folder;

    private static final TemplateDefinition FUEL = vars -> {
        CollectionStream<FillFields> fills =
                switch (vars.string("from")) {
                    case "file" ->
                        new SourceBuilder("Fills")
                                .file(FillFields.TYPE, "none.xlsx")
                                .keyBy(f -> f.litres)
                                .rejectBadRows(0.1)
                                .outputStream();
                    case "files" ->
                        new SourceBuilder("Fills")
                                .files(FillFields.TYPE, "none", "*.csv")
                                .outputStream();
                    case "external" ->
                        new SourceBuilder("Fills")
                                .external(FillFields.TYPE, "none")
                                .outputStream();
                    case "query" ->
                        new SourceBuilder("Fills")
                                .query(FillFields.TYPE, Jdbc.at("jdbc:none:"), "SELECT 1")
                                .outputStream();
                    default ->
                        new SourceBuilder("Fills")
                                .writeable(Types.STRING, FillFields.TYPE)
                                .outputStream();
                };
        var uses = from("Uses", fills).aggregate(f -> f.car, f -> new Row() {
            FloatExpr litres = Sum(f.litres);
        });
        return Template.of(new SinkBuilder("Out").file("never.csv").from(uses.outputStream()));
    };

    private Results run(String from) {
        return TemplateTester.of(FUEL)
                .variable("from", from)
                .source(
                        "Fills",
                        FillFields.TYPE,
                        List.of(new Fill("a", 0.1), new Fill("a", 0.2), new Fill("b", 5), new Fill("c", 6)))
                .run(folder);
    }

    @ParameterizedTest
    @ValueSource(strings = {"file", "files", "external", "query", "writeable"})
    void replacesAnySourceAndRunsNoSink(String from) {
        run(from).assertRows("Uses", UseFields.TYPE, List.of(new Use("a", 0.3), new Use("b", 5), new Use("c", 6)));
        assertThat(Path.of("never.csv")).doesNotExist();
    }

    @Test
    void aMismatchIsADiff() {
        Results results = run("files");
        assertThatThrownBy(
                        () -> results.assertRows("Uses", UseFields.TYPE, List.of(new Use("b", 5), new Use("c", 6.5))))
                .isInstanceOf(AssertionError.class)
                .hasMessage("""
                Uses differs (- expected, + actual):
                + row 0: {"car":"a","litres":0.30000000000000004}
                - row 1: {"car":"c","litres":6.5}
                + row 2: {"car":"c","litres":6.0}  (differs in litres)""");
        results.within(0.1)
                .assertRows("Uses", UseFields.TYPE, List.of(new Use("a", 0.35), new Use("b", 5), new Use("c", 6.5)));
        assertThat(problem(() -> TemplateTester.of(FUEL)
                                .variable("from", "file")
                                .source("Fils", FillFields.TYPE, List.of())
                                .run(folder))
                        .help())
                .contains("Fills");
    }

    @Schema
    record Named(String car) {}

    private static final TemplateDefinition FLEET = vars -> {
        var fills = new SourceBuilder("Fills")
                .file(FillFields.TYPE, vars.string("path"))
                .outputStream();
        var real = from("Real", fills).warnEvery(f -> f.litres.greaterThan(50), f -> f.car);
        var uses = from("Uses", real)
                .aggregate(f -> f.car, f -> new Row() {
                    FloatExpr litres = Sum(f.litres);
                })
                .orderBy(f -> f.litres.descending());
        var total = from("Total", uses).aggregate(f -> Sum(f.litres));
        return Template.of(
                from("Shares", uses).select(f -> new Row() {
                    FloatExpr litres = f.litres.dividedBy(total.outputStream().value());
                }),
                from("Broken", real).errorEvery(f -> f.litres.greaterThan(0), f -> f.car),
                new SourceBuilder("Cars").query(NamedFields.TYPE, Jdbc.at("jdbc:none:"), "SELECT 1"));
    };

    private final TemplateTester fleet = TemplateTester.of(FLEET).variable("path", "none.csv");

    @Test
    void recordsStandInForAnyPipelineAndOnlyWhatIsAssertedRuns() {
        TemplateTester used = fleet.pipeline("Uses", UseFields.TYPE, List.of(new Use("b", 3), new Use("a", 1)));
        used.in(folder).assertRows("Shares", UseFields.TYPE, List.of(new Use("a", 0.25), new Use("b", 0.75)));
        used.value("Total", Types.FLOAT, 10.0)
                .in(folder)
                .assertRows("Shares", UseFields.TYPE, List.of(new Use("a", 0.1), new Use("b", 0.3)));

        Results results = fleet.pipeline("Real", FillFields.TYPE, List.of(new Fill("a", 60), new Fill("a", 2)))
                .in(folder);
        assertThat(problem(() -> results.rows("Broken", FillFields.TYPE)).code())
                .isEqualTo(Code.CHECK_FAILED);
        assertThat(results.assertValue("Total", Types.FLOAT, 62.0).warnings("Total"))
                .isEmpty();
    }

    @Test
    void aStandInThatDoesNotFitNamesWhy() {
        assertThat(problem(() -> fleet.pipeline("Uses", NamedFields.TYPE, List.of())
                                .in(folder))
                        .message())
                .contains("lack litres");
        assertThat(problem(() -> fleet.pipeline("Uses", UseFields.TYPE, List.of(new Use("a", 1), new Use("a", 2)))
                                .in(folder))
                        .message())
                .contains("Pipeline.Uses", "\"a\"");
        assertThat(problem(() -> fleet.pipeline("Total", UseFields.TYPE, List.of())
                                .in(folder))
                        .help())
                .contains("value(");
    }

    @Test
    void realDataIsReadOnlyByLeave() throws IOException {
        Path file = Files.writeString(folder.resolve("fills.csv"), "The Car,litres\na,60\n");
        TemplateTester real = fleet.variable("path", file.toString());
        Diagnostic refused = problem(() -> real.in(folder).rows("Total", Types.FLOAT));
        assertThat(refused.code()).isEqualTo(Code.NOT_ALLOWED);
        assertThat(refused.help()).contains(".allow(\"Fills\")");
        assertThat(real.allow("Fills")
                        .in(folder)
                        .assertValue("Total", Types.FLOAT, 60.0)
                        .warnings("Total"))
                .hasSize(1);
        assertThat(problem(() -> real.allow("Fills").run(folder)).message()).contains("Source.Cars", "a real database");
    }

    @Test
    void writersAndReadersShareOneHandle() {
        var n = new SourceBuilder("N").value(0L).outputStream();
        Edk edk = Edk.open(folder.resolve("workspace"), Settings.defaults().withLockTimeout(Duration.ofMinutes(5)));
        edk.deploy(Template.of(new PipelineBuilder("Twice").from(n).transform(value -> value.times(2))), folder);
        ExecutorService threads = Executors.newFixedThreadPool(6);
        LongStream.rangeClosed(1, 18)
                .mapToObj(value -> CompletableFuture.runAsync(
                        () -> {
                            edk.set("Writeable.N", Types.INTEGER, value, Options.defaults());
                            try (Snapshot snapshot = edk.snapshot();
                                    var once = snapshot.read("Writeable.N", Types.INTEGER);
                                    var twice = snapshot.read("Pipeline.Twice", Types.INTEGER)) {
                                assertThat(twice)
                                        .containsExactly(2 * once.toList().get(0));
                            }
                        },
                        threads))
                .toList()
                .forEach(CompletableFuture::join);
        threads.shutdown();
        assertThat(edk.history().get(0).number()).isEqualTo(19);
    }
}
