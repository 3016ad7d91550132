package dev.edk.codegen;

import dev.edk.dsl.Aggregations;
import dev.edk.dsl.Analytics;
import dev.edk.dsl.Expressions;
import dev.edk.dsl.Groupers;
import dev.edk.internal.text.Text;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Suggests fixes for common mistakes, which javac reports only in terms of symbols and generics. */
final class CompileHints {
    private static final Pattern MISSING_METHOD = Pattern.compile("symbol: +method (\\w+)\\(");
    private static final Pattern MISSING_FIELDS =
            Pattern.compile("(?:symbol: +(?:class|variable)|package) (\\w+)Fields\\b");

    private static final Pattern MISSING_FIELD = Pattern.compile("symbol: +variable (\\w+)\\s+location: (.*)");
    private static final Pattern ROW_CLASS = Pattern.compile("(Fields|\\bRow)>?$");

    private CompileHints() {}

    /** Empty if there is none. {@code columns} has the names of the columns that the sources declare. */
    static String of(String message, Set<String> columns) {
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
        Matcher field = MISSING_FIELD.matcher(message);
        if (field.find()) {
            return missingColumn(field.group(1), field.group(2), columns);
        }
        if (message.matches("(?s).*(Source|Pipeline)<[^\n]*(conforms|converted) to (Collection|Value)Stream.*")) {
            return "Add .outputStream() to the source or pipeline.";
        }
        return message.matches("(?s).*inference variable K has incompatible .*Expr.*")
                ? "The keys of both sides of a join must have the same type."
                : "";
    }

    /** A row of a named class shows only as that name, so there the column's own name must tell. */
    private static String missingColumn(String name, String owner, Set<String> columns) {
        boolean declared = columns.contains(name);
        if (!ROW_CLASS.matcher(owner).find() && !(declared && owner.startsWith("variable "))) {
            return "";
        }
        return Text.nearest(name, columns)
                .filter(near -> !declared)
                .map(near -> "Did you mean " + Text.quote(near) + "?")
                .orElse(
                        "Java sees only the columns of this row's class. If `" + name
                                + "` is from an earlier step or a joined stream, keep that stream in a variable and write stream.of(row)."
                                + name
                                + ". Or declare a record with it, as in @Schema record Priced(@Include Sale sale, long total), and add .as(PricedFields.TYPE) before this step.");
    }
}
