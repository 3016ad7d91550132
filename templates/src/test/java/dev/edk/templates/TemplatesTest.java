package dev.edk.templates;

import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import dev.edk.codegen.TemplateLoader;
import dev.edk.deploy.Edk;
import dev.edk.deploy.Options;
import dev.edk.deploy.Snapshot;
import dev.edk.format.Printer;
import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Deploys each template from its folder, and checks it by plain Java or by hand. */
class TemplatesTest {
    @TempDir
    Path folder;

    private Edk edk;

    private void deploy(String name) throws IOException {
        FileUtils.copyDirectory(
                new File(name),
                folder.resolve(name).toFile(),
                file -> !file.getName().equals("out"));
        TemplateLoader.Built built =
                new TemplateLoader(folder.resolve("cache")).load(folder.resolve(name), Optional.empty(), Map.of());
        edk = Edk.open(folder.resolve("workspace"));
        edk.deploy(
                built.template(),
                built.base(),
                Options.defaults()
                        .withCreate(true)
                        .withFailOnWarning(true)
                        .withNow(Instant.parse("2024-02-01T06:00:00Z")));
    }

    private List<String> rows(String stream) throws IOException {
        StringWriter text = new StringWriter();
        try (Snapshot snapshot = edk.snapshot()) {
            snapshot.print(stream, Printer.CSV, OptionalLong.empty(), text);
        }
        return text.toString().lines().skip(1).toList();
    }

    private static List<NamedCsvRecord> csv(String file) throws IOException {
        try (var reader = CsvReader.builder().ofNamedCsvRecord(Path.of(file))) {
            return reader.stream().toList();
        }
    }

    private static Map<String, List<NamedCsvRecord>> groups(
            List<NamedCsvRecord> rows, Function<NamedCsvRecord, String> key) {
        return rows.stream().collect(Collectors.groupingBy(key, TreeMap::new, Collectors.toList()));
    }

    private static String line(Object... cells) {
        return Stream.of(cells).map(Object::toString).collect(Collectors.joining(","));
    }

    @Test
    void weather() throws IOException {
        deploy("weather");
        List<NamedCsvRecord> days = csv("weather/seattle-weather.csv");
        BiFunction<List<NamedCsvRecord>, String, List<BigDecimal>> sorted = (rows, column) -> rows.stream()
                .map(day -> new BigDecimal(day.getField(column)))
                .sorted()
                .toList();
        assertThat(rows("Pipeline.By Year"))
                .hasSize(4)
                .isEqualTo(groups(days, day -> day.getField("date").substring(0, 4)).entrySet().stream()
                        .map(year -> line(
                                year.getKey(),
                                sorted.apply(year.getValue(), "precipitation").stream()
                                        .reduce(BigDecimal.ZERO, BigDecimal::add),
                                sorted.apply(year.getValue(), "precipitation").stream()
                                        .filter(rain -> rain.signum() > 0)
                                        .count(),
                                Collections.max(
                                                groups(year.getValue(), day -> day.getField("weather"))
                                                        .entrySet(),
                                                Comparator.comparingInt(
                                                        kind -> kind.getValue().size()))
                                        .getKey(),
                                Collections.max(
                                                year.getValue(),
                                                Comparator.comparing(day -> new BigDecimal(day.getField("temp_max"))))
                                        .getField("date")))
                        .toList());
        assertThat(rows("Pipeline.By Kind"))
                .isEqualTo(groups(days, day -> day.getField("weather")).entrySet().stream()
                        .map(kind -> line(
                                kind.getKey(),
                                kind.getValue().size(),
                                sorted.apply(kind.getValue(), "temp_max")
                                        .get(kind.getValue().size() / 2),
                                sorted.apply(kind.getValue(), "temp_min").get(0)))
                        .toList());
    }

    @Test
    void flights() throws IOException {
        deploy("flights");
        Map<String, String> states = csv("flights/airports.csv").stream()
                .collect(Collectors.toMap(airport -> airport.getField("iata"), airport -> airport.getField("state")));
        List<NamedCsvRecord> routes = csv("flights/flights-airport.csv");
        Function<Stream<NamedCsvRecord>, Long> flights = some ->
                some.mapToLong(route -> Long.parseLong(route.getField("count"))).sum();
        assertThat(rows("Pipeline.Busiest States"))
                .isEqualTo(groups(routes, route -> states.get(route.getField("origin"))).entrySet().stream()
                        .sorted(Comparator.comparing(state -> -flights.apply(state.getValue().stream())))
                        .limit(5)
                        .map(state -> line(
                                state.getKey(),
                                flights.apply(state.getValue().stream()),
                                flights.apply(state.getValue().stream()
                                        .filter(route -> states.get(route.getField("destination"))
                                                .equals(state.getKey()))),
                                groups(state.getValue(), route -> route.getField("origin"))
                                        .size()))
                        .sorted()
                        .toList());
        assertThat(rows("Pipeline.Unserved"))
                .containsExactly(line(states.size()
                        - groups(routes, route -> route.getField("origin")).size()));
    }

    @Test
    void shop() throws IOException {
        deploy("shop");
        // In the north, 2 * 4.50 + 3.20 before the customer's tier changed, and 11.00 + 4 * 4.50 + 2 * 3.20 after.
        assertThat(rows("Pipeline.Revenue"))
                .containsExactly(
                        "North,basic,0,12.20,1",
                        "North,gold,0,35.40,2",
                        "North,,1,47.60,3",
                        "South,basic,0,24.00,2",
                        "South,gold,0,38.00,2",
                        "South,,1,62.00,4",
                        ",basic,0,4.50,1",
                        ",,1,4.50,1",
                        ",,2,114.10,8");
        assertThat(rows("Pipeline.Categories")).containsExactly("Pantry,58.60", "Drinks,55.50");
        // (12.20 + 12.50 + 29.00) / 7, and a day later (12.50 + 29.00 + 6.40) / 7.
        assertThat(rows("Pipeline.Daily")).hasSize(3 + 29 + 2).contains("2024-02-04,0.00,7.67", "2024-02-05,6.40,6.84");
        assertThat(rows("Pipeline.Retention"))
                .containsExactly(
                        "2024-01-01,0,3,1.0",
                        "2024-01-01,1,1," + 1 / 3.0,
                        "2024-01-01,2,1," + 1 / 3.0,
                        "2024-02-01,0,1,1.0",
                        "2024-02-01,1,1,1.0");
    }

    @Test
    void finance() throws IOException {
        deploy("finance");
        // January in Europe is 900 * 1.10 + 80 * 1.27 + 400 * 1.08, and February is 33.33 * 1.265 = 42.16245.
        assertThat(Files.readAllLines(folder.resolve("finance/out/monthly.csv")))
                .containsExactly(
                        "month,region,count,corrected,Revenue USD",
                        "2024-01,Europe,3,1,1523.60",
                        "2024-02,America,1,0,1200.00",
                        "2024-01,America,2,0,350.49",
                        "2024-02,Europe,1,0,42.16");
        assertThat(rows("Pipeline.Top Customers"))
                .containsExactly(
                        "Diner,America,99.99", "Garage,America,1450.50", "Bakery,Europe,990.00", "Hotel,Europe,432.00");
    }

    @Test
    void nightly() throws IOException {
        deploy("nightly");
        // 12.00 + 7.50 + 20.00 + 5.00, of which the first two are under the column's old name.
        assertThat(rows("Pipeline.Monthly")).containsExactly("2024-01-01,44.50");
        assertThat(rows("Pipeline.LastWeek")).hasSize(4);
    }

    @Test
    void clickstream() throws IOException {
        deploy("clickstream");
        assertThat(rows("Rejected.Hourly")).containsExactly("u3,2024-05-14T09:55:00.000Z,home");
        assertThat(rows("Pipeline.Hourly"))
                .map(row -> row.substring(11, 13) + row.substring(49))
                .containsExactly("09,5,2", "10,3,2", "11,1,1");
        // Each user has two visits. Three of them view a product, two go on to the cart, and one pays.
        assertThat(rows("Pipeline.Funnel")).containsExactly("6,3,2,1");
    }
}
