package dev.edk.internal.run;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.custom.CustomCalls;
import dev.edk.internal.engine.Engine;
import dev.edk.internal.engine.Table;
import dev.edk.internal.engine.Written;
import dev.edk.internal.pass.Passes;
import dev.edk.internal.program.Program;
import dev.edk.internal.program.Queries;
import dev.edk.internal.render.Renderer;
import dev.edk.internal.render.Statement;
import dev.edk.internal.render.Task;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.tree.Relation;
import dev.edk.type.Field;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the queries of one attempt. What an earlier one has scanned or stored is not done again. */
final class Statements {
    /** Stores a query's rows as the table of a signature, and names a view of them. */
    interface Keeper {
        void keep(String signature, String view, String sql);
    }

    private final Engine engine;
    private final Program program;
    private final Streams streams;
    private final Supplier<Path> scratch;
    private final Renderer renderer;
    private Optional<Keeper> keeper = Optional.empty();
    private long mostRows = -1;

    Statements(Engine engine, Program program, Streams streams, Supplier<Path> scratch) {
        this.engine = engine;
        this.program = program;
        this.streams = streams;
        this.scratch = scratch;
        renderer = new Renderer(program.dialect());
        program.functions().forEach((name, bundle) -> engine.register(name, new CustomCalls.OfValue(bundle)));
    }

    void keepWith(Keeper other) {
        keeper = Optional.of(other);
    }

    /** Readies a tree that shares nothing with others. */
    Relation finished(Relation root) {
        return Passes.finish(List.of(root), new Sql(program.dialect())).get(0);
    }

    /** The SQL of a finished tree, once all that it reads is there. */
    String prepared(Relation root) {
        Statement statement = renderer.render(root);
        System.getLogger("dev.edk").log(System.Logger.Level.TRACE, () -> String.join("\n", statement.lines("query")));
        statement.tasks().forEach(this::perform);
        return statement.sql();
    }

    Written writeStored(Relation root) {
        return engine.writeStored(prepared(root), scratch.get());
    }

    /** The result of a program whose checks have passed. */
    Written writeResult() {
        return engine.write(prepared(finished(Queries.alone(program, program.result()))), scratch.get());
    }

    List<List<@Nullable String>> query(Relation root) {
        return engine.query(prepared(root));
    }

    /** The value of a tree that counts rows. */
    long count(Relation root) {
        return Long.parseLong(requireNonNull(query(root).get(0).get(0)));
    }

    private void perform(Task task) {
        if (task instanceof Task.Scan scan) {
            streams.scan(engine, scan.view(), scan.stream());
            expect(streams.rows(scan.stream()));
        } else if (task instanceof Task.Store store) {
            store.keptAs()
                    .ifPresentOrElse(
                            signature -> keeper.orElseThrow().keep(signature, store.view(), store.sql()),
                            () -> engine.store(store.view(), store.sql(), scratch.get()));
        } else if (task instanceof Task.Query query) {
            Written rows = streams.answer(query.query());
            engine.scan(
                    query.view(),
                    new Table(
                            rows.files(),
                            query.query().columns().stream()
                                    .map(column -> new Field(Layout.columnName(column.name()), column.type()))
                                    .toList()));
            expect(rows.rows());
        } else if (task instanceof Task.Closure closure) {
            new ClosureRounds(engine, scratch).run(closure.view(), closure.sql());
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

    private void expect(long rows) {
        if (rows > mostRows) {
            mostRows = rows;
            engine.expect(program.footprint(), rows);
        }
    }
}
