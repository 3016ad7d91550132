package dev.edk.internal.apply;

import static java.util.Objects.requireNonNull;

import dev.edk.deploy.Action;
import dev.edk.internal.engine.Engine;
import dev.edk.internal.plan.Plan;
import dev.edk.internal.read.Catalog;
import dev.edk.internal.run.Refresh;
import dev.edk.internal.source.Source;
import dev.edk.internal.workspace.record.Difference;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** How the streams that are done differ from the last commit's. {@code catalog} must leave out no file of a table, since an earlier snapshot has others. */
record InputChanges(Map<String, Plan.Item> items, Function<String, StoredStream> streams, Catalog catalog)
        implements Refresh.Inputs {
    @Override
    public StoredStream now(String stream) {
        return streams.apply(stream);
    }

    @Override
    public Optional<StoredStream> before(String stream) {
        Plan.Item item = requireNonNull(items.get(stream));
        return item.action() == Action.UNCHANGED ? item.ready() : item.sound().filter(stored -> !stored.view());
    }

    @Override
    public Optional<Difference> difference(String stream) {
        return before(stream)
                .flatMap(before -> requireNonNull(items.get(stream)).definition() instanceof Source source
                        ? source.changeSince(before, now(stream))
                        : Optional.of(Difference.between(before, now(stream))).filter(Difference::leftIsStored));
    }

    @Override
    public void scan(Engine engine, String view, String stream, StoredStream part) {
        catalog.scan(engine, view, part.as(stream, part.layout(), part.identity()));
    }
}
