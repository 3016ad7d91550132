package dev.edk.internal.format.spelling;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the JDK prints for a country reads back as the same value. */
class SpellingsTest {
    private final Random random = new Random(22);

    @ParameterizedTest
    @ValueSource(strings = {"en-US", "de-DE", "de-CH", "fr-FR", "sv-SE", "pt-BR"})
    void amounts(String country) {
        DecimalFormatSymbols symbols = DecimalFormatSymbols.getInstance(Locale.forLanguageTag(country));
        for (String pattern : List.of("#,##0.00", "0.00", "€#,##0.00;(€#,##0.00)", "#,##0.00 'EUR';#,##0.00- 'EUR'")) {
            for (int i = 0; i < 200; i++) {
                BigDecimal number = BigDecimal.valueOf(random.nextLong() >> random.nextInt(60), 2);
                String text = new DecimalFormat(pattern, symbols).format(number);
                assertThat(new BigDecimal(NumberSpelling.standard(
                                Amount.of(text, List.of()).number(), symbols.getDecimalSeparator())))
                        .as(text)
                        .isEqualTo(number);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"1,23", "12,3456", "1,,234", ",123", "1,234 567", "0,123"})
    void misplacedGroupsAreNoNumber(String text) {
        assertThat(NumberSpelling.standard(text, '.')).isNull();
    }

    @Test
    void dates() {
        readsBack(DateSpelling::dayFirst, "dd.MM.yyyy", "d/M/yyyy");
        readsBack(DateSpelling::monthFirst, "MM/dd/yyyy", "M-d-yyyy");
        readsBack(DateSpelling::unambiguous, "yyyy/M/d", "yyyyMMdd", "d MMM yyyy", "EEEE, MMMM d, yyyy");
        assertThat(DateSpelling.dayFirst("29.02.2023")).isNull();
        assertThat(DateSpelling.unambiguous("01/02/2024")).isNull();
    }

    private void readsBack(Function<String, LocalDate> reader, String... patterns) {
        for (String pattern : patterns) {
            for (int i = 0; i < 200; i++) {
                LocalDate date = LocalDate.of(1900, 1, 1).plusDays(random.nextInt(70_000));
                assertThat(reader.apply(date.format(DateTimeFormatter.ofPattern(pattern, Locale.US))))
                        .isEqualTo(date);
            }
        }
    }
}
