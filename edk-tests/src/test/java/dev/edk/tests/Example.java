package dev.edk.tests;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.edk.internal.function.Manifest;
import dev.edk.internal.function.OperatorGuide;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A line of operator-examples.txt. The operator "Composed" marks a derived column that is made of others. */
public record Example(String id, String operator, String kind, String code, String result, String onNulls) {
    public static List<Example> all() {
        Map<String, String> kinds = Manifest.all().stream().collect(Collectors.toMap(Manifest::name, Manifest::kind));
        List<String[]> lines = OperatorGuide.examples().stream()
                .map(cells -> cells.toArray(String[]::new))
                .toList();
        return IntStream.range(0, lines.size())
                .mapToObj(i -> new Example(
                        "e" + i,
                        lines.get(i)[0],
                        kinds.getOrDefault(lines.get(i)[0], "analytic"),
                        lines.get(i)[1],
                        lines.get(i)[2],
                        lines.get(i).length > 3 ? lines.get(i)[3] : "null"))
                .toList();
    }

    public static String resource(String name) {
        try (InputStream in = Example.class.getResourceAsStream("/" + name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
