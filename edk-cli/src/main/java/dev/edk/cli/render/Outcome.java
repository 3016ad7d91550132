package dev.edk.cli.render;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Diagnostic;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a command has to show: its data for {@code --json}, its text otherwise, and its warnings either way. A deploy that has kept going has {@code errors} too. */
public record Outcome(
        @Nullable Object data, Supplier<String> text, List<Diagnostic> warnings, List<Diagnostic> errors) {
    /** For a command that has written all its output itself. */
    public static final Outcome SILENT = new Outcome(null, () -> "", List.of());

    public Outcome(@Nullable Object data, Supplier<String> text, List<Diagnostic> warnings) {
        this(data, text, warnings, List.of());
    }

    public Outcome(Object data, String text) {
        this(data, () -> text, List.of());
    }

    /** A JSON object of alternating names and values, in that order. */
    public static Map<String, @Nullable Object> object(@Nullable Object... namesAndValues) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            object.put((String) requireNonNull(namesAndValues[i]), namesAndValues[i + 1]);
        }
        return object;
    }
}
