package dev.edk.delta;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.edk.internal.table.TableSnapshot.Comparison;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.TimestampNTZType;
import java.time.Duration;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The bounds that a file's entry in the log gives its columns, made as wide as any writer's rounding calls for. What does not parse bounds nothing. */
record DeltaStatistics(JsonNode json) {
    /** Writers cut a time to the millisecond or the second, and an offset to the minute. */
    private static final Duration TIME_MARGIN = Duration.ofMinutes(1);

    static DeltaStatistics of(String logged) {
        try {
            return new DeltaStatistics(DeltaCommit.JSON.readTree(logged));
        } catch (JsonProcessingException e) {
            return new DeltaStatistics(MissingNode.getInstance());
        }
    }

    boolean allow(String column, DataType type, Comparison comparison) {
        return comparison.allows(
                bound(json.path("minValues").path(column), type, comparison, false),
                bound(json.path("maxValues").path(column), type, comparison, true));
    }

    /** Writers have rounded the bounds of decimals either way, and a collation orders text in its own. */
    private static Optional<Object> bound(JsonNode logged, DataType type, Comparison comparison, boolean upper) {
        try {
            return Optional.ofNullable(
                    switch (comparison.type().kind()) {
                        case INTEGER ->
                            logged.isIntegralNumber() && logged.canConvertToLong() ? logged.longValue() : null;
                        case DATE -> LocalDate.parse(logged.asText());
                        case DATE_TIME ->
                            OffsetDateTime.parse(logged.asText() + (type instanceof TimestampNTZType ? "Z" : ""))
                                    .plus(upper ? TIME_MARGIN : TIME_MARGIN.negated())
                                    .toInstant();
                        case STRING ->
                            logged.isTextual() && type.equals(StringType.STRING) ? text(logged.asText(), upper) : null;
                        default -> null;
                    });
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    /** A bound may be only the start of a text, with or without a high character after it. So it counts as far as it is plain ASCII. */
    private static @Nullable String text(String logged, boolean upper) {
        String start = logged.replaceFirst("(?s)[^ -~].*", "");
        if (!upper) {
            return start;
        }
        int last = start.length() - 1;
        return last < 0 ? null : start.substring(0, last) + (char) (start.charAt(last) + 1);
    }
}
