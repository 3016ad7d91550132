package dev.edk.tests.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.internal.value.TimePattern;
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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

    @Schema
    record ZonedText(String text) {}

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        yyyy-MM-dd HH:mm z | 2024-07-01 12:00 BST | Europe/London | 2024-07-01T11:00:00Z
        yyyy-MM-dd HH:mm z | 2024-07-01 12:00 EST | UTC | 2024-07-01T17:00:00Z
        yyyy-MM-dd HH:mm z | 2024-07-01 12:00 EST | America/New_York | 2024-07-01T17:00:00Z
        yyyy-MM-dd HH:mm z | 2024-01-01 12:00 edt | UTC | 2024-01-01T16:00:00Z
        yyyy-MM-dd HH:mm z | 2024-10-27 02:30 CEST | Europe/Berlin | 2024-10-27T00:30:00Z
        yyyy-MM-dd HH:mm z | 2024-10-27 02:30 CET | UTC | 2024-10-27T01:30:00Z
        yyyy-MM-dd HH:mm z | 2024-07-01 12:00 GMT | Europe/London | 2024-07-01T12:00:00Z
        yyyy-MM-dd HH:mm z | 2024-07-01 12:00 UTC | Asia/Tokyo | 2024-07-01T12:00:00Z
        yyyy-MM-dd HH:mm z | 2024-07-01 12:00 CST | Asia/Shanghai | 2024-07-01T04:00:00Z
        yyyy-MM-dd HH:mm z | 2024-07-01 12:00 CST | America/Chicago | 2024-07-01T18:00:00Z
        yyyy-MM-dd HH:mm z | 2024-07-01 12:00 IST | Asia/Kolkata | 2024-07-01T06:30:00Z
        yyyy-MM-dd HH:mm z | 2024-07-01 12:00 IST | Europe/Dublin | 2024-07-01T11:00:00Z
        yyyy-MM-dd HH:mm z | 2012-07-01 12:00 MSK | Europe/Moscow | 2012-07-01T08:00:00Z
        yyyy-MM-dd HH:mm z | 2024-07-01 12:00 CST | UTC |
        yyyy-MM-dd HH:mm z | 2024-07-01 12:00 IST | Europe/London |
        yyyy-MM-dd HH:mm z | 2024-07-01 12:00 GMT+02:00 | UTC | 2024-07-01T10:00:00Z
        yyyy-MM-dd HH:mm z | 2024-07-01 12:00 America/New_York | UTC | 2024-07-01T16:00:00Z
        yyyy-MM-dd HH:mm zzzz | 2024-07-01 12:00 Eastern Standard Time | UTC | 2024-07-01T17:00:00Z
        EEE MMM dd HH:mm:ss zzz yyyy | Mon Jul 01 12:00:00 PDT 2024 | UTC | 2024-07-01T19:00:00Z
        yyyy-MM-dd HH:mm xx (z) | 2024-07-01 12:00 +0800 (CST) | UTC | 2024-07-01T04:00:00Z
        yyyy-MM-dd HH:mmXXX VV | 2024-10-27 02:30+01:00 Europe/Berlin | UTC | 2024-10-27T01:30:00Z
        yyyy-MM-dd'T'HH:mm'Z' | 2024-07-01T12:00Z | Europe/Berlin | 2024-07-01T12:00:00Z
        yyyy-MM-dd HH:mm['Z'] | 2024-07-01 12:00 | Europe/Berlin | 2024-07-01T10:00:00Z
        yyyy-MM-dd HH:mm 'GMT' | 2024-07-01 12:00 GMT | Europe/Berlin | 2024-07-01T12:00:00Z
        yyyy-MM-dd HH:mm 'GMT+5:30' | 2024-07-01 12:00 GMT+5:30 | UTC | 2024-07-01T06:30:00Z
        yyyy-MM-dd HH:mm+02:00 | 2024-07-01 12:00+02:00 | UTC | 2024-07-01T10:00:00Z
        yyyy-MM-dd HH:mm 'EST' | 2024-07-01 12:00 EST | UTC | 2024-07-01T17:00:00Z
        yyyy-MM-dd HH:mm z | 2012-07-01 12:00 MSK | UTC | 2012-07-01T08:00:00Z
        yyyy-MM-dd HH:mm z | 2024-07-01 12:00 MST | UTC | 2024-07-01T19:00:00Z
        yyyy-MM-dd HH:mm z | 1999-07-01 12:00 EST | UTC | 1999-07-01T17:00:00Z
        yyyyMMdd-HHmm'-0001' | 20240701-1200-0001 | UTC | 2024-07-01T12:00:00Z
        yyyy-MM-dd HH:mm'_utc' | 2024-07-01 12:00_utc | Europe/Paris | 2024-07-01T12:00:00Z
        'UTC' yyyy-MM-dd HH:mm | UTC 2024-07-01 12:00 | Europe/Paris | 2024-07-01T12:00:00Z
        yyyy-MM-dd HH:mm'Z'[ z] | 2024-07-01 12:00Z | Europe/Paris | 2024-07-01T12:00:00Z
        yyyy-MM-dd HH:mm'-05' | 2024-07-01 12:00-05 | Europe/Paris | 2024-07-01T17:00:00Z
        yyyy-MM-dd HH:mm 'GMT'xxx | 2024-07-01 12:00 GMT+03:00 | UTC | 2024-07-01T09:00:00Z
        yyyy-MM-dd-HH-00 | 2024-07-01-12-00 | Europe/Berlin | 2024-07-01T10:00:00Z
        """)
    void aZonesNameIsOneOffset(String pattern, String text, ZoneId zone, Instant meant) {
        if (meant == null) {
            assertThatThrownBy(() -> TimePattern.of(pattern).parse(text, zone))
                    .hasMessageContaining("stands for each of");
        } else {
            assertThat(TimePattern.of(pattern).parse(text, zone)).isEqualTo(meant);
        }
    }

    @Test
    void whatIsPrintedWithAZonesNameReadsBack() {
        Random random = new Random(7);
        TimePattern pattern = TimePattern.of("yyyy-MM-dd HH:mm z");
        for (String region : List.of(
                "Europe/London",
                "Europe/Dublin",
                "America/Chicago",
                "Asia/Kolkata",
                "Australia/Lord_Howe",
                "America/St_Johns")) {
            ZoneId zone = ZoneId.of(region);
            for (Instant change = Instant.parse("2015-01-01T00:00:00Z");
                    change.isBefore(Instant.parse("2025-01-01T00:00:00Z")); ) {
                Instant time = change.plus(random.nextInt(240) - 120, ChronoUnit.MINUTES);
                assertThat(pattern.parse(pattern.format(time, zone), zone))
                        .as(region)
                        .isEqualTo(time);
                var next = zone.getRules().nextTransition(change);
                change = next == null ? change.plus(400, ChronoUnit.DAYS) : next.getInstant();
            }
        }
    }

    @Test
    void aPatternsOwnTextHoldsOnEitherEngine() {
        ZoneId berlin = ZoneId.of("Europe/Berlin");
        String zulu = "yyyy-MM-dd'T'HH:mm'Z'";
        box.deploy(Sandbox.from(
                        "P", Sandbox.source("S", ZonedTextFields.TYPE, List.of(new ZonedText("2024-07-01T23:30Z"))))
                .select(f -> Row.of(
                        f.text.parseDateTime(zulu, berlin),
                        f.text.parseDateTime(zulu, berlin).format(zulu, berlin),
                        f.text.replace("Z", "-0500").parseDate("yyyy-MM-dd'T'HH:mmxx"),
                        f.text.parseDate(zulu).format("yyyy-MM-dd HH:mm-05:00"))));
        assertThat(box.rows("P"))
                .containsExactly("2024-07-01T23:30:00.000Z,2024-07-01T23:30Z,2024-07-01,2024-07-01 00:00-05:00");
    }

    @Test
    void aFileNamesTheMeaningsOfAnAbbreviation() {
        box.write("a.csv", "time\n2024-07-01 12:00 CST\n");
        var source = new SourceBuilder("S").file(PrintedFields.TYPE, "a.csv").dateFormat("yyyy-MM-dd HH:mm z");
        assertThat(box.failure(source).toString()).contains("CST", "-06:00", "+08:00", ".zone(");
        box.deploy(source.zone(ZoneId.of("Asia/Shanghai")));
        assertThat(box.rows("Source.S")).containsExactly("2024-07-01T04:00:00.000Z");
    }
}
