package dev.edk.internal.format.grid;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.format.intake.Loaded;
import dev.edk.internal.format.intake.Reading;
import dev.edk.internal.format.intake.RowCollector;
import dev.edk.internal.format.spelling.Grid;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.format.totals.Totals;
import dev.edk.internal.text.Text;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/** Reads a CSV file or a sheet in Java: in one pass if its first rows show how it spells its values, and otherwise in two. */
public final class GridReading {
    private static final String IF_DATA = " If it is data, add .keepTotals().";

    private final Reading reading;
    private final Heading heading;
    private final Survey survey;
    private final boolean seeksTotals;
    private final boolean skipsTotals;
    private final Totals totals;

    /** The rows that wait until it is known whether they are near the end. */
    private final Deque<Grid.Line> ahead = new ArrayDeque<>();

    private long seen;
    private long taken;

    /** The row at hand and those below it, counted only near the end. */
    private long left;

    private int footer;
    private long badRows;
    private long skippedTotals;
    private long firstTotal;

    private GridReading(Reading reading, Heading heading, Survey survey) {
        this.reading = reading;
        this.heading = heading;
        this.survey = survey;
        ReadOptions options = reading.options();
        seeksTotals = Totals.checkedFor(options, reading.row());
        skipsTotals = options.totals().equals(Optional.of(ReadOptions.TotalRows.SKIP));
        totals = new Totals(reading.row().fields().size(), skipsTotals);
    }

    /** Only a survey of all rows can say which problem is the file's first, and how to mend it. */
    public static Loaded load(Reading reading, Heading heading, long sampleRows) throws IOException {
        boolean sawAllRows = sampleRows == Survey.ALL_ROWS;
        try {
            Survey survey = new Survey(reading, heading, sampleRows);
            sawAllRows = survey.sawAllRows();
            Loaded loaded = new GridReading(reading, heading, survey).convert();
            if (sawAllRows || survey.stillValid()) {
                return loaded;
            }
        } catch (EdkException e) {
            if (sawAllRows || e.code() == Code.CANCELLED) {
                throw e;
            }
        }
        return load(reading, heading, Survey.ALL_ROWS);
    }

    private Loaded convert() throws IOException {
        long surveyed = survey.shapes().rows();
        try (RowCollector intake = new RowCollector(reading)) {
            Grid.Visitor each = line -> {
                if (++seen > surveyed) {
                    survey.observe(line);
                }
                ahead.add(line);
                if (ahead.size() > RowShapes.LONGEST_FOOTER + 1) {
                    takeNext(intake);
                }
                return true;
            };
            if (survey.sawAllRows()) {
                survey.rows(each);
            } else {
                BackgroundParser.read(survey::rows, each);
            }
            footer = survey.shapes()
                    .footer(line -> survey.convert(line).problem().isEmpty());
            while (!ahead.isEmpty()) {
                takeNext(intake);
            }
            List<Diagnostic> notes = new ArrayList<>(survey.notes());
            if (skippedTotals > 0) {
                notes.add(Code.LOGGED
                        .because("Skipped " + Text.count(skippedTotals, "row") + " of totals, the first on this line.")
                        .at(survey.place(firstTotal)));
            }
            totals.doubt().map(this::warning).ifPresent(notes::add);
            return intake.finish(notes);
        }
    }

    private void takeNext(RowCollector intake) throws IOException {
        left = ahead.size();
        taken++;
        Grid.Line line = ahead.remove();
        Survey.Converted row = survey.convert(line);
        boolean total = seeksTotals && totals.isTotal(line, numbers(row), left - 1, left - 1 <= footer);
        // A row that will be rejected anyway cannot inflate a sum, so it need not be reported as a total.
        boolean rejected =
                row.problem().isPresent() && reading.options().rejectedShare().isPresent() && !Totals.labelled(line);
        if (total && (skipsTotals || !rejected)) {
            if (!skipsTotals) {
                throw Code.AMBIGUOUS_FILE
                        .because("This row looks like a total, which would be counted as data: "
                                + Text.quote(heading.grid().text(line)))
                        .withHelp(leaveOutTotal() + IF_DATA)
                        .at(survey.place(line.number()))
                        .error();
            }
            firstTotal = skippedTotals++ == 0 ? line.number() : firstTotal;
        } else if (row.problem().isPresent()) {
            if (badRows++ == 0) {
                SecondTable.refuse(heading, survey::rows, reading.shown());
            }
            intake.reject(
                    line.number(),
                    withSkipAdvice(row.problem().get(), line),
                    heading.grid().text(line));
        } else {
            intake.keep(line.number(), row.values());
        }
    }

    /** A bad first or last row may be a heading or a footer, so its help also says how to skip it. */
    private Diagnostic withSkipAdvice(Diagnostic problem, Grid.Line line) {
        if (left <= footer) {
            return problem.withHelp("If the rows end above this line, add " + skipBelow(left)
                    + " to the source. If not: " + problem.help());
        }
        boolean heads = taken == 1 && !line.hasValue();
        return heads
                ? problem.withHelp(problem.help()
                        + " If this line belongs to the header, declare every column in the file's order, and add .skipAbove("
                        + line.number() + ").noHeader().")
                : problem;
    }

    private static double[] numbers(Survey.Converted row) {
        double[] numbers = new double[row.values().size()];
        Arrays.setAll(numbers, i -> row.values().get(i) instanceof Number number ? number.doubleValue() : Double.NaN);
        return numbers;
    }

    /** Skipping by position is advised only where no row of data follows, and no other file could lose one. */
    private String leaveOutTotal() {
        return "Add "
                + (left - 1 <= footer && reading.member().isEmpty() ? skipBelow(left) : ".skipTotals()")
                + " to the source to leave it out.";
    }

    private String skipBelow(long rows) {
        return ".skipBelow(" + (rows + reading.options().skipBelow().orElse(0)) + ")";
    }

    private Diagnostic warning(Totals.PossibleTotal doubt) {
        return Code.AMBIGUOUS_FILE
                .because("This row " + doubt.reason() + ", so it may be a total, but was read as data: "
                        + Text.quote(heading.grid().text(doubt.line())))
                .withHelp("If it is a total, "
                        + (Totals.labelled(doubt.line())
                                ? "add .skipTotals() to the source."
                                : doubt.below() == 0 && reading.member().isEmpty()
                                        ? "add " + skipBelow(1) + " to the source."
                                        : "filter it out in a pipeline.")
                        + IF_DATA)
                .at(survey.place(doubt.line().number()));
    }
}
