package dev.edk.tests.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.tests.Sandbox;
import dev.edk.tests.Sandboxed;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Patterns that an engine prints by itself, and others, beside {@link DateTimeFormatter}. */
@Tag("engine")
class TimeFormatTest extends Sandboxed {
    @Schema
    record Printed(Instant time) {}

    private static final List<String> PARTS = List.of(
            "yyyy",
            "uuuu",
            "yy",
            "MMMM",
            "MMM",
            "MM",
            "M",
            "dd",
            "d",
            "DDD",
            "EEEE",
            "EEE",
            "E",
            "HH",
            "H",
            "hh",
            "h",
            "a",
            "mm",
            "ss",
            "SSS",
            "SSSSSS",
            "Q",
            "'o''clock'",
            "XXX");
    private static final List<String> GAPS = List.of("-", " ", "%", "'T%d'", "é", ":", "/");

    @Test
    void printsAsJavaDoes() {
        Random random = new Random(6);
        List<Instant> times = new ArrayList<>(List.of(
                Instant.parse("0001-01-02T00:00:00Z"),
                Instant.parse("0999-09-09T12:00:00.000999Z"),
                Instant.parse("1969-12-31T23:59:59.999999Z"),
                Instant.parse("9999-12-30T00:30:00Z")));
        random.longs(200, 0, 2_000_000_000_000_000L)
                .forEach(micros -> times.add(Instant.EPOCH.plus(micros, ChronoUnit.MICROS)));
        Map<String, DateTimeFormatter> formats = new LinkedHashMap<>();
        Map<String, String> patterns = new HashMap<>();
        for (String part : PARTS) {
            String name = "p" + formats.size();
            patterns.put(
                    name,
                    part + Sandbox.pick(random, GAPS) + Sandbox.pick(random, PARTS.subList(0, PARTS.indexOf("Q"))));
            formats.put(
                    name,
                    DateTimeFormatter.ofPattern(patterns.get(name), Locale.ENGLISH)
                            .withZone(ZoneId.of(Sandbox.pick(random, List.of("UTC", "-03:30", "Europe/Berlin")))));
        }
        box.deploy(Sandbox.from(
                        "Texts",
                        Sandbox.source(
                                "Times",
                                PrintedFields.TYPE,
                                times.stream().map(Printed::new).toList()))
                .select(f -> Row.of(formats.keySet().stream()
                        .collect(Collectors.toMap(
                                name -> name,
                                name -> f.time.format(
                                        patterns.get(name), formats.get(name).getZone()))))));
        List<Map<String, Object>> rows = box.records("Texts");
        formats.forEach((name, format) -> assertThat(rows.stream().map(row -> row.get(name)))
                .as(patterns.get(name))
                .containsExactlyElementsOf(times.stream().map(format::format).toList()));
    }
}
