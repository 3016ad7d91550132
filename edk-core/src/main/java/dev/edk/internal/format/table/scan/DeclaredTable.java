package dev.edk.internal.format.table.scan;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Text;
import dev.edk.internal.format.parquet.ParquetColumn.Shape;
import dev.edk.internal.format.table.SchemaColumn;
import dev.edk.internal.format.table.TableAccess;
import dev.edk.internal.format.table.TableFile;
import dev.edk.internal.format.table.TableSnapshot;
import dev.edk.internal.graph.ReadOptions;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.TableName;
import dev.edk.internal.value.Headers;
import dev.edk.internal.value.Sha256;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A snapshot as a source sees it: the table's column for each declared one, and the data files by their paths within the table. */
public record DeclaredTable(
        StreamDefinition.TableSource source,
        TableSnapshot snapshot,
        List<SchemaColumn> columns,
        SortedMap<String, TableFile> files) {
    /** Refuses a table that lacks a declared column. */
    public static DeclaredTable of(
            StreamDefinition.TableSource source, Path base, Function<String, @Nullable String> environment) {
        TableSnapshot snapshot =
                new TableAccess(source.table(), base, environment).read(source.snapshot(), source.ref());
        List<SchemaColumn> columns = located(source, source.row(), snapshot.columns(), "");
        SortedMap<String, TableFile> files = new TreeMap<>();
        for (TableFile file : snapshot.files(List.of())) {
            if (files.put(file.origin(), file) != null) {
                throw Code.BAD_FILE
                        .because("The " + source.table() + " lists " + file.origin()
                                + " twice, so that its rows would count twice.")
                        .withHelp("Remove one of the two from the table.")
                        .error();
            }
        }
        return new DeclaredTable(source, snapshot, columns, files);
    }

    private static List<SchemaColumn> located(
            StreamDefinition.TableSource source, Type row, List<SchemaColumn> columns, String prefix) {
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
    private static void checkWithin(
            StreamDefinition.TableSource source, Type type, SchemaColumn column, String prefix) {
        if (type.kind() == Kind.STRUCT && column.shape() == Shape.STRUCT) {
            located(source, type, column.parts(), prefix);
        } else if (type.kind() == Kind.DICT && column.shape() == Shape.MAP) {
            checkWithin(source, type.value(), column.parts().get(0).parts().get(1), prefix);
        } else if (type.kind() != Kind.DICT && type.kind().sequence() && column.shape() == Shape.LIST) {
            checkWithin(source, type.element(), column.parts().get(0), prefix);
        }
    }

    /** For each file, the hash of all that its rows depend on beside the source's definition. */
    public SortedMap<String, String> contents() {
        String mapping = Sha256.of(columns.toString());
        SortedMap<String, String> contents = new TreeMap<>();
        files.forEach((origin, file) -> contents.put(
                origin,
                Sha256.of(Stream.of(
                                Stream.of(mapping, file.object().fingerprint(), file.stamp()),
                                columns.stream()
                                        .map(column -> constant(file, column).toString()),
                                file.deletes().stream()
                                        .map(TableFile.Deletes::id)
                                        .sorted())
                        .flatMap(parts -> parts)
                        .toList())));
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
}
