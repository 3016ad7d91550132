package dev.edk.internal.run;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Level;
import dev.edk.internal.program.Check;
import dev.edk.internal.program.Failures;
import dev.edk.internal.step.check.MaxAge;
import dev.edk.internal.text.Text;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The words of a check that has fired. */
final class CheckReport {
    private CheckReport() {}

    /** Each sample has a row's key as JSON, or nothing for a whole value, and its message. */
    static Diagnostic of(Check check, long count, List<List<@Nullable String>> samples) {
        Diagnostic problem = check.problem();
        if (problem.details().containsKey(MaxAge.NEWEST)) {
            String newest = String.valueOf(samples.get(0).get(1));
            return problem.withMessage(Failures.complete(problem.message(), newest))
                    .withDetail(MaxAge.NEWEST, newest);
        }
        boolean keyed = samples.isEmpty() || !"".equals(samples.get(0).get(0));
        String lines = samples.stream()
                .map(row -> "\nrow " + Text.shorten(String.valueOf(row.get(0)), 200) + ": "
                        + Text.printable(Text.shorten(String.valueOf(row.get(1)), 1000)))
                .collect(Collectors.joining());
        String text = keyed
                ? Failures.complete(problem.message(), Text.count(count, "row"))
                        + lines
                        + (count > samples.size() ? "\nand " + Text.count(count - samples.size(), "other") : "")
                : String.valueOf(samples.get(0).get(1));
        String help = check.level() == Level.ERROR ? problem.help() : "";
        Diagnostic found = problem.withMessage(text).withHelp(help).withDetail("count", count);
        return keyed && !samples.isEmpty()
                ? found.withDetail("key", String.valueOf(samples.get(0).get(0)))
                : found;
    }
}
