package dev.edk.codegen;

import dev.edk.dsl.Aggregations;
import dev.edk.dsl.Analytics;
import dev.edk.dsl.Expressions;
import dev.edk.dsl.Groupers;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The fixes of the mistakes that the compiler words only in terms of symbols and generics. */
final class CompileHints {
    private static final Pattern MISSING_METHOD = Pattern.compile("symbol: +method (\\w+)\\(");
    private static final Pattern MISSING_FIELDS =
            Pattern.compile("(?:symbol: +(?:class|variable)|package) (\\w+)Fields\\b");

    private CompileHints() {}

    /** Empty if there is none. */
    static String of(String message) {
        Matcher method = MISSING_METHOD.matcher(message);
        if (method.find()) {
            return Stream.of(Aggregations.class, Expressions.class, Groupers.class, Analytics.class)
                    .filter(owner -> Stream.of(owner.getMethods())
                            .anyMatch(each -> each.getName().equals(method.group(1))))
                    .map(owner -> "Add: import static " + owner.getName() + ".*;")
                    .findFirst()
                    .orElse("");
        }
        Matcher fields = MISSING_FIELDS.matcher(message);
        if (fields.find()) {
            return "That class is generated from a record " + fields.group(1)
                    + " with @Schema. If the record is in another file, deploy the folder.";
        }
        if (message.matches("(?s).*(Source|Pipeline)<[^\n]*(conforms|converted) to (Collection|Value)Stream.*")) {
            return "Add .outputStream() to the source or pipeline.";
        }
        return message.matches("(?s).*inference variable K has incompatible .*Expr.*")
                ? "The keys of both sides of a join must have the same type."
                : "";
    }
}
