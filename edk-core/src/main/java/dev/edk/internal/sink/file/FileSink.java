package dev.edk.internal.sink.file;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Location;
import dev.edk.graph.FileFormat;
import dev.edk.internal.sink.Delivery;
import dev.edk.internal.sink.Inspection;
import dev.edk.internal.sink.Sink;
import dev.edk.internal.store.Address;
import dev.edk.internal.text.Text;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A file or an object, in the format that its name says. */
public record FileSink(String name, Location at, String path, List<Sheet> sheets, boolean exact) implements Sink {
    public FileSink {
        sheets = Sink.checked(name, at, sheets, format(path, at) == FileFormat.XLSX);
    }

    private static FileFormat format(String path, Location at) {
        return FileFormat.of(path)
                .orElseThrow(() -> Code.INVALID_ARGUMENT
                        .because(Text.quote(path) + " names no format.")
                        .withHelp("End the path in .csv, .json, .jsonl, .parquet or .xlsx.")
                        .at(at)
                        .error());
    }

    @Override
    public Sink with(List<Sheet> sheets, boolean exact) {
        return new FileSink(name, at, path, sheets, exact);
    }

    @Override
    public String noun() {
        return "file";
    }

    @Override
    public String target(Path base) {
        return Sink.real(Address.of(base, path)).text();
    }

    @Override
    public void inspect(Inspection inspection) {
        Address address = Address.of(inspection.command().base(), path);
        inspection.refuseProtected(address);
        inspection.claim(this, Sink.real(address));
        Map<String, String> descriptions = format(path, at) == FileFormat.PARQUET
                ? inspection.descriptions().apply(sheets.get(0))
                : Map.of();
        SinkContent content = new SinkContent(this, descriptions, inspection.messages()::add);
        inspection.fingerprint(this, address.text(), descriptions).ifPresent(fingerprint -> {
            Delivery delivery = address.isRemote()
                    ? new ObjectDelivery(content, inspection, address, fingerprint)
                    : new FileDelivery(
                            content, inspection.publications(), address.local().orElseThrow(), fingerprint);
            inspection.deliveries().put(this, delivery);
        });
    }
}
