package dev.edk.tests.engine;

import static dev.edk.dsl.Expressions.Const;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.dsl.CollectionStream;
import dev.edk.dsl.Column;
import dev.edk.dsl.Decimal;
import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.StringExpr;
import dev.edk.dsl.Template;
import dev.edk.tests.Care;
import dev.edk.tests.Sandboxed;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** JSON and regular expressions that a column holds. */
@Tag("engine")
class TextColumnTest extends Sandboxed {
    @Schema
    record Body(@Nullable String text) {}

    @Schema
    sealed interface Payment {}

    @Schema
    record Card(String last4) implements Payment {}

    @Schema
    record Hook(
            long eventId,
            @Column("€") @Decimal(precision = 20, scale = 2) BigDecimal amount,
            @Nullable Instant at,
            Set<String> tags,
            Map<String, Double> scores,
            @Nullable Payment payment) {}

    private static CollectionStream<BodyFields> bodies(String... texts) {
        return source("Bodies", BodyFields.TYPE, Stream.of(texts).map(Body::new).toList());
    }

    @Test
    void aSubstringAtConstantsCountsCodePointsAndStopsAtTheEnd() {
        box.deploy(from("Cut", bodies("a😀cd", "")).select(f -> new Row() {
            StringExpr within = f.text.substring(1, 3),
                    across = f.text.substring(3, 99),
                    beyond = f.text.substring(9, 12),
                    none = f.text.substring(2, 2);
        }));
        assertThat(box.records("Cut").stream().map(row -> List.copyOf(row.values())))
                .containsExactly(List.of("😀c", "d", "", ""), List.of("", "", "", ""));
    }

    @Test
    void jsonIsReadAsAFileIs() {
        List<String> lines = List.of(
                "{\"event_id\": 9007199254740993, \"€\": 123456789012345678.91, \"at\": \"2024-07-01 12:00\", \"tags\": [\"b\", 7, \"b\"], \"scores\": {\"z\": 1e-3, \"é\": NaN}, \"payment\": {\"value\": {\"last4\": \"0042\"}, \"type\": \"Card\"}, \"more\": [{}]}",
                "{\"EventId\": \"2\", \"€\": \"0.5\", \"at\": \"\", \"tags\": [], \"scores\": []}");
        box.write("events.jsonl", String.join("\n", lines));
        box.deploy(
                Care.FAST,
                Template.of(
                                from("Parsed", bodies(lines.toArray(String[]::new)))
                                        .select(f -> f.text.orFail().parseJson(HookFields.TYPE)),
                                new SourceBuilder("File").file(HookFields.TYPE, "events.jsonl"))
                        .inZone(ZoneId.of("Europe/Berlin")));
        assertThat(box.values("Parsed")).isEqualTo(box.values("Source.File"));
        assertThat(box.records("Parsed").get(0))
                .containsEntry("eventId", 9007199254740993L)
                .containsEntry("amount", new BigDecimal("123456789012345678.91"))
                .containsEntry("at", Instant.parse("2024-07-01T10:00:00Z"))
                .containsEntry("tags", List.of("7", "b"));
    }

    @Test
    void otherJsonNamesItsRowOrGivesNull() {
        var rows = bodies("{\"last4\": \"1\"}", null, "{\"first4\": 1}", "{", "null");
        box.deploy(
                from("Lenient", rows)
                        .select(f -> Row.of(
                                f.text.parseJsonOrNull(CardFields.TYPE).last4.orElse("-"))),
                from("Null", rows)
                        .filter(f -> f.text.isNull())
                        .select(f -> Row.of(f.text.parseJson(CardFields.TYPE).isNull())));
        assertThat(box.records("Lenient")).extracting(row -> row.get("part1")).containsExactly("1", "-", "-", "-", "-");
        assertThat(box.rows("Null")).containsExactly("true");
        assertThat(box.failure(from("Strict", bodies("{\"last4\": \"1\"}", "{\"first4\": 1}"))
                                .select(f -> Row.of(f.text.parseJson(CardFields.TYPE).last4)))
                        .message())
                .contains("\"last4\"", "is missing", "key is \"1\"");
    }

    @Test
    void eachRowHasItsOwnRegularExpression() {
        StringExpr text = Const("ab12 cd345");
        box.deploy(from("Out", bodies("([a-z]+)\\d{3}", "(\\d)", "(x)", null))
                .select(f -> Row.of(
                        text.containsMatch(f.text),
                        text.matches(f.text),
                        text.extract(f.text, 1),
                        text.extractAll(f.text, 1).size(),
                        text.replaceAll(f.text, "<$1>"))));
        assertThat(box.rows("Out"))
                .containsExactly(
                        "true,false,cd,1,ab12 <cd>",
                        "true,false,1,5,ab<1><2> cd<3><4><5>",
                        "false,false,,0,ab12 cd345",
                        ",,,,");
        assertThat(box.failure(from("Out", bodies("a", "(")).filter(f -> text.matches(f.text)))
                        .message())
                .contains("\"(\" is no regular expression", "key is \"1\"");
        assertThat(box.failure(from("Out", bodies("a")).select(f -> Row.of(text.extract(f.text, 1))))
                        .message())
                .contains("with 1 group");
    }
}
