package dev.edk.internal.format.csv;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Limits;
import dev.edk.diagnostic.Location;
import dev.edk.internal.format.grid.Heading;
import dev.edk.internal.format.grid.Heading.Candidate;
import dev.edk.internal.format.spelling.Grid;
import dev.edk.internal.format.text.Literals;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.format.text.TextFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds a CSV file's separator and its header. */
public final class CsvHeading {
    private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');

    private static final Pattern HINT = Pattern.compile("\"?sep=(.)\"?[,;\t| ]*", Pattern.CASE_INSENSITIVE);

    private CsvHeading() {}

    /** Finds the header and the separator together: the first line that, split somehow, holds every declared column. */
    public static Heading of(TextFile file, List<String> wanted, ReadOptions options) throws IOException {
        List<Candidate> candidates = candidates(file, wanted, options);
        return (options.header() || candidates.isEmpty()
                        ? Heading.best(candidates, wanted, file.shown())
                        : headless(
                                candidates,
                                wanted,
                                file.line(candidates.get(0).line().number())))
                .withPadding();
    }

    /** The first lines, split by each separator, down to one that holds every wanted column. Without a header it is the first line alone. */
    public static List<Candidate> candidates(TextFile file, List<String> wanted, ReadOptions options)
            throws IOException {
        List<Character> separators = options.separator().map(List::of).orElse(separators(file));
        List<Candidate> candidates = new ArrayList<>();
        long skipped = options.skipAbove().orElse(0);
        try (BufferedReader text = file.lines()) {
            int titles = 0;
            for (long number = 1; titles < Heading.SEARCHED && !hasAll(candidates, wanted); number++) {
                String line = text.readLine();
                if (line == null) {
                    break;
                }
                if (line.indexOf('\0') >= 0 && titles == 0) {
                    throw file.notText(number);
                }
                if (number == 1 && hint(line).isPresent()) {
                    separators = List.of(options.separator().orElse(hint(line).get()));
                    continue;
                }
                if (number <= skipped || line.isBlank()) {
                    continue;
                }
                for (char separator : separators) {
                    if (options.header() && line.indexOf(separator) < 0 && hasAll(candidates, wanted)) {
                        continue;
                    }
                    CsvGrid grid = new CsvGrid(file, separator, number - 1);
                    if (line.chars().filter(c -> c == separator).count()
                            >= Limits.COLUMNS) { // Reading it names the limit, unless those separators are within
                        // quotes.
                        grid.read(first -> false);
                    }
                    // A header may have line breaks within its quotes.
                    Optional<Grid.Line> row =
                            line.chars().filter(c -> c == '"').count() % 2 == 0 ? grid.parseLine(line) : first(grid);
                    if (row.isPresent() && !row.get().blank()) {
                        candidates.add(Heading.candidate(grid, row.get(), wanted, titles));
                    }
                }
                titles += candidates.isEmpty() ? 0 : 1;
                if (!options.header() && !candidates.isEmpty()) {
                    break;
                }
            }
            // A file whose every line is malformed is not empty, and reading it says what is wrong.
            if (candidates.isEmpty()) {
                new CsvGrid(file, separators.get(0), skipped).read(line -> true);
            }
        }
        return candidates;
    }

    private static boolean hasAll(List<Candidate> candidates, List<String> wanted) {
        return candidates.stream().anyMatch(each -> each.matches() == wanted.size());
    }

    /** Those that a file may have: the one that its extension names, if its first lines hold that at all. */
    public static List<Character> separators(TextFile file) throws IOException {
        String name = file.name().toLowerCase(Locale.ROOT);
        if (name.endsWith(".tsv") || name.endsWith(".psv")) {
            char named = name.endsWith(".tsv") ? '\t' : '|';
            try (BufferedReader text = file.lines()) {
                for (int i = 0; i < Heading.SEARCHED; i++) {
                    if (Objects.toString(text.readLine(), "").indexOf(named) >= 0) {
                        return List.of(named);
                    }
                }
            }
        }
        return SEPARATORS;
    }

    /** The separator that a first line such as "sep=;" names. */
    public static Optional<Character> hint(String line) {
        return Optional.of(HINT.matcher(line))
                .filter(Matcher::matches)
                .map(found -> found.group(1).charAt(0));
    }

    private static Optional<Grid.Line> first(Grid grid) throws IOException {
        List<Grid.Line> lines = new ArrayList<>();
        try {
            grid.read(line -> !lines.add(line));
        } catch (EdkException e) {
            return Optional.empty();
        }
        return lines.stream().findFirst();
    }

    private static Heading headless(List<Candidate> candidates, List<String> wanted, Location place) {
        List<Candidate> fitting = candidates.stream()
                .filter(each -> each.line().cells().size() == wanted.size())
                .toList();
        if (fitting.size() > 1 && wanted.size() > 1) {
            String choices = fitting.stream()
                    .map(each ->
                            ".separator(" + Literals.of(each.grid().separator().orElseThrow()) + ")")
                    .collect(Collectors.joining(" or "));
            throw Code.AMBIGUOUS_FILE
                    .because("Several separators split the first row into the declared columns.")
                    .withHelp("Add " + choices + " to the source.")
                    .at(place)
                    .error();
        }
        return Heading.positional(
                (fitting.isEmpty() ? candidates : fitting).get(0).grid(), 0, wanted);
    }
}
