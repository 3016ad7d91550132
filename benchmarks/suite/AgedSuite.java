package suite;

import static suite.BookingsProject.DAYS;

import dev.edk.codegen.TemplateLoader;
import dev.edk.deploy.Edk;
import dev.edk.dsl.Template;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A workspace of bookings after many small changes, beside a fresh one of the same files. */
record AgedSuite(Bench bench) {
    private static final long ROWS_A_DAY = Long.parseLong(Bench.setting("AGED_BOOKINGS", "1000000")) / DAYS;
    private static final int CHANGES = Integer.parseInt(Bench.setting("AGED_CHANGES", "300"));
    private static final int ROWS_A_CHANGE = 5;

    void run() throws IOException, SQLException {
        var project = new BookingsProject(bench, "aged", DAYS, ROWS_A_DAY);
        age(project);
        project.build("aged-fresh");
        read("A query that sums by day", "query", "SELECT day, sum(amount) FROM Priced GROUP BY day ORDER BY day");
        read("`stream get` of 100 rows", "stream", "get", "Pipeline.Priced", "--limit", "100");
        double aged = bench.megabytes("aged");
        double fresh = bench.megabytes("aged-fresh");
        System.out.printf(
                Locale.ROOT,
                "| The size after %d changes, beside a fresh workspace | %.1f MB | %.1f MB | %.2f |%n",
                CHANGES,
                aged,
                fresh,
                aged / fresh);
        new BookingsSql(bench, project.folder()).check("aged", "aged-fresh");
    }

    /** Deploys through the library, which spares each change the start of a process. */
    private void age(BookingsProject project) throws IOException, SQLException {
        Path home = bench.folder().resolve("home");
        Template template = new TemplateLoader(home.resolve("cache"))
                .load(project.folder(), Optional.empty(), Map.of())
                .template();
        Edk edk = Edk.open(home.resolve("workspaces/aged"));
        edk.deploy(template, project.folder());
        for (int change = 0; change < CHANGES; change++) {
            // A guest changes early in each twenty, since a rebuild at the very end would hide the ageing.
            if (change % 20 == 2) {
                project.changeGuest();
            } else if (change % 2 == 0) {
                project.add(ROWS_A_CHANGE);
            } else {
                project.correct(ROWS_A_CHANGE);
            }
            edk.deploy(template, project.folder());
        }
    }

    private void read(String measure, String... command) throws IOException, SQLException {
        List<String> outputs = new ArrayList<>();
        List<Double> times =
                bench.medians(() -> read("aged", command, outputs), () -> read("aged-fresh", command, outputs));
        if (outputs.stream().distinct().count() != 1) {
            throw new IllegalStateException(measure + " differs between the aged workspace and the fresh one");
        }
        Bench.report(measure + " after " + CHANGES + " changes, beside a fresh workspace", times.get(0), times.get(1));
    }

    private double read(String workspace, String[] command, List<String> outputs) throws IOException {
        double seconds = bench.edk(Stream.concat(Stream.of(command), Stream.of("-w", workspace, "--format", "csv"))
                .toArray(String[]::new));
        outputs.add(bench.output());
        return seconds;
    }
}
