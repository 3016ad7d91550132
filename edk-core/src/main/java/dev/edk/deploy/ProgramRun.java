package dev.edk.deploy;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Text;
import dev.edk.engine.Engine;
import dev.edk.engine.Written;
import dev.edk.graph.Level;
import dev.edk.sql.Care;
import dev.edk.sql.Failures;
import dev.edk.sql.Program;
import dev.edk.sql.Task;
import dev.edk.workspace.Figure;
import dev.edk.workspace.Message;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs steps on an engine: fast first and, if that fails, carefully. */
final class ProgramRun {
    /** Names a view of a stream's files, and gives its row count. */
    interface Scanner {
        long scan(Engine engine, String view, String stream);
    }

    /** What the steps gave. */
    record Outcome(Written written, List<Figure> figures, List<Message> messages) {}

    private static final Set<Code> RETRIED = EnumSet.of(Code.ENGINE_FAILURE, Code.OUT_OF_MEMORY);

    private final Engine engine;
    private final Scanner scanner;
    private final Supplier<Path> scratch;
    private final Map<Integer, String> slots = new HashMap<>();
    private final List<Message> messages = new ArrayList<>();

    ProgramRun(Engine engine, Scanner scanner, Supplier<Path> scratch) {
        this.engine = engine;
        this.scanner = scanner;
        this.scratch = scratch;
    }

    /** What was reported so far, also after a failure. */
    List<Message> messages() {
        return List.copyOf(messages);
    }

    Outcome run(Care first, Function<Care, Program> lowering) {
        Optional<Outcome> fast = first == Care.FAST ? tryFast(lowering.apply(Care.FAST)) : Optional.empty();
        return fast.orElseGet(() -> runCareful(lowering.apply(Care.CAREFUL)));
    }

    /** Empty if the engine gave up. */
    Optional<Outcome> tryFast(Program program) {
        try {
            return Optional.of(attempt(program));
        } catch (EdkException e) {
            if (!RETRIED.contains(e.code())) {
                throw e;
            }
            System.getLogger("dev.edk")
                    .log(System.Logger.Level.DEBUG, "A fast run failed, and a careful one follows", e);
            return Optional.empty();
        }
    }

    Outcome runCareful(Program careful) {
        try {
            return attempt(careful);
        } catch (EdkException e) {
            throw e.code() == Code.ENGINE_FAILURE
                    ? careful.failures()
                            .explain(e.diagnostics().get(0).message())
                            .map(Diagnostic::error)
                            .orElse(e)
                    : e;
        }
    }

    private Outcome attempt(Program program) {
        slots.clear();
        messages.clear();
        slots.put(Program.ZERO, "0");
        long mostRows = -1;
        for (Task task : program.tasks()) {
            perform(task);
            if (task instanceof Task.Scan scan && count(scan.rows()) > mostRows) {
                mostRows = count(scan.rows());
                engine.expect(program.footprint(), mostRows);
            }
        }
        Written written = engine.write(program.result(), scratch.get());
        slots.put(program.rows(), Long.toString(written.rows()));
        List<Figure> figures = program.figures().stream()
                .map(figure -> new Figure(
                        figure.step(),
                        figure.operation(),
                        figure.subject(),
                        figure.name(),
                        figure.less() == Program.ZERO
                                ? requireNonNull(slots.get(figure.slot()))
                                : Long.toString(count(figure.slot()) - count(figure.less()))))
                .distinct()
                .toList();
        return new Outcome(written, figures, messages());
    }

    private long count(int slot) {
        return Long.parseLong(requireNonNull(slots.get(slot)));
    }

    private void perform(Task task) {
        if (task instanceof Task.Scan scan) {
            slots.put(scan.rows(), Long.toString(scanner.scan(engine, scan.view(), scan.stream())));
        } else if (task instanceof Task.Define define) {
            engine.define(define.view(), define.sql());
        } else if (task instanceof Task.Store store) {
            slots.put(store.rows(), Long.toString(engine.store(store.view(), store.sql(), scratch.get())));
        } else if (task instanceof Task.Register register) {
            engine.register(register.name(), register.function());
        } else if (task instanceof Task.Fold fold) {
            engine.fold(fold.view(), fold.input(), fold.folding(), scratch.get());
        } else if (task instanceof Task.Measure measure) {
            List<@Nullable String> row = engine.query(measure.sql()).get(0);
            IntStream.range(0, row.size())
                    .forEach(i -> slots.put(measure.slots().get(i), String.valueOf(row.get(i))));
        } else {
            report((Task.Report) task);
        }
    }

    private void report(Task.Report report) {
        long count = count(report.count());
        if (count == 0) {
            return;
        }
        List<List<@Nullable String>> rows = engine.query(report.sql());
        Diagnostic problem = report.problem();
        boolean keyed = !"".equals(rows.get(0).get(0));
        String lines = rows.stream()
                .map(row -> "\nrow " + Text.shorten(String.valueOf(row.get(0)), 200) + ": "
                        + Text.printable(Text.shorten(String.valueOf(row.get(1)), 1000)))
                .collect(Collectors.joining());
        String text = keyed
                ? Failures.complete(problem.message(), Text.count(count, "row"))
                        + lines
                        + (count > rows.size() ? "\nand " + Text.count(count - rows.size(), "other") : "")
                : String.valueOf(rows.get(0).get(1));
        Diagnostic found = new Diagnostic(
                        problem.code(),
                        text,
                        problem.location(),
                        report.level() == Level.ERROR ? problem.help() : "",
                        problem.details())
                .withDetail("count", count);
        Diagnostic complete =
                keyed ? found.withDetail("key", String.valueOf(rows.get(0).get(0))) : found;
        if (report.level() == Level.ERROR) {
            throw complete.error();
        }
        messages.add(new Message(report.level(), complete));
    }
}
