package dev.edk.internal.run;

import dev.edk.internal.custom.CustomCalls;
import dev.edk.internal.engine.Engine;
import dev.edk.internal.engine.Written;
import dev.edk.internal.program.Count;
import dev.edk.internal.program.Program;
import dev.edk.internal.render.Statement;
import dev.edk.internal.render.Task;
import dev.edk.internal.sql.Footprint;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs the statements of one attempt, each after its tasks. */
final class Statements {
    private final Engine engine;
    private final Footprint footprint;
    private final Supplier<Path> scratch;
    private final ToLongFunction<Task.Scan> scanner;
    private long mostRows = -1;

    /** The scanner names the view, and gives its row count. */
    Statements(Engine engine, Program program, Supplier<Path> scratch, ToLongFunction<Task.Scan> scanner) {
        this.engine = engine;
        this.footprint = program.footprint();
        this.scratch = scratch;
        this.scanner = scanner;
        program.functions().forEach((name, bundle) -> engine.register(name, new CustomCalls.OfValue(bundle)));
    }

    static Statements over(Streams streams, Engine engine, Program program, Supplier<Path> scratch) {
        return new Statements(engine, program, scratch, scan -> {
            String stream = scan.input().streamName().orElseThrow();
            streams.scan(engine, scan.view(), stream);
            return streams.rows(stream);
        });
    }

    /** The SQL of a statement, once its tasks are done. */
    String prepared(Statement statement) {
        prepare(statement);
        return statement.sql();
    }

    Written write(Statement statement) {
        prepare(statement);
        return engine.write(statement.sql(), scratch.get());
    }

    List<List<@Nullable String>> query(Statement statement) {
        prepare(statement);
        return engine.query(statement.sql());
    }

    /** The values of counts that one statement takes. */
    Map<Count, String> count(List<Count> counts, Statement statement) {
        List<@Nullable String> row = query(statement).get(0);
        return IntStream.range(0, counts.size())
                .boxed()
                .collect(Collectors.toMap(counts::get, i -> String.valueOf(row.get(i))));
    }

    private void prepare(Statement statement) {
        System.getLogger("dev.edk").log(System.Logger.Level.TRACE, () -> String.join("\n", statement.lines("query")));
        statement.tasks().forEach(this::perform);
    }

    private void perform(Task task) {
        if (task instanceof Task.Scan scan) {
            long rows = scanner.applyAsLong(scan);
            if (rows > mostRows) {
                mostRows = rows;
                engine.expect(footprint, rows);
            }
        } else if (task instanceof Task.Store store) {
            engine.store(store.view(), store.sql(), scratch.get());
        } else if (task instanceof Task.Fold fold) {
            engine.define(fold.view() + "_in", fold.sql());
            engine.fold(
                    fold.view(),
                    fold.view() + "_in",
                    new CustomCalls.Fold(
                            fold.code().bundle(),
                            fold.code().fromStates(),
                            fold.code().toState()),
                    scratch.get());
        }
    }
}
