package dev.edk.internal.format;

import static dev.edk.internal.format.QuickReaders.pick;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.engine.Settings;
import dev.edk.graph.FileFormat;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.duckdb.EmbeddedEngine;
import dev.edk.internal.format.intake.Reading;
import dev.edk.internal.format.json.JsonReading;
import dev.edk.internal.format.json.QuickJson;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever JSON the engine converts, the reader in Java reads to the same rows. */
class JsonReadersTest {
    private static final int FILES = Integer.getInteger("edk.files", 300);

    private static final Map<Type, List<String>> VALUES = Map.of(
            Type.STRING,
            List.of(
                    "\"Köln\"",
                    "\"\"",
                    "\" \"",
                    "\"a,\\\"b\\\"\"",
                    "\"two\\nlines\\r\\n\\r\"",
                    "\"\\u0000\"",
                    "12.50",
                    "true",
                    "\"\\ud83d\\ude00\""),
            Type.INTEGER,
            List.of("0", "-12", "9223372036854775807", "\"7\"", "3.0", "\"+5\""),
            Type.FLOAT,
            List.of("1.5", "-0.0", "1e3", "2.5E-300", "0.1", "NaN", "\"inf\"", "12345678901234567890.5"),
            Type.decimal(20, 2),
            List.of("1.50", "\"-0.05\"", "123456789012345678.91", "1e2", "1.500"),
            Type.BOOLEAN,
            List.of("true", "false", "\"TRUE\""),
            Type.DATE,
            List.of("\"2024-02-29\"", "\"0001-01-01\""),
            Type.DATE_TIME,
            List.of(
                    "\"2024-02-29T10:00:00Z\"",
                    "\"2024-03-31 02:30:00\"",
                    "\"2024-01-01\"",
                    "\"9999-01-01T00:00+05:45\""));

    private static final List<String> ODD = List.of(
            "null",
            "null",
            "\"\"",
            "1.005",
            "[1]",
            "{}",
            "\"31/01/2024\"",
            "\"1,5\"",
            "\"\\ud83d\"",
            "1e999",
            "\"yes\"",
            "01",
            "1 2");

    @Test
    void theReadersAgreeOnWholeFiles(@TempDir Path folder) throws IOException {
        Random random = new Random(Long.getLong("edk.seed", 5));
        List<Type> types = VALUES.keySet().stream()
                .sorted(Comparator.comparing(Type::kind))
                .toList();
        int compared = 0;
        try (DuckDb engine = EmbeddedEngine.cold(Settings.defaults()).connect()) {
            for (int round = 0; round < FILES; round++) {
                Type row = Type.struct(IntStream.range(0, 1 + random.nextInt(3))
                        .mapToObj(i -> new Field("c" + i, pick(random, types).orNullIf(random.nextBoolean())))
                        .toList());
                FileFormat format = random.nextInt(4) == 0 ? FileFormat.JSON : FileFormat.JSONL;
                String text = file(random, row, format);
                Path place = Files.createDirectory(folder.resolve("round" + round));
                Reading reading = new Reading(
                        engine,
                        Files.writeString(place.resolve("in"), text),
                        "in",
                        Optional.empty(),
                        row,
                        ReadOptions.defaults().withZone(random.nextBoolean() ? "Europe/Berlin" : "UTC"),
                        place);
                Object expected = QuickReaders.outcome(
                        reading, () -> new JsonReading(reading.text(), format, Optional.empty()).load(reading));
                compared += QuickReaders.agrees(
                                reading, () -> new QuickJson(reading, format).load(), expected, row + "\n" + text)
                        ? 1
                        : 0;
            }
        }
        assertThat(compared).as("files that the engine converted").isGreaterThan(FILES / 4);
    }

    private static String file(Random random, Type row, FileFormat format) {
        StringBuilder text = new StringBuilder();
        for (int count = 1 + random.nextInt(5); count > 0; count--) {
            List<String> members = new ArrayList<>();
            for (Field field : row.fields()) {
                members.add("\""
                        + (random.nextInt(40) == 0 ? pick(random, List.of("C0", "c0", "other")) : field.name())
                        + "\": "
                        + pick(
                                random,
                                random.nextInt(20) == 0
                                        ? ODD
                                        : VALUES.get(field.type().required())));
            }
            members.add("\"unread\": {\"a\": [1, null]}");
            Collections.shuffle(members, random);
            text.append("{")
                    .append(String.join(random.nextInt(40) == 0 ? ",\n" : ", ", members))
                    .append("}");
            text.append(
                    random.nextInt(25) == 0
                            ? pick(random, List.of(" ", "\n\n", "\r\n", "\n1\n", "\n[]\n"))
                            : format == FileFormat.JSON && count > 1 ? ",\n" : "\n");
        }
        return format == FileFormat.JSON ? "[" + text + "]" : text.toString();
    }
}
