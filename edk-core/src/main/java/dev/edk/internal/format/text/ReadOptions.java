package dev.edk.internal.format.text;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.edk.diagnostic.Code;
import dev.edk.graph.FileFormat;
import dev.edk.internal.value.ColumnHistory;
import dev.edk.internal.value.TimePattern;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.immutables.value.Value;

/** How a source's files are read. What is not set is found from each file, where only one reading is possible. */
@Value.Immutable
@Value.Style(
        jdkOnly = true,
        allowedClasspathAnnotations = {SuppressWarnings.class},
        jdk9Collections = true)
@JsonDeserialize(as = ImmutableReadOptions.class)
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public interface ReadOptions {
    /** What becomes of rows that look like totals. */
    enum TotalRows {
        SKIP,
        KEEP
    }

    static ImmutableReadOptions defaults() {
        return ImmutableReadOptions.builder().build();
    }

    Optional<FileFormat> format();

    /** The names in the file of columns that are declared under another, by the column's path. */
    Map<String, String> headers();

    /** By the column's name. */
    Map<String, Form> forms();

    /** By the column's name. A source has them in its own definition, and adds them to read a file. */
    Map<String, ColumnHistory> histories();

    Optional<Character> separator();

    Optional<String> encoding();

    /** A {@code DateTimeFormatter} pattern for dates and times. */
    Optional<String> dateFormat();

    /** The first of the hundred years that years of two digits lie in. */
    Optional<Integer> centuryFrom();

    /** Whether a number in a column of dates counts days, as in a spreadsheet. */
    @Value.Default
    @JsonInclude(JsonInclude.Include.NON_DEFAULT)
    default boolean serialDates() {
        return false;
    }

    Optional<String> zone();

    /** The zone that the template names, where the source names none. */
    Optional<String> templateZone();

    /** The decimal mark, '.' or ','. */
    Optional<Character> decimalMark();

    /** Units that may stand beside a number, and are dropped. */
    List<String> units();

    @Value.Default
    @JsonInclude(JsonInclude.Include.NON_DEFAULT)
    default boolean percentAsFraction() {
        return false;
    }

    List<String> nullMarkers();

    @Value.Default
    default boolean header() {
        return true;
    }

    Optional<Integer> skipAbove();

    Optional<Integer> skipBelow();

    /** Empty if a row of totals is an error. */
    Optional<TotalRows> totals();

    Optional<String> sheet();

    /** The JSON pointer of the array that holds the rows. */
    Optional<String> rowsAt();

    /** The greatest share of a file's rows that may be rejected. */
    Optional<Double> rejectedShare();

    default ZoneId zoneId() {
        return zone().or(this::templateZone).map(ZoneId::of).orElse(ZoneOffset.UTC);
    }

    @Value.Check
    default void check() {
        try {
            zone().or(this::templateZone).ifPresent(ZoneId::of);
            encoding().ifPresent(Charset::forName);
            dateFormat().ifPresent(TimePattern::of);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw Code.INVALID_ARGUMENT.error("This zone, encoding or date format is unknown: " + e.getMessage());
        }
        require(
                separator().filter(c -> c == '"' || c == '\n' || c == '\r').isEmpty(),
                "A separator cannot be a quote or a line end.");
        require(
                rowsAt().filter(pointer -> !pointer.matches("(?s)(/.*)?")).isEmpty(),
                "A JSON pointer starts with a slash, as in \"/data\".");
        centuryFrom().ifPresent(year -> TimePattern.withCentury("", year));
        require(
                units().stream().allMatch(unit -> unit.matches("[^-+(),.0-9\\s](.*\\S)?")),
                "A unit is text such as \"kg\" or \"%\". It cannot be empty, or start with a digit, a sign or a space.");
        require(
                !percentAsFraction() || !units().contains("%"),
                "12% is 12 with units(\"%\") and 0.12 with percentAsFraction(). Choose one.");
        require(decimalMark().filter(c -> c != '.' && c != ',').isEmpty(), "The decimal mark is '.' or ','.");
        require(
                skipAbove().orElse(0) >= 0 && skipBelow().orElse(0) >= 0,
                "The number of rows to skip cannot be negative.");
        require(
                rejectedShare().filter(share -> !(share >= 0 && share <= 1)).isEmpty(),
                "The share of rejected rows is a fraction from 0 to 1, such as 0.01.");
    }

    private static void require(boolean condition, String problem) {
        if (!condition) {
            throw Code.INVALID_ARGUMENT.error(problem);
        }
    }
}
