package dev.edk.internal.custom;

import dev.edk.type.Field;
import dev.edk.type.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Made-up values of any type: positive, never null, and drawn from about so many different ones. */
final class Samples {
    private Samples() {}

    static Object of(Type type, Random random, int variety) {
        long n = 1L + random.nextInt(variety);
        return switch (type.kind()) {
            case BOOLEAN -> n % 2 == 0;
            case INTEGER -> n;
            case FLOAT -> n * 1.25;
            case DECIMAL -> BigDecimal.valueOf(n % (long) Math.pow(10, Math.min(9, type.precision())), type.scale());
            case STRING -> "sample " + n;
            case DATE -> LocalDate.of(2024, 1, 1).plusDays(17 * n);
            case DATE_TIME -> Instant.parse("2024-01-01T00:00:00Z").plusSeconds(25_037 * n);
            case ARRAY, SET ->
                Stream.generate(() -> of(type.element(), random, variety))
                        .limit(1 + n % 3)
                        .toList();
            case DICT -> List.of(of(type.element(), random, variety));
            case STRUCT ->
                type.fields().stream()
                        .map(field -> of(field.type(), random, variety))
                        .toList();
            case VARIANT -> {
                Field chosen = type.fields().get((int) (n % type.fields().size()));
                yield List.of(chosen.name(), of(chosen.type(), random, variety));
            }
        };
    }
}
