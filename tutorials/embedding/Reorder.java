package embedding;

import dev.edk.deploy.Edk;
import dev.edk.deploy.Options;
import dev.edk.deploy.Snapshot;
import dev.edk.dsl.Template;
import dev.edk.dsl.Types;
import dev.edk.engine.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

public final class Reorder {
    private Reorder() {}

    public static List<String> below(long least, Path folder) {
        try (Edk edk = Edk.open(folder, Settings.defaults().withMemoryLimit(500_000_000))) {
            edk.deploy(Template.define(new Stock(), Map.of()), Path.of("."));
            edk.set("Writeable.Least", Types.INTEGER, least, Options.defaults());
            try (Snapshot snapshot = edk.snapshot();
                    Stream<Stock.Shelf> low = snapshot.read("Pipeline.Low", ShelfFields.TYPE)) {
                return low.map(Stock.Shelf::product).toList();
            }
        }
    }
}
