package dev.edk.internal.function;

import dev.edk.diagnostic.Code;
import dev.edk.internal.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/** The replacement of a regular expression: literal pieces, with a group after each but the last. */
public record Replacement(List<String> pieces, List<Integer> groups) {
    /** Reads Java's notation, in which {@code $1} is a group and a backslash makes the next character literal. */
    public static Replacement parse(String text, int groupCount) {
        List<String> pieces = new ArrayList<>();
        List<Integer> groups = new ArrayList<>();
        StringBuilder piece = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c != '\\' && c != '$') {
                piece.append(c);
                continue;
            }
            int next = ++i < text.length() ? text.charAt(i) : -1;
            if (c == '\\' && next >= 0) {
                piece.append((char) next);
            } else if (c == '$' && next >= '0' && next <= '0' + groupCount) {
                pieces.add(piece.toString());
                piece.setLength(0);
                groups.add(next - '0');
            } else {
                throw Code.INVALID_ARGUMENT.error(
                        "In the replacement " + Text.quote(text) + ", " + c + " is followed by no "
                                + (c == '$' ? "group of the pattern." : "character."),
                        "Write a backslash before a literal $ or backslash.");
            }
        }
        pieces.add(piece.toString());
        return new Replacement(List.copyOf(pieces), List.copyOf(groups));
    }

    public String render(UnaryOperator<String> literal, IntFunction<String> group) {
        StringBuilder text = new StringBuilder(literal.apply(pieces.get(0)));
        for (int i = 0; i < groups.size(); i++) {
            text.append(group.apply(groups.get(i))).append(literal.apply(pieces.get(i + 1)));
        }
        return text.toString();
    }
}
