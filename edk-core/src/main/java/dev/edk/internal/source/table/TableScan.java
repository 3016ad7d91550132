package dev.edk.internal.source.table;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.duckdb.RowFile;
import dev.edk.internal.engine.Engine;
import dev.edk.internal.engine.Table;
import dev.edk.internal.format.spelling.Spellings;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.source.ParquetInPlace;
import dev.edk.internal.source.Scanning;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.store.StoredObject;
import dev.edk.internal.stored.StoredRows;
import dev.edk.internal.table.TableAccess;
import dev.edk.internal.value.Lists;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Names a view of a stored snapshot's rows, in the layout of a folder source. */
public final class TableScan {
    private static final Pattern PLAIN = Pattern.compile("(\\w[\\w=%.-]{0,200}/)*\\w[\\w.-]{0,200}");

    private final LakeTable source;

    private final Scanning at;
    private final Engine engine;

    private final Sql sql;

    /** Files that are read together. */
    private record Group(int form, boolean deletes) {}

    TableScan(LakeTable source, Scanning at) {
        this.source = source;
        this.at = at;
        engine = at.engine();
        sql = new Sql(engine.dialect());
    }

    /** Of the data files that the reader needs. */
    void define(Storage.InTable stored) {
        String view = at.view();
        TableFiles files = TableFiles.read(at.workspace().data().path(stored.files()));
        Map<Group, List<Segment>> groups = new LinkedHashMap<>();
        List<Segment> copies = new ArrayList<>();
        for (Segment segment : stored.segments()) {
            TableFiles.Entry entry = files.files().get(segment.origin());
            if (segment.rows() > 0 && at.needed().test(segment.origin())) {
                if (entry == null) {
                    copies.add(segment);
                } else {
                    Group group = new Group(entry.form(), !segment.files().isEmpty());
                    groups.computeIfAbsent(group, absent -> new ArrayList<>()).add(segment);
                }
            }
        }
        List<Field> fields = Layout.positioned(
                        StreamType.collection(StreamDefinition.FILE_AND_ROW, Optional.empty(), source.row()))
                .fields();
        List<String> selects = new ArrayList<>();
        groups.forEach(
                (group, segments) -> selects.add(inPlace(view + "_files" + selects.size(), files, group, segments)));
        if (!copies.isEmpty()) {
            engine.scan(view + "_copies", new Table(new StoredRows(at.workspace(), engine).pathsOf(copies), fields));
            selects.add("SELECT " + Table.POSITION + ", " + Sql.list(fields, field -> sql.name(field.name())) + " FROM "
                    + view + "_copies");
        }
        engine.define(
                view,
                selects.isEmpty()
                        ? sql.noRows(Lists.concat(List.of(new Field(Table.POSITION, Type.INTEGER)), fields))
                        : String.join(" UNION ALL ", selects));
    }

    private String inPlace(String view, TableFiles files, Group group, List<Segment> segments) {
        Map<String, Field> held = files.forms().get(group.form()).columns();
        List<TableFiles.Entry> entries = segments.stream()
                .map(segment -> requireNonNull(files.files().get(segment.origin())))
                .toList();
        List<Path> paths = reach(segments, entries);

        // What differs from file to file comes from a small table, unless the path tells it.
        List<Field> varying = source.row().fields().stream()
                .filter(field -> entries.stream()
                                .map(entry -> entry.constants().get(field.name()))
                                .distinct()
                                .count()
                        > 1)
                .toList();
        Optional<Path> root = varying.isEmpty() ? root(paths, segments) : Optional.empty();
        String origin = root.map(engine::pathWithin).orElse("f.origin");
        String select = ParquetInPlace.select(
                engine,
                view,
                paths,
                source.row(),
                held,
                origin,
                field -> varying.contains(field)
                        ? "f.v" + varying.indexOf(field)
                        : sql.literal(field.type(), constant(entries.get(0), field)));
        if (root.isEmpty()) {
            defineFileFacts(view + "_facts", paths, segments, entries, varying);
            select += " JOIN " + view + "_facts AS f ON f.path = d." + Table.PATH;
        }
        if (!group.deletes()) {
            return select;
        }
        engine.scan(
                view + "_deleted",
                new Table(new StoredRows(at.workspace(), engine).pathsOf(segments), DeletedRows.FIELDS));
        return Sql.fill(
                "SELECT * FROM ($0) AS r WHERE NOT EXISTS (SELECT 1 FROM $1_deleted AS x WHERE x.$2 = r.$2 AND x.$3 = r.$4)",
                select,
                view,
                Layout.FILE,
                DeletedRows.POSITION,
                Table.POSITION);
    }

    /** Objects keep their paths within the table if they can, which spares a join. */
    private List<Path> reach(List<Segment> segments, List<TableFiles.Entry> entries) {
        Map<String, StoredObject> objects = new LinkedHashMap<>();
        IntStream.range(0, entries.size())
                .forEach(i -> objects.put(
                        segments.get(i).origin(),
                        TableFiles.present(entries.get(i).object())));
        try {
            if (objects.entrySet().stream()
                    .allMatch(each -> each.getValue().address().isRemote()
                            && PLAIN.matcher(each.getKey()).matches())) {
                Path root = engine.mount(objects);
                return objects.keySet().stream().map(root::resolve).toList();
            }
            return engine.reach(List.copyOf(objects.values()));
        } catch (EdkException e) {
            throw e.code() == Code.FILE_NOT_FOUND || e.code() == Code.FILE_CHANGED
                    ? TableAccess.gone(e.diagnostics().get(0).location().file())
                    : e;
        }
    }

    /** The folder within which each path is its file's path within the table, if there is one. */
    private static Optional<Path> root(List<Path> paths, List<Segment> segments) {
        Path first = paths.get(0);
        return Stream.iterate(first.getParent(), Objects::nonNull, Path::getParent)
                .filter(folder -> IntStream.range(0, paths.size())
                        .allMatch(i -> paths.get(i)
                                .toString()
                                .equals(folder + "/" + segments.get(i).origin())))
                .findFirst();
    }

    private @Nullable Object constant(TableFiles.Entry entry, Field field) {
        String text = entry.constants().get(field.name());
        return text == null
                ? null
                : Spellings.standard(
                        field.type(), text, source.zone().map(ZoneId::of).orElse(ZoneOffset.UTC));
    }

    private void defineFileFacts(
            String view,
            List<Path> paths,
            List<Segment> segments,
            List<TableFiles.Entry> entries,
            List<Field> varying) {
        List<Field> fields = new ArrayList<>(List.of(new Field("path", Type.STRING), new Field("origin", Type.STRING)));
        varying.forEach(field -> fields.add(new Field("v" + varying.indexOf(field), field.type())));
        Path folder = at.scratch().get();
        try (RowFile rows = new RowFile(
                at.local().get(), fields, Files.createDirectories(folder).resolve("files.parquet"))) {
            for (int i = 0; i < paths.size(); i++) {
                List<@Nullable Object> row = new ArrayList<>(
                        List.of(paths.get(i).toString(), segments.get(i).origin()));
                for (Field field : varying) {
                    row.add(constant(entries.get(i), field));
                }
                rows.add(row);
            }
            engine.scan(view, new Table(rows.finish().files(), fields));
        } catch (IOException e) {
            throw EdkException.io("write to " + folder, e);
        }
    }
}
