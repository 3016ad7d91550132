package dev.edk.internal.format.xlsx;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.format.grid.Heading;
import dev.edk.internal.format.grid.Heading.Candidate;
import dev.edk.internal.format.spelling.Grid;
import dev.edk.internal.format.text.Literals;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.text.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds a workbook's sheet and its header. */
public final class SheetHeading {
    private SheetHeading() {}

    /** Finds the one sheet that holds every declared column. */
    public static Heading of(XlsxFile book, List<String> wanted, ReadOptions options, String shown) throws IOException {
        Map<String, Heading> fitting = new LinkedHashMap<>();
        List<EdkException> misfits = new ArrayList<>();
        for (SheetGrid sheet : book.sheets(options.sheet())) {
            try {
                fitting.put(sheet.name(), ofSheet(sheet, wanted, options, shown));
            } catch (EdkException e) {
                misfits.add(e);
            }
        }
        if (fitting.size() > 1) {
            throw Code.AMBIGUOUS_FILE
                    .because("Several sheets have the declared columns: " + Text.quoteAll(fitting.keySet()) + ".")
                    .withHelp("Name one, as in .sheet("
                            + Literals.of(fitting.keySet().iterator().next()) + ").")
                    .at(new Location(shown, 0))
                    .error();
        }
        return fitting.values().stream()
                .findFirst()
                .orElseThrow(() -> misfits.stream()
                        .filter(each -> each.code() == Code.MISSING_COLUMN)
                        .findFirst()
                        .orElse(misfits.get(0)));
    }

    /** The rows of all sheets that might be the header. */
    public static List<Candidate> candidates(XlsxFile book, List<String> wanted, ReadOptions options)
            throws IOException {
        List<Candidate> all = new ArrayList<>();
        for (SheetGrid sheet : book.sheets(options.sheet())) {
            all.addAll(candidates(sheet, wanted, options));
        }
        return all;
    }

    private static List<Candidate> candidates(Grid grid, List<String> wanted, ReadOptions options) throws IOException {
        List<Candidate> candidates = new ArrayList<>();
        grid.read(line -> {
            if (line.number() <= options.skipAbove().orElse(0) || line.blank()) {
                return true;
            }
            candidates.add(Heading.candidate(grid, line, wanted, candidates.size()));
            return options.header()
                    && candidates.size() < Heading.SEARCHED
                    && candidates.get(candidates.size() - 1).matches() < wanted.size();
        });
        return candidates;
    }

    private static Heading ofSheet(Grid grid, List<String> wanted, ReadOptions options, String shown)
            throws IOException {
        List<Candidate> candidates = candidates(grid, wanted, options);
        if (!options.header() && !candidates.isEmpty()) {
            return Heading.positional(grid, options.skipAbove().orElse(0), wanted);
        }
        return Heading.best(candidates, wanted, shown);
    }
}
