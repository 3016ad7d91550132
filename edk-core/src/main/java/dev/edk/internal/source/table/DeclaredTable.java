package dev.edk.internal.source.table;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.internal.format.parquet.ParquetColumn.Shape;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.source.Loading;
import dev.edk.internal.source.SourceVersion;
import dev.edk.internal.table.SchemaColumn;
import dev.edk.internal.table.TableAccess;
import dev.edk.internal.table.TableFile;
import dev.edk.internal.table.TableName;
import dev.edk.internal.table.TableSnapshot;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Headers;
import dev.edk.internal.value.Sha256;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A snapshot as a source sees it: the table's column for each declared one, and the data files by their paths within the table. */
public record DeclaredTable(
        LakeTable source, TableSnapshot snapshot, List<SchemaColumn> columns, SortedMap<String, TableFile> files)
        implements SourceVersion {
    /** Refuses a table that lacks a declared column. */
    public static DeclaredTable of(LakeTable source, Path base, Function<String, @Nullable String> environment) {
        TableSnapshot snapshot =
                new TableAccess(source.table(), base, environment).read(source.snapshot(), source.ref());
        List<SchemaColumn> columns = located(source, source.row(), snapshot.columns(), "");
        SortedMap<String, TableFile> files = new TreeMap<>();
        for (TableFile file : snapshot.files(List.of())) {
            if (files.put(file.origin(), file) != null) {
                throw Code.BAD_FILE.error(
                        "The " + source.table() + " lists " + file.origin()
                                + " twice, so that its rows would count twice.",
                        "Remove one of the two from the table.");
            }
        }
        return new DeclaredTable(source, snapshot, columns, files);
    }

    private static List<SchemaColumn> located(LakeTable source, Type row, List<SchemaColumn> columns, String prefix) {
        List<String> wanted = row.names().stream()
                .map(name -> source.headers().getOrDefault(prefix + name, name))
                .toList();
        List<String> found = columns.stream().map(SchemaColumn::name).toList();
        List<List<Integer>> candidates = Headers.candidates(wanted, found);
        List<String> missing = IntStream.range(0, wanted.size())
                .filter(i -> candidates.get(i).isEmpty())
                .mapToObj(i -> prefix + wanted.get(i))
                .toList();
        if (!missing.isEmpty()) {
            throw Code.MISSING_COLUMN
                    .because("The " + source.table() + " has no column " + Text.quoteAll(missing) + ". It has "
                            + Text.quoteAll(
                                    found.stream().map(name -> prefix + name).toList()) + ".")
                    .withHelp(
                            "If the column was renamed, give its new name with @Column. `edk codegen` writes the record of the table as it is now.")
                    .withDetail("column", missing.get(0))
                    .error();
        }
        List<SchemaColumn> chosen = Arrays.stream(Headers.locate(wanted, found))
                .mapToObj(columns::get)
                .toList();
        for (int i = 0; i < chosen.size(); i++) {
            Field field = row.fields().get(i);
            checkWithin(source, field.type(), chosen.get(i), prefix + field.name() + ".");
        }
        return chosen;
    }

    /** A field that a struct has lost would otherwise be read as null. */
    private static void checkWithin(LakeTable source, Type type, SchemaColumn column, String prefix) {
        if (type.kind() == Kind.STRUCT && column.shape() == Shape.STRUCT) {
            located(source, type, column.parts(), prefix);
        } else if (type.kind() == Kind.DICT && column.shape() == Shape.MAP) {
            checkWithin(source, type.value(), column.parts().get(0).parts().get(1), prefix);
        } else if (type.kind() != Kind.DICT && type.kind().sequence() && column.shape() == Shape.LIST) {
            checkWithin(source, type.element(), column.parts().get(0), prefix);
        }
    }

    /** For each file, the hash of all that its rows depend on beside the source's definition. */
    SortedMap<String, String> hashes() {
        // The text of the columns is hashed, so renaming a component of SchemaColumn changes every stored hash.
        String mapping = Sha256.of(columns.toString());
        SortedMap<String, String> contents = new TreeMap<>();
        files.forEach((origin, file) -> {
            List<String> parts = new ArrayList<>(List.of(mapping, file.object().fingerprint(), file.stamp()));
            columns.forEach(column -> parts.add(constant(file, column).toString()));
            file.deletes().stream().map(TableFile.Deletes::id).sorted().forEach(parts::add);
            contents.put(origin, Sha256.of(parts));
        });
        return contents;
    }

    /**
     * The text of a column's value in a file that does not hold it. Empty for null. Delta may log an instant in its writer's zone, without
     * saying which: that is taken as UTC unless the source names a zone.
     */
    Optional<String> constant(TableFile file, SchemaColumn column) {
        boolean instant = column.scalar()
                .filter(scalar -> !scalar.clock() && scalar.type().equals(Optional.of(Type.DATE_TIME)))
                .isPresent();
        return file.partition()
                .getOrDefault(column.name(), column.inFiles().initial())
                .map(text -> instant && !source.namesZone() && text.matches("\\S+[ T][0-9:.]+") ? text + "Z" : text);
    }

    /** A file's name in messages. */
    public String shown(String origin) {
        String address = requireNonNull(files.get(origin)).object().address().text();
        TableName table = source.table();
        return table.catalog().isEmpty() && !table.name().endsWith(".json") && address.endsWith("/" + origin)
                ? table.name().replaceFirst("/*$", "/") + origin
                : address;
    }

    ReadOptions options() {
        return ReadOptions.defaults().withHeaders(source.headers()).withTemplateZone(source.zone());
    }

    @Override
    public Map<String, String> contents() {
        return hashes().entrySet().stream()
                .collect(Collectors.toMap(each -> shown(each.getKey()), Map.Entry::getValue));
    }

    @Override
    public Storage storeChange(Loading at) {
        return new TableLoad(this, at).load();
    }

    @Override
    public Predicate<String> neededBy(Pipeline pipeline, Graph graph) {
        return new FilePruning(this, graph).needed(pipeline)::contains;
    }
}
