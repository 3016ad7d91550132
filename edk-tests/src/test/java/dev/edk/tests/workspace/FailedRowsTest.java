package dev.edk.tests.workspace;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Expressions.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Snapshot;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.*;
import dev.edk.dsl.CollectionPipeline;
import dev.edk.dsl.CollectionStream;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.Template;
import dev.edk.dsl.Types;
import dev.edk.format.Printer;
import dev.edk.internal.apply.TaskLog;
import dev.edk.internal.facade.Templates;
import dev.edk.internal.template.TemplateJson;
import dev.edk.tests.Sandboxed;
import dev.edk.tests.cli.Shell;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** All the rows that a deploy fails on are kept, each with its columns, its message, its file and its line. */
class FailedRowsTest extends Sandboxed {
    @Schema
    record Voucher(String id, String desk, long hours) {}

    @Schema
    record Desk(String desk, long seats) {}

    private static final String HEADER = "id,desk,hours\n";

    private final CollectionStream<VoucherFields> tickets =
            new SourceBuilder("Tickets").file(VoucherFields.TYPE, "tickets.csv").outputStream();
    private final CollectionStream<DeskFields> desks =
            new SourceBuilder("Desks").file(DeskFields.TYPE, "desks.csv").outputStream();

    private static CollectionPipeline<VoucherFields> checked(CollectionStream<VoucherFields> rows) {
        return from("Checked", rows).errorEvery(f -> f.hours.lessThan(0), f -> Const("negative"));
    }

    private static String many(int rows) {
        return IntStream.rangeClosed(1, rows)
                .mapToObj(n -> "t" + n + ",a," + -n + "\n")
                .collect(Collectors.joining());
    }

    @Test
    void everyRowIsKeptUntilTheNextDeploy() {
        box.write("tickets.csv", HEADER + "good,a,1\n" + many(600));
        Diagnostic problem = box.failure(checked(tickets));
        assertThat(problem.message())
                .contains("600 rows.\nrow \"1\": negative\n  tickets.csv:3: id = \"t1\", desk = \"a\", hours = -1\n")
                .endsWith("\nand 590 others; Failed.Checked has them all");
        assertThat(box.rows("Failed.Checked"))
                .containsExactlyElementsOf(IntStream.rangeClosed(1, 600)
                        .mapToObj(n -> "t" + n + ",a," + -n + ",negative,tickets.csv," + (n + 2))
                        .toList());
        assertThat(allRows("Pipeline.Checked").get(0))
                .endsWith("tickets.csv:602: id = \"t600\", desk = \"a\", hours = -600");
        assertThat(TaskLog.lastFailure(box.workspace()).orElseThrow().errors()).containsExactly(problem);

        box.write("tickets.csv", HEADER + "good,a,1\n");
        box.deploy(checked(tickets));
        assertThat(problem(() -> box.rows("Failed.Checked")).code()).isEqualTo(Code.UNKNOWN_STREAM);
        box.write("tickets.csv", HEADER + many(1));
        box.failure(checked(tickets));
        Path kept;
        try (Snapshot snapshot = box.edk.snapshot()) {
            kept = snapshot.files("Failed.Checked").get(0);
        }
        assertThat(box.rows("Checked")).containsExactly("good,a,1");
        box.write("tickets.csv", HEADER + "good,a,1\n");
        box.deploy(checked(tickets));
        assertThat(kept).doesNotExist();
        assertThat(TaskLog.lastFailure(box.workspace())).isEmpty();
    }

    private List<String> allRows(String task) {
        return box.edk.tasksWithAllRows(task::equals).get(0).messages().stream()
                .map(message -> message.diagnostic().message())
                .toList();
    }

    @Test
    @Tag("engine")
    void aRowIsFollowedThroughStoredPipelinesAUnionAndAKeyToItsLine() {
        box.write("in/a.csv", "Tickets of May\n\n" + HEADER + "\"two\nlines\",a,1\n\nx,a,-1\nbad,a,?\ny,a,-2\n");
        box.write("in/b.csv", HEADER + "fine,a,1\n");
        box.write("more.jsonl", "\n{\"id\":\"z\",\"desk\":\"b\",\"hours\":-3}\n");
        var folder = new SourceBuilder("Folder")
                .files(VoucherFields.TYPE, "in", "*.csv")
                .rejectBadRows(0.5)
                .outputStream();
        var keyed = new SourceBuilder("Keyed")
                .file(VoucherFields.TYPE, "more.jsonl")
                .keyBy(f -> f.id)
                .outputStream();
        var stored = from("Stored", folder).keyBy(f -> f.id).union(keyed).outputStream();
        box.failure(checked(stored));
        assertThat(box.rows("Failed.Checked"))
                .containsExactly(
                        "x,a,-1,negative,in/a.csv,7", "y,a,-2,negative,in/a.csv,9", "z,b,-3,negative,more.jsonl,2");
    }

    @Test
    @Tag("engine")
    void anOperationThatFailsKeepsEveryRowThatReachesIt() {
        box.write("tickets.csv", HEADER + "7,a,1\nseven,a,2\nskipped,b,3\n8.5,a,4\n");
        Diagnostic problem = box.failure(from("Parsed", tickets)
                .aggregate(f -> Sum(IfElse(f.desk.equalTo("a"), f.id.parse(Types.INTEGER), Const(0L)))));
        assertThat(problem.code()).isEqualTo(Code.FAILED_CONVERSION);
        assertThat(problem.message()).contains("It fails on 2 rows.", "fails for \"seven\"", "tickets.csv:5: ");
        assertThat(box.records("Failed.Parsed"))
                .extracting(row -> row.get("line"))
                .containsExactly(3L, 5L);
    }

    @Test
    void joinsAndKeysKeepTheirRowsEachPipelineItsOwn() {
        box.write("tickets.csv", HEADER + "t,a,1\nt,nowhere,2\nu,empty,3\nv,empty,4\n");
        box.write("desks.csv", "desk,seats\na,1\nempty,0\n");
        List<Diagnostic> problems = problems(() -> box.deployHard(
                from("Looked", tickets).lookup(desks, f -> f.desk, d -> d.desk, (f, d) -> f),
                from("Keyed", tickets).keyBy(f -> f.id),
                from("Shared", tickets).innerJoin(desks, f -> f.desk, d -> d.desk, (f, d) -> new Row() {
                    IntegerExpr rest = f.hours.remainder(d.seats);
                })));
        assertThat(problems)
                .extracting(Diagnostic::code)
                .containsExactly(Code.NO_MATCH, Code.DUPLICATE_KEY, Code.DIVISION_BY_ZERO);
        assertThat(box.records("Failed.Looked"))
                .extracting(row -> row.get("line"))
                .containsExactly(3L);
        assertThat(box.records("Failed.Keyed"))
                .extracting(row -> row.get("line"))
                .containsExactly(2L);
        assertThat(box.records("Failed.Shared"))
                .extracting(row -> row.get("id"))
                .containsExactly("u", "v");
    }

    @Test
    void aGroupHasItsKeyAndNoLineAndAColumnKeepsItsName() {
        box.write("tickets.csv", HEADER + "t,a,5\nu,a,6\nv,b,1\n");
        var totals = from("Totals", tickets).aggregate(f -> f.desk, f -> new Row() {
            IntegerExpr line = Sum(f.hours);
        });
        box.failure(totals.errorEvery(f -> f.line.greaterThan(9), f -> Const("long"))
                .errorEvery(f -> f.line.lessThan(2), f -> Const("short")));
        assertThat(box.print("Failed.Totals", Printer.CSV).lines())
                .containsExactly("desk,line,message,file,line_", "a,11,long,,", "b,1,short,,");
        assertThat(allRows("Pipeline.Totals").get(1)).endsWith("short\n  desk = \"b\", line = 1");
    }

    @Test
    void theCommandLineReadsThemAfterAFirstDeployThatFailed() {
        box.write("tickets.csv", HEADER + many(12));
        Path template = box.write(
                "template.json", new TemplateJson(Templates.graph(Template.of(checked(tickets))), ".").text());
        Shell shell = new Shell(box.root);
        shell.fails(3, "and 2 others", "template", "deploy", template, "-ycw", "w");
        assertThat(shell.ok("task", "logs", "--all", "-w", "w")).contains("tickets.csv:13: id = \"t12\"");
        assertThat(shell.ok("stream", "get", "Failed.Checked", "-w", "w", "--format", "jsonl")
                        .lines())
                .hasSize(12);
        assertThat(shell.ok("query", "SELECT sum(hours) FROM \"Failed.Checked\"", "-w", "w", "--format", "csv"))
                .contains("-78");
        assertThat(shell.ok("stream", "describe", "Failed.Checked", "-w", "w")).contains("rows:  12");
        shell.ok("stream", "materialize", "Failed.Checked", "-w", "w", "-o", box.root.resolve("failed.xlsx"));
        shell.fails(2, "no stream", "stream", "get", "Pipeline.Checked", "-w", "w");
    }

    @Test
    void aWarningListsAllItsRowsWithLinesWhileTheFileIsAsItWas() {
        box.write("tickets.csv", HEADER + many(12));
        box.deploy(from("Warned", tickets).warnEvery(f -> f.hours.lessThan(0), f -> f.id));
        assertThat(allRows("Pipeline.Warned").get(0))
                .contains("t12\n  tickets.csv:13: ")
                .doesNotContain("other");
        box.write("tickets.csv", HEADER + "new,a,1\n" + many(12));
        assertThat(allRows("Pipeline.Warned").get(0)).contains("t12\n  tickets.csv: id");
    }
}
