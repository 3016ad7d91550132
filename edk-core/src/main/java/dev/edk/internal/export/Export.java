package dev.edk.internal.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.format.Printer;
import dev.edk.graph.FileFormat;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.text.Text;
import java.io.BufferedOutputStream;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.zip.GZIPOutputStream;

/** A file to write from streams. Only a workbook takes more than one, each under its sheet's name. */
public record Export(
        Path target, List<Map.Entry<String, StreamRows>> sheets, Printer csv, Map<String, String> descriptions) {
    /** The key in a Parquet file's metadata of a JSON object that describes its columns. */
    public static final String DESCRIPTIONS = "edk.descriptions";

    /** Writes and syncs the content as a draft, which the caller publishes. */
    public Printer.Printed writeTo(Draft next) {
        FileFormat format = FileFormat.of(target.toString())
                .filter(found -> found == FileFormat.XLSX || sheets.size() == 1)
                .orElseThrow(() -> Code.INVALID_USAGE.error(
                        Text.quote(target.toString()) + " names no format for " + Text.count(sheets.size(), "stream")
                                + ".",
                        "End the name in .parquet, .csv, .jsonl or .json, or for several streams in .xlsx."));
        try {
            Path draft = next.open();
            Printer.Printed printed =
                    format == FileFormat.PARQUET ? parquet(sheets.get(0).getValue(), draft) : stream(format, draft);
            try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
                channel.force(true);
            }
            return printed;
        } catch (IOException e) {
            throw EdkException.io("write " + target, e);
        }
    }

    private Printer.Printed stream(FileFormat format, Path draft) throws IOException {
        try (OutputStream file = new BufferedOutputStream(Files.newOutputStream(draft), 1 << 16);
                OutputStream bytes =
                        target.toString().toLowerCase(Locale.ROOT).endsWith(".gz") ? new GZIPOutputStream(file) : file;
                Writer text = new BufferedWriter(new OutputStreamWriter(bytes, UTF_8), 1 << 16)) {
            if (format == FileFormat.XLSX) {
                return new Printer.Printed(Workbooks.write(sheets, bytes), 0);
            }
            return new TextExport(
                            format == FileFormat.CSV
                                    ? csv
                                    : format == FileFormat.JSONL ? Printer.JSONL : Printer.JSON_ROWS)
                    .print(sheets.get(0).getValue(), text);
        }
    }

    private Printer.Printed parquet(StreamRows rows, Path draft) {
        Sql sql = rows.sql();

        ObjectNode described = JsonNodeFactory.instance.objectNode();
        descriptions.forEach(described::put);
        // The engine reads this value as a blob, in which a backslash escapes.
        String options = described.isEmpty()
                ? ""
                : ", KV_METADATA {'" + DESCRIPTIONS + "': encode(" + sql.text(described.toString()) + ")}";
        return new Printer.Printed(rows.engine().copy(rows.flatQuery(), draft, options), 0);
    }
}
