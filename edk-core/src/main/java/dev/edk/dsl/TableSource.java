package dev.edk.dsl;

import dev.edk.internal.source.table.ImmutableLakeTable;
import dev.edk.internal.source.table.LakeTable;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** The rows of an Iceberg or a Delta table, by default as they are at each deploy. */
public final class TableSource<R extends Row> extends CollectionSource<R> {
    TableSource(StreamDraft draft, Supplier<R> model) {
        super(draft, model);
    }

    /** The table as it was in an Iceberg snapshot of this id, or in this version of a Delta table, with the columns that it had then. */
    public TableSource<R> snapshot(long id) {
        return change(source -> source.withSnapshot(id).withRef(Optional.empty()));
    }

    /** The snapshot that a tag or a branch of an Iceberg table names at each deploy. */
    public TableSource<R> snapshot(String tagOrBranch) {
        return change(source -> source.withRef(tagOrBranch).withSnapshot(Optional.empty()));
    }

    /**
     * The zone of times that have no offset; by default {@linkplain Template#inZone the template's}. It also holds for a Delta {@code
     * timestamp} partition that its writer logged without one, which is otherwise in UTC.
     */
    public TableSource<R> zone(ZoneId zone) {
        return change(source -> source.withNamesZone(true)
                .withZone(Optional.of(zone.normalized())
                        .filter(named -> !named.equals(ZoneOffset.UTC))
                        .map(ZoneId::getId)));
    }

    private TableSource<R> change(UnaryOperator<ImmutableLakeTable> change) {
        return new TableSource<>(
                redefined(LakeTable.class, table -> StreamDraft.source(change.apply(ImmutableLakeTable.copyOf(table)))),
                outputStream().model);
    }
}
