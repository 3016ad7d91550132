package dev.edk.internal.format.spelling;

import java.util.Currency;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A number as accountants write it, taken apart: with a currency or a unit on either side, and negative by parentheses or by a
 * minus before or after. {@code number} has its sign in front, and {@code unit} is empty if there is none.
 */
public record Amount(String number, String unit) {
    private static final int LONGEST = 100;
    private static final String MINUS = "-\u2212";
    /** Other letters beside a symbol may be a magnitude, as in M$. */
    private static final String CURRENCY = "(?:US|CA|AU|NZ|HK|MX|NT|[ACRS])\\$|(?:CN|JP)¥|\\p{Sc}|[A-Z]{3}";

    private static final Pattern BEFORE = Pattern.compile("^(?:" + CURRENCY + ")");
    private static final Pattern AFTER = Pattern.compile("(?:" + CURRENCY + ")$");
    private static final Pattern ANY_UNIT = Pattern.compile("[\\p{L}\\p{So}%‰][^0-9()]{0,11}[23]?");

    /** Loaded only when a code is met. */
    private static final class Codes {
        static final Set<String> ALL = Currency.getAvailableCurrencies().stream()
                .map(Currency::getCurrencyCode)
                .collect(Collectors.toUnmodifiableSet());
    }

    /** Text that is no amount is left as it is. */
    public static Amount of(String text, List<String> units) {
        if (text.isEmpty() || text.length() > LONGEST || (units.isEmpty() && bare(text))) {
            return new Amount(text, "");
        }
        String rest = text;
        String unit = "";
        int signs = 0;
        boolean negative = false;
        for (String before = "";
                !rest.isEmpty() && !rest.equals(before);
                rest = rest.replace('\u202F', ' ').strip()) {
            before = rest;
            int last = rest.length() - 1;
            if (rest.charAt(0) == '(' && rest.charAt(last) == ')') {
                rest = rest.substring(1, last);
            } else if (rest.charAt(0) == '+' || MINUS.indexOf(rest.charAt(0)) >= 0) {
                rest = rest.substring(1);
            } else if (MINUS.indexOf(rest.charAt(last)) >= 0) {
                rest = rest.substring(0, last);
            } else {
                if (unit.isEmpty()) {
                    unit = unit(rest, units);
                    rest = rest.startsWith(unit)
                            ? rest.substring(unit.length())
                            : rest.substring(0, rest.length() - unit.length());
                }
                continue;
            }
            signs++;
            negative = before.charAt(0) != '+';
        }
        // The accounting format shows zero as a dash after the currency.
        if (rest.isEmpty() && signs == 1 && text.matches("\\p{Sc} *-|- *\\p{Sc}")) {
            return new Amount("0", unit);
        }
        // A dash and a space before a number may as well be a bullet.
        boolean bullet = unit.isEmpty()
                && text.length() > 1
                && text.charAt(0) != '('
                && text.charAt(1) == ' '
                && !isDigit(text.charAt(0));
        return signs > 1 || bullet || rest.isEmpty()
                ? new Amount(text, "")
                : new Amount((negative ? "-" : "") + rest, unit);
    }

    private static boolean bare(String text) {
        return isDigit(text.charAt(text.length() - 1)) && isDigit(text.charAt(text.charAt(0) == '-' ? 1 : 0));
    }

    private static boolean isDigit(char letter) {
        return letter >= '0' && letter <= '9';
    }

    /** The longest declared unit at either end of the text, or else the currency there. */
    private static String unit(String text, List<String> units) {
        String found = "";
        for (String unit : units) {
            found = unit.length() > found.length() && (text.startsWith(unit) || text.endsWith(unit)) ? unit : found;
        }
        for (Pattern side : List.of(BEFORE, AFTER)) {
            Matcher currency = side.matcher(text);
            if (found.isEmpty()
                    && currency.find()
                    && (!currency.group().matches("[A-Z]+") || Codes.ALL.contains(currency.group()))) {
                found = currency.group();
            }
        }
        return found;
    }

    /** The unit that, if it were declared, would make the text a number. */
    public static Optional<String> undeclaredUnit(String text) {
        return ANY_UNIT.matcher(text.length() > LONGEST ? "" : text)
                .results()
                .flatMap(found -> List.of(found.group().replaceFirst("[23]$", ""), found.group()).stream())
                .map(unit -> unit.replaceFirst("[-\\s]+$", ""))
                .filter(unit -> of(text, List.of(unit)).isNumber())
                .findFirst();
    }

    /** Whether it is one with either decimal mark. */
    public boolean isNumber() {
        return NumberSpelling.standard(number, '.') != null || NumberSpelling.standard(number, ',') != null;
    }
}
