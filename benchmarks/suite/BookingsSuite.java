package suite;

import static suite.BookingsProject.DAYS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What the bookings template costs to build, and to refresh after changes of each kind and size. */
record BookingsSuite(Bench bench) {
    private static final long ROWS_A_DAY = Long.parseLong(Bench.setting("BOOKINGS", "8000000")) / DAYS;
    private static final int HISTORY_TIMES = Integer.parseInt(Bench.setting("HISTORY_TIMES", "10"));
    private static final String[] LIMIT = {"--memory-limit", "500MB"};

    /** Edits a project's files. */
    private interface Change {
        void make() throws IOException, SQLException;
    }

    /** Deploys in a row: the seconds of the first and of the median, and the greatest resident size in GB. */
    private record Series(double first, double median, double peak) {}

    void bookings() throws IOException, SQLException {
        var project = new BookingsProject(bench, "bookings", DAYS, ROWS_A_DAY);
        var sql = new BookingsSql(bench, project.folder());
        List<Double> times = bench.medians(sql::run, () -> project.build("bookings"));
        double byHand = times.get(0);
        Bench.report("Bookings: the first build, beside hand-written SQL", times.get(1), byHand);
        report("80 scattered corrections", series(project, "bookings", () -> project.correct(DAYS)), byHand);
        report("One changed guest", series(project, "bookings", project::changeGuest), byHand);
        report("A new day", series(project, "bookings", project::addDay), byHand);
    }

    /** The median alone would hide work that a build leaves to the first refresh. */
    private static void report(String change, Series series, double byHand) {
        Bench.report(change + ", beside the SQL's full run", series.median(), byHand);
        Bench.report("Of those deploys, the first", series.first(), byHand);
    }

    /** Makes a change and deploys it, once for each run, and then checks the answers. */
    private Series series(BookingsProject project, String workspace, Change change, String... options)
            throws IOException, SQLException {
        List<Double> times = new ArrayList<>();
        double peak = 0;
        for (int run = 0; run < bench.runs(); run++) {
            change.make();
            times.add(project.deploy(workspace, options));
            peak = Math.max(peak, bench.peak());
        }
        new BookingsSql(bench, project.folder()).check(workspace);
        return new Series(times.get(0), times.stream().sorted().toList().get(times.size() / 2), peak);
    }

    void sizes() throws IOException, SQLException {
        var project = new BookingsProject(bench, "sizes", DAYS, ROWS_A_DAY);
        project.build("sizes-base");
        for (int percent : List.of(1, 5, 10, 30, 100)) {
            cloneBase(project);
            Path corrections = project.correctPercent(percent);
            besideFullBuild("Corrections to " + percent + "% of the bookings", project);
            Files.delete(corrections);
        }
        cloneBase(project);
        project.changeAllGuests();
        besideFullBuild("Every guest changed", project);
        project.resetGuests();
        cloneBase(project);
        project.replaceDays();
        besideFullBuild("Every daily file replaced", project);
    }

    /** The deploy changes nothing. It keeps whatever a clone's first deploy costs out of the timed one. */
    private void cloneBase(BookingsProject project) throws IOException {
        bench.remove("sizes");
        bench.edk("workspace", "clone", "sizes-base", "sizes");
        project.deploy("sizes");
    }

    private void besideFullBuild(String change, BookingsProject project) throws IOException, SQLException {
        Bench.report(change + ", beside a full build", project.deploy("sizes"), project.build("sizes-fresh"));
        new BookingsSql(bench, project.folder()).check("sizes", "sizes-fresh");
    }

    void history() throws IOException, SQLException {
        List<Series> small = underLimit("history-short", DAYS);
        List<Series> large = underLimit("history-long", DAYS * HISTORY_TIMES);
        List<String> measures = List.of("The first build", "80 scattered corrections", "One changed guest");
        for (int i = 0; i < measures.size(); i++) {
            Bench.report(
                    String.format(
                            Locale.ROOT,
                            "%s with %d days under 500 MB (%.1f GB resident), beside %d days",
                            measures.get(i),
                            DAYS * HISTORY_TIMES,
                            large.get(i).peak(),
                            DAYS),
                    large.get(i).median(),
                    small.get(i).median());
        }
    }

    private List<Series> underLimit(String name, int days) throws IOException, SQLException {
        var project = new BookingsProject(bench, name, days, ROWS_A_DAY);
        double build = project.build(name, LIMIT);
        return List.of(
                new Series(build, build, bench.peak()),
                series(project, name, () -> project.correct(DAYS), LIMIT),
                series(project, name, project::changeGuest, LIMIT));
    }
}
