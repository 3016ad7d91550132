package dev.edk.cli.command;

import dev.edk.cli.render.Outcome;
import dev.edk.cli.render.Terminal;
import dev.edk.codegen.RecordSource;
import dev.edk.codegen.inference.SchemaInference;
import dev.edk.codegen.inference.SchemaInference.Header;
import dev.edk.codegen.inference.TableInference;
import dev.edk.engine.Settings;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.read.CommitReader;
import dev.edk.internal.store.Address;
import dev.edk.internal.table.TableAccess;
import dev.edk.internal.table.TableName;
import java.io.File;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code edk codegen}. */
@Command(
        description =
                "Write a @Schema record for a CSV, JSON, Parquet or xlsx file, for an Iceberg or Delta table, for a database, or with -w for a deployed stream.")
public final class CodegenCommand extends LeafCommand {
    @Parameters(
            paramLabel = "FILE|TABLE|URL|STREAM",
            description = "A path, s3://bucket/key or a JDBC URL. The whole file is read to choose the types.")
    String input;

    @Option(
            names = {"-w", "--workspace"},
            paramLabel = "NAME",
            description = "The workspace of the stream.")
    @Nullable
    String workspace;

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "The record's name. Default: from the output file, or else from the input.")
    @Nullable
    String name;

    @Option(
            names = "--package",
            paramLabel = "NAME",
            description = "Default: from the output file's place under src/main/java, or else none.")
    @Nullable
    String packageName;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Default: stdout.")
    @Nullable
    Path output;

    @Option(names = "--overwrite", description = "Replace the file if it exists.")
    boolean overwrite;

    @Option(names = "--encoding", paramLabel = "NAME", description = "Of a text file that is not UTF-8.")
    @Nullable
    String encoding;

    @Option(
            names = "--separator",
            paramLabel = "CHAR",
            converter = Separator.class,
            description = "Of a CSV file, if it is not a comma, a semicolon, a tab or a pipe.")
    @Nullable
    Character separator;

    @Option(names = "--sheet", paramLabel = "NAME", description = "Of a workbook.")
    @Nullable
    String sheet;

    @Option(
            names = "--rows-at",
            paramLabel = "POINTER",
            description = "Where a JSON file has its rows, as in /data. Default: its longest array of objects.")
    @Nullable
    String rowsAt;

    @Option(
            names = "--skip-above",
            paramLabel = "LINES",
            description = "Lines at the top of a CSV file or a sheet to pass over.")
    @Nullable
    Integer skipAbove;

    @Option(
            names = "--header",
            negatable = true,
            description = "Whether the first row is the header. Default: it is sought below any titles.")
    @Nullable
    Boolean header;

    @Mixin
    TableOption tables = new TableOption();

    @Mixin
    DatabaseOption database;

    /** A shell passes '\t' on as two characters. */
    static final class Separator implements CommandLine.ITypeConverter<Character> {
        @Override
        public Character convert(String text) {
            String character = text.equals("\\t") || text.equalsIgnoreCase("tab") ? "\t" : text;
            if (character.length() != 1) {
                throw new CommandLine.TypeConversionException("'" + text + "' is not one character, or \\t for a tab");
            }
            return character.charAt(0);
        }
    }

    @Override
    public Outcome run(Terminal terminal) {
        String source = source(terminal);
        if (output == null) {
            return new Outcome(Outcome.object("source", source), source);
        }
        refuseExisting(output, overwrite);
        write(output, source);
        return new Outcome(
                Outcome.object("file", output.toAbsolutePath().toString(), "source", source),
                "✔ Wrote " + output + "\n");
    }

    private String source(Terminal terminal) {
        String path = output == null ? "" : output.toAbsolutePath().normalize().toString();
        Matcher place =
                Pattern.compile(".*/src/(?:main|test)/java/(.+)/[^/]+").matcher(path.replace(File.separatorChar, '/'));
        String inPackage = packageName != null
                ? packageName
                : place.matches() ? place.group(1).replace('/', '.') : "";
        String stem = workspace != null
                ? input.substring(input.indexOf('.') + 1)
                : DatabaseOption.isUrl(input)
                        ? database.stem()
                        : tables.catalog != null
                                ? input.substring(input.lastIndexOf('.') + 1)
                                : Address.of(Path.of(""), input).name().replaceFirst("\\..*", "");
        String record = name != null
                ? name
                : output != null
                        ? String.valueOf(output.getFileName()).replaceFirst("\\.java$", "")
                        : RecordSource.typeName(stem);
        if (workspace != null) {
            try (CommitReader reader = new CommitReader(terminal.workspaces().named(workspace), Settings.defaults())) {
                return RecordSource.ofStream(inPackage, record, reader.type(input));
            }
        }
        return RecordSource.ofFile(inPackage, record, schema());
    }

    private SchemaInference schema() {
        if (DatabaseOption.isUrl(input)) {
            return database.schema(input);
        }
        Optional<TableName> table = tables.table(input);
        if (table.isPresent()) {
            return TableInference.of(new TableAccess(table.get(), Path.of(""), System::getenv));
        }
        ReadOptions options = ReadOptions.defaults()
                .withEncoding(Optional.ofNullable(encoding))
                .withSeparator(Optional.ofNullable(separator))
                .withRowsAt(Optional.ofNullable(rowsAt))
                .withSheet(Optional.ofNullable(sheet))
                .withSkipAbove(Optional.ofNullable(skipAbove));
        Header first = header == null ? Header.SOUGHT : header ? Header.FIRST_ROW : Header.NONE;
        return Address.isRemote(input)
                ? SchemaInference.of(Address.of(Path.of(""), input), options, first)
                : SchemaInference.of(Path.of(input), options, first);
    }
}
