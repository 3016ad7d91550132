package suite;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A project folder with the bookings template and its files, and the changes to them. No two changes are alike. */
final class BookingsProject {
    static final int DAYS = 80;

    private static final long GUESTS = Long.parseLong(Bench.setting("GUESTS", "200000"));

    private final Bench bench;
    private final Path folder;
    private final int days;
    private final long rowsADay;

    /** Bookings are numbered from 0, and a booking's id, day and guest follow from its number. */
    private long bookings;

    /** Each change takes the next revision, which also seeds its values. */
    private int revision = 1;

    /** Starts the folder anew. The daily files are generated once, and linked into it. */
    BookingsProject(Bench bench, String name, int days, long rowsADay) throws IOException, SQLException {
        this.bench = bench;
        this.days = days;
        this.rowsADay = rowsADay;
        folder = bench.folder().resolve(name);
        bookings = days * rowsADay;
        bench.time(Stream.of("rm", "-rf", folder.toString()));
        Files.createDirectories(folder.resolve("drops"));
        Files.copy(bench.root().resolve("benchmarks/bookings/Bookings.java"), folder.resolve("Bookings.java"));
        Path cache = Files.createDirectories(bench.folder().resolve("booking-days/" + rowsADay + "-" + GUESTS));
        for (int day = 0; day < days; day++) {
            Path cached = cache.resolve(dayFile(day).getFileName());
            if (!Files.exists(cached)) {
                writeBookings(numbersOfDay(day), 1, cached);
            }
            Files.createLink(dayFile(day), cached);
        }
        resetGuests();
        bench.remove(name);
        deploy(name, "--dry-run");
    }

    Path folder() {
        return folder;
    }

    double deploy(String workspace, String... more) throws IOException {
        return bench.edk(Stream.concat(
                        Stream.of("template", "deploy", folder.toString(), "-ycw", workspace, "--json"),
                        Stream.of(more))
                .toArray(String[]::new));
    }

    double build(String workspace, String... more) throws IOException {
        bench.remove(workspace);
        return deploy(workspace, more);
    }

    /** Adds a file that corrects one booking in each of so many equal stretches of the history. */
    void correct(int count) throws IOException, SQLException {
        revision++;
        long stretch = days * rowsADay / count;
        drop("SELECT (n * %1$d + hash(hash(n) // 64 + %2$d) %% %1$d)::BIGINT AS i FROM range(%3$d) t(n)"
                .formatted(stretch, revision, count));
    }

    /** Adds a file that corrects about so many in a hundred bookings, and gives it. */
    Path correctPercent(int percent) throws IOException, SQLException {
        revision++;
        return drop(numbers(0, bookings) + " WHERE hash(hash(i) // 128 + " + revision + ") % 100 < " + percent);
    }

    /** Adds a file of new bookings, which follow the last. */
    void add(long count) throws IOException, SQLException {
        revision++;
        writeBookings(numbers(bookings, bookings + count), 1, changeFile());
        bookings += count;
    }

    void addDay() throws IOException, SQLException {
        add(rowsADay);
    }

    /** Replaces each daily file by one with other prices. */
    void replaceDays() throws IOException, SQLException {
        revision++;
        for (int day = 0; day < days; day++) {
            writeBookings(numbersOfDay(day), 1, dayFile(day));
        }
    }

    /** Gives one guest another country and rate. */
    void changeGuest() throws IOException, SQLException {
        revision++;
        changeGuests("guest = hash(" + revision + ") % " + GUESTS);
    }

    void changeAllGuests() throws IOException, SQLException {
        changeGuests("true");
    }

    void resetGuests() throws IOException, SQLException {
        write("""
                SELECT i AS guest, 'Country ' || (10 + hash(i) %% 40) AS country,
                  ['basic', 'silver', 'gold'][(1 + hash(i) // 64 %% 3)::INT] AS tier,
                  (7000 + hash(i) // 4096 %% 6000)::DECIMAL(6, 0) * 0.0001 AS rate
                FROM range(%d) t(i)""".formatted(GUESTS), folder.resolve("guests.csv"));
    }

    private void changeGuests(String condition) throws IOException, SQLException {
        write("""
                SELECT guest, if(%1$s, 'Country ' || (10 + (right(country, 2)::INT + 1) %% 40), country) AS country,
                  tier, if(%1$s, rate + 0.0125, rate) AS rate
                FROM %2$s""".formatted(condition, BookingsSql.guests(folder)), folder.resolve("guests.csv"));
    }

    private Path dayFile(int day) {
        return folder.resolve(String.format(Locale.ROOT, "drops/day-%04d.csv", day));
    }

    /** Its name sorts after those of all earlier files. */
    private Path changeFile() {
        return folder.resolve(String.format(Locale.ROOT, "drops/later-%04d.csv", revision));
    }

    private String numbersOfDay(int day) {
        return numbers(day * rowsADay, (day + 1) * rowsADay);
    }

    private static String numbers(long from, long to) {
        return "FROM range(" + from + ", " + to + ") t(i)";
    }

    private Path drop(String numbers) throws IOException, SQLException {
        writeBookings(numbers, revision, changeFile());
        return changeFile();
    }

    private void writeBookings(String numbers, int rowRevision, Path file) throws IOException, SQLException {
        write("""
                SELECT left(md5(i::VARCHAR), 16) AS id, %d AS revision, DATE '2024-01-01' + (i // %d)::INT AS day,
                  hash(i) %% %d AS guest, 1 + hash(hash(i) // 64) %% 14 AS nights,
                  (5000 + hash(hash(i) // 64 + %d) %% 200000)::DECIMAL(10, 0) * 0.01 AS price
                FROM (%s)""".formatted(rowRevision, rowsADay, GUESTS, revision, numbers), file);
    }

    /** Puts a new file in the old one's place, so that a linked file stays as it is in the cache. */
    private void write(String query, Path file) throws IOException, SQLException {
        Path draft = folder.resolve("rows.part");
        HandSql.run(List.of("COPY (" + query + ") TO " + HandSql.quoted(draft) + " (FORMAT csv)"));
        Files.move(draft, file, StandardCopyOption.REPLACE_EXISTING);
    }
}
