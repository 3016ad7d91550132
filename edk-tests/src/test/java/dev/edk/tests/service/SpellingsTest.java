package dev.edk.tests.service;

import static dev.edk.tests.Sandbox.problem;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Batch;
import dev.edk.deploy.Snapshot;
import dev.edk.dsl.*;
import dev.edk.tests.Sandboxed;
import java.time.LocalTime;
import java.time.YearMonth;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A value in a file equals the one that a program writes, or is refused. */
class SpellingsTest extends Sandboxed {
    private static final String SEATS = "Writeable.Seats";
    private static final String HEADER = "id,tier,opens,month,row\n";
    private static final UUID ID = UUID.fromString("aaaaaaaa-0000-4000-8000-00000000000f");

    enum Tier {
        FREE,
        PRO
    }

    @Schema
    record Seat(UUID id, Tier tier, Optional<LocalTime> opens, YearMonth month, short row) {}

    @Schema
    record Opening(UUID id, LocalTime opens) {}

    private Batch file(Batch.Verb verb, String text) {
        return Batch.of().file(verb, SEATS, box.write("given.csv", text));
    }

    @Test
    void aFileFindsTheRowsThatAProgramWrote() {
        box.deploy(new SourceBuilder("Seats").feed(SeatFields.TYPE).keyBy(f -> f.id));
        box.edk.write(Batch.of()
                .append(
                        SEATS,
                        SeatFields.TYPE,
                        List.of(new Seat(ID, Tier.FREE, Optional.empty(), YearMonth.of(2024, 1), (short) 1))));
        box.edk.write(
                file(Batch.Verb.UPSERT, HEADER + "AAAAAAAA-0000-4000-8000-00000000000F ,PRO,9:30,2024-02-01,2\n"));
        try (Snapshot now = box.edk.snapshot()) {
            assertThat(now.read(SEATS, SeatFields.TYPE))
                    .containsExactly(
                            new Seat(ID, Tier.PRO, Optional.of(LocalTime.of(9, 30)), YearMonth.of(2024, 2), (short) 2));
        }
        box.edk.write(file(Batch.Verb.REMOVE, "id\n{AAAAAAAA-0000-4000-8000-00000000000F}\n"));
        assertThat(box.rows(SEATS)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "0,nope,a UUID",
        "1,pro,PRO",
        "2,24:00,a time of day",
        "2,09:30+02,a time of day",
        "3,2024-02-02,first day",
        "4,32768,a short"
    })
    void aValueThatTheRecordCannotHoldIsRefused(int column, String bad, String wanted) {
        box.deploy(new SourceBuilder("Seats").feed(SeatFields.TYPE));
        String[] cells = {ID.toString(), "PRO", "", "2024-02-01", "2"};
        String good = String.join(",", cells);
        cells[column] = bad;
        Batch batch = file(Batch.Verb.APPEND, HEADER + good + "\n" + String.join(",", cells) + "\n");
        assertThat(problem(() -> box.edk.write(batch)).toString())
                .contains("given.csv", HEADER.strip().split(",", -1)[column], bad, "row 2", wanted);
    }

    @Test
    void theFilesOfASourceAreSpeltAsJavaSpellsThem() {
        Random random = new Random(5);
        List<Opening> rows = Stream.generate(() -> {
                    long unit = List.of(1L, 1000L, 10_000_000L, 1_000_000_000L, 60_000_000_000L)
                            .get(random.nextInt(5));
                    return new Opening(
                            new UUID(random.nextLong(), random.nextLong()),
                            LocalTime.ofNanoOfDay(random.nextLong(86_400_000_000_000L) / unit * unit));
                })
                .limit(200)
                .toList();
        for (int part = 0; part < 10; part++) {
            box.write(
                    "in/" + part + ".csv",
                    rows.subList(20 * part, 20 * part + 20).stream()
                            .map(row -> row.id().toString().toUpperCase(Locale.ROOT) + "," + row.opens())
                            .collect(Collectors.joining("\n", "id,opens\n", "\n")));
        }
        box.deploy(new SourceBuilder("Files").files(OpeningFields.TYPE, "in", "*.csv"));
        assertThat(box.rows("Source.Files"))
                .containsExactlyElementsOf(rows.stream()
                        .map(row -> row.id() + "," + DateTimeFormatter.ISO_LOCAL_TIME.format(row.opens()))
                        .toList());
    }
}
