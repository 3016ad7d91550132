package sources;

import dev.edk.dsl.*;

public final class Sources implements TemplateDefinition {
    @Schema
    record City(String name, long population) {}

    @Override
    public Template define(Variables vars) {
        var cities = new SourceBuilder("Cities").file(CityFields.TYPE, "cities.csv");
        var greeting = new SourceBuilder("Greeting").value("hello");
        return Template.of(cities, greeting);
    }
}
