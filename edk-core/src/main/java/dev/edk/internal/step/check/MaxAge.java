package dev.edk.internal.step.check;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Level;
import dev.edk.diagnostic.Message;
import dev.edk.internal.graph.step.Step;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Period;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * How old the newest of a stream's times may be, as a {@link Duration} or for dates a {@link Period} in a zone. The run
 * only notes that time. Each deploy compares the note with its own clock, and so needs no run to find a stream too old.
 */
public record MaxAge(String subject, String age, String zone) {
    /** The detail of a note that holds the value which its check has found. */
    public static final String NEWEST = Step.NOTED + "newest";

    private static final String SUBJECT = Step.NOTED + "column";
    private static final String AGE = Step.NOTED + "age";
    private static final String ZONE = Step.NOTED + "zone";
    private static final String LEVEL = Step.NOTED + "level";

    private boolean ofDates() {
        return !age.startsWith("PT");
    }

    MaxAge inZone(ZoneId other) {
        return ofDates() ? new MaxAge(subject, age, other.getId()) : this;
    }

    /** As in "1 hour 30 minutes". */
    public String words() {
        List<String> units = ofDates() ? List.of("Yyear", "Mmonth", "Dday") : List.of("Hhour", "Mminute", "Ssecond");
        return Pattern.compile("([0-9.]+)([A-Z])")
                .matcher(age)
                .results()
                .flatMap(part -> units.stream()
                        .filter(unit -> unit.startsWith(part.group(2)))
                        .map(unit -> part.group(1) + " " + unit.substring(1)
                                + (part.group(1).equals("1") ? "" : "s")))
                .collect(Collectors.joining(" "));
    }

    Diagnostic note(Level level) {
        return Code.LOGGED
                .because("The newest " + subject + " is $0, which counts as fresh for " + words() + ".")
                .withDetail(NEWEST, "")
                .withDetail(SUBJECT, subject)
                .withDetail(AGE, age)
                .withDetail(ZONE, zone)
                .withDetail(LEVEL, level.name());
    }

    /** The error or the warning that a stream's note amounts to at a time, if it is such a note and is too old. */
    public static Optional<Message> exceeded(Diagnostic note, Instant now) {
        Map<String, String> details = note.details();
        String newest = details.get(NEWEST);
        if (newest == null) {
            return Optional.empty();
        }
        MaxAge most = new MaxAge(
                requireNonNull(details.get(SUBJECT)),
                requireNonNull(details.get(AGE)),
                requireNonNull(details.get(ZONE)));
        LocalDate today = LocalDate.ofInstant(now, ZoneId.of(most.zone));
        boolean none = newest.equals("null");
        if (!none
                && !(most.ofDates()
                        ? LocalDate.parse(newest).plus(Period.parse(most.age)).isBefore(today)
                        : Instant.parse(newest).plus(Duration.parse(most.age)).isBefore(now))) {
            return Optional.empty();
        }
        Diagnostic problem = Code.NOT_FRESH
                .because(
                        none
                                ? "No row has a value for " + most.subject + ", and one should be at most "
                                        + most.words() + " old."
                                : "The newest " + most.subject + " is " + newest + ", which is more than "
                                        + most.words() + " before "
                                        + (most.ofDates() ? today : now.truncatedTo(ChronoUnit.SECONDS)) + ".")
                .withDetail("newest", newest)
                .at(note.location());
        return Optional.of(new Message(Level.valueOf(requireNonNull(details.get(LEVEL))), problem));
    }
}
