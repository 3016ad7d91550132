package suite;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The ten questions as parallel streams over rows on the heap. It writes the answers as CSV, and does not store the source. */
public final class JavaStreams {
    private record Fact(String id1, String id2, String id3, long id4, long id5, long id6, long v1, long v2, double v3) {
        static Fact parse(String line) {
            String[] c = line.split(",", -1);
            return new Fact(
                    c[0],
                    c[1],
                    c[2],
                    Long.parseLong(c[3]),
                    Long.parseLong(c[4]),
                    Long.parseLong(c[5]),
                    Long.parseLong(c[6]),
                    Long.parseLong(c[7]),
                    Double.parseDouble(c[8]));
        }
    }

    private final List<Fact> facts;
    private final Path folder;

    private JavaStreams(List<Fact> facts, Path folder) {
        this.facts = facts;
        this.folder = folder;
    }

    /** Takes the CSV file and the output folder. */
    public static void main(String[] args) throws IOException {
        try (Stream<String> lines = Files.lines(Path.of(args[0]))) {
            new JavaStreams(
                            lines.parallel()
                                    .filter(line -> !line.startsWith("id1,"))
                                    .map(Fact::parse)
                                    .toList(),
                            Files.createDirectories(Path.of(args[1])))
                    .answer();
        }
    }

    private void answer() throws IOException {
        ask("q1", "id1,v1", f -> List.of(f.id1), g -> List.of(sum(g, Fact::v1)));
        ask("q2", "id1,id2,v1", f -> List.of(f.id1, f.id2), g -> List.of(sum(g, Fact::v1)));
        ask("q3", "id3,v1,v3", f -> List.of(f.id3), g -> List.of(sum(g, Fact::v1) + "," + sum(g, Fact::v3) / g.size()));
        ask(
                "q4",
                "id4,v1,v2,v3",
                f -> List.of(f.id4),
                g -> List.of(sum(g, Fact::v1) / g.size() + "," + sum(g, Fact::v2) / g.size() + ","
                        + sum(g, Fact::v3) / g.size()));
        ask(
                "q5",
                "id6,v1,v2,v3",
                f -> List.of(f.id6),
                g -> List.of(sum(g, Fact::v1) + "," + sum(g, Fact::v2) + "," + sum(g, Fact::v3)));
        ask(
                "q6",
                "id4,id5,v1,v2",
                f -> List.of(f.id4, f.id5),
                g -> List.of(g.stream().mapToDouble(Fact::v3).sorted().toArray()[g.size() / 2] + ","
                        + Math.sqrt(products(g, Fact::v3, Fact::v3) / (g.size() - 1))));
        ask(
                "q7",
                "id3,v1",
                f -> List.of(f.id3),
                g -> List.of(g.stream().mapToLong(Fact::v1).max().orElseThrow()
                        - g.stream().mapToLong(Fact::v2).min().orElseThrow()));
        ask(
                "q8",
                "id6,v3",
                f -> List.of(f.id6),
                g -> g.stream()
                        .map(Fact::v3)
                        .sorted(Comparator.reverseOrder())
                        .limit(2)
                        .toList());
        ask(
                "q9",
                "id2,id4,v1",
                f -> List.of(f.id2, f.id4),
                g -> List.of(Math.pow(products(g, Fact::v1, Fact::v2), 2)
                        / products(g, Fact::v1, Fact::v1)
                        / products(g, Fact::v2, Fact::v2)));
        ask(
                "q10",
                "id1,id2,id3,id4,id5,id6,v3,v1",
                f -> List.of(f.id1, f.id2, f.id3, f.id4, f.id5, f.id6),
                g -> List.of(sum(g, Fact::v3) + "," + g.size()));
    }

    private static double sum(List<Fact> group, ToDoubleFunction<Fact> value) {
        return group.stream().mapToDouble(value).sum();
    }

    private static double products(List<Fact> group, ToDoubleFunction<Fact> a, ToDoubleFunction<Fact> b) {
        double meanA = sum(group, a) / group.size();
        double meanB = sum(group, b) / group.size();
        return sum(group, f -> (a.applyAsDouble(f) - meanA) * (b.applyAsDouble(f) - meanB));
    }

    private void ask(String name, String header, Function<Fact, List<?>> key, Function<List<Fact>, List<?>> rows)
            throws IOException {
        Stream<String> lines =
                facts.parallelStream().collect(Collectors.groupingByConcurrent(key)).entrySet().parallelStream()
                        .flatMap(group -> rows.apply(group.getValue()).stream()
                                .map(row -> group.getKey().stream()
                                        .map(Object::toString)
                                        .collect(Collectors.joining(",", "", "," + row))));
        Files.write(
                folder.resolve(name + ".csv"),
                Stream.concat(Stream.of(header), lines).toList());
    }
}
