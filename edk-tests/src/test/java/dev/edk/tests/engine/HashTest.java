package dev.edk.tests.engine;

import static dev.edk.dsl.Expressions.Const;
import static dev.edk.dsl.Expressions.Hash;
import static dev.edk.tests.Sandbox.*;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.dsl.Decimal;
import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.dsl.StringExpr;
import dev.edk.tests.Sandboxed;
import java.math.BigDecimal;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code Hash}, against the manual's recipe. Authors keep these keys, so no expected value here may ever change. */
@Tag("engine")
class HashTest extends Sandboxed {
    @Schema
    record Scalars(
            @Nullable String a,
            @Nullable String b,
            Boolean flag,
            Long n,
            Double x,
            @Nullable @Decimal(precision = 38, scale = 10) BigDecimal amount,
            @Nullable @Decimal(precision = 2, scale = 2) BigDecimal share,
            @Nullable LocalDate day,
            @Nullable Instant time) {}

    private static String recipe(String... texts) {
        String message = Arrays.stream(texts)
                .map(text -> text == null ? "-" : text.getBytes(UTF_8).length + ":" + text)
                .collect(Collectors.joining());
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(message.getBytes(UTF_8)), 0, 16);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError(e);
        }
    }

    private static <V> V read(String text, Function<String, V> parser) {
        return text == null ? null : parser.apply(text);
    }

    private static Scalars row(String[] t) {
        return new Scalars(
                t[0],
                t[1],
                read(t[2], Boolean::valueOf),
                read(t[3], Long::valueOf),
                read(t[4], Double::valueOf),
                read(t[5], BigDecimal::new),
                read(t[6], BigDecimal::new),
                read(t[7], LocalDate::parse),
                read(t[8], Instant::parse));
    }

    @Test
    void everyScalarIsHashedByTheRecipe() {
        List<String[]> texts = Stream.of(
                        "ab|c|true|7|2.5|12.5|0.5|2024-01-31|2024-01-31T09:00:00.000Z",
                        "a|bc|false|-9223372036854775808|1e+16|100|-0.05|0001-01-01|1969-12-31T23:59:59.999999Z",
                        "|null|null|0|1000000000000000.0|0|0|9999-12-31|0001-01-01T00:00:00.120Z",
                        "null||null|10|1e-05|-0.0000000001|0.99|1582-10-10|9999-12-31T23:59:59.000010Z",
                        "null|null|null|null|null|null|null|null|null",
                        "-|1:a|null|null|NaN|9999999999999999999999999999.9999999999|null|null|null",
                        "é😀\n|\0'\\|null|null|-Infinity|null|null|null|null",
                        "||null|null|0.30000000000000004|null|null|null|null",
                        " ||null|null|2e+23|null|null|null|null")
                .map(line -> Arrays.stream(line.split("\\|", -1))
                        .map(text -> text.equals("null") ? null : text)
                        .toArray(String[]::new))
                .toList();
        Function<ScalarsFields, Row> hashes = f -> new Row() {
            StringExpr all = Hash(f.a, f.b, f.flag, f.n, f.x, f.amount, f.share, f.day, f.time);
            StringExpr pair = Hash(f.a, f.b);
        };
        box.deploy(
                from(
                                "P",
                                source(
                                        "S",
                                        ScalarsFields.TYPE,
                                        texts.stream().map(HashTest::row).toList()))
                        .select(hashes),
                from("None", source("Empty", ScalarsFields.TYPE, List.of())).select(hashes));
        assertThat(box.rows("P"))
                .containsExactlyElementsOf(texts.stream()
                        .map(t -> recipe(t) + "," + recipe(t[0], t[1]))
                        .toList());
        assertThat(box.records("P")).extracting(row -> row.get("pair")).doesNotHaveDuplicates();
        assertThat(box.rows("None")).isEmpty();
    }

    @Test
    void aKeyOutlivesAChangeOfDigits() {
        box.deploy(from("P", source("S", ScalarsFields.TYPE, List.of(row(new String[9]))))
                .select(f -> new Row() {
                    StringExpr manual = Hash(Const("é"), f.a, Const(new BigDecimal("12.50")));
                    StringExpr whole = Hash(Const(70));
                    StringExpr wider = Hash(Const(new BigDecimal("70.000")));
                    StringExpr zero = Hash(Const(0.0).negate());
                }));
        // The first is from `printf '2:é-4:12.5' | sha256sum`.
        assertThat(box.rows("P"))
                .containsExactly(String.join(
                        ",", "9afa6b693f897d237a21181163ebcfa3", recipe("70"), recipe("70"), recipe("0.0")));
    }
}
