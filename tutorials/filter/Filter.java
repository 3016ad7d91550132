package filter;

import dev.edk.dsl.*;
import java.util.List;

public final class Filter implements TemplateDefinition {
    @Schema
    record Parcel(String code, Long grams) {}

    @Override
    public Template define(Variables vars) {
        var parcels = new SourceBuilder("Parcels")
                .value(
                        ParcelFields.TYPE,
                        List.of(new Parcel("P1", 900L), new Parcel("P2", null), new Parcel("X3", 2500L)))
                .outputStream();
        var heavy = new PipelineBuilder("Heavy").from(parcels).filter(f -> f.grams.greaterThan(1000));
        var other = new PipelineBuilder("Other")
                .from(parcels)
                .filter(f -> f.grams.notEqualTo(900).and(f.code.startsWith("P")));
        return Template.of(heavy, other);
    }
}
