package dev.edk.internal.lower.scalar;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Limits;
import dev.edk.internal.function.Accepts;
import dev.edk.internal.function.Operands;
import dev.edk.internal.function.Replacement;
import dev.edk.internal.function.scalar.LikePattern;
import dev.edk.internal.function.scalar.TextFunction;
import dev.edk.internal.program.Failures;
import dev.edk.internal.sql.Helper;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.JsonCell;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.TypeJson;
import dev.edk.internal.value.ValueJson;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Lowers the functions of text. */
public final class StringSql {
    private static final String WHITE_SPACE = IntStream.rangeClosed(1, 0x3000)
            .filter(c -> Character.isWhitespace(c) || Character.isSpaceChar(c))
            .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
            .toString();

    private StringSql() {}

    static String lower(TextFunction function, CallSql call) {
        if (function.descriptor().operand(1) != Accepts.REGEX) {
            return checked(function, call);
        }
        long groups =
                switch (function) {
                    case EXTRACT, EXTRACT_ALL -> call.settings().integer(2);
                    case REPLACE_ALL ->
                        Replacement.parse(call.settings().text(2), 9).groups().stream()
                                .reduce(0, Math::max);
                    default -> 0;
                };
        return call.checking(
                1,
                regex -> call.sql().helper(Helper.REGEX, regex, "'" + groups + "'"),
                "$0 is no regular expression in the RE2 syntax"
                        + (groups == 0 ? "." : " with " + Text.count(groups, "group") + "."),
                valid -> checked(function, valid));
    }

    private static String checked(TextFunction function, CallSql call) {
        Sql sql = call.sql();
        Term text = call.get(0);
        Operands settings = call.settings();
        return switch (function) {
            case TO_TEXT -> call.site().plain(text);
            case STRING_JOIN -> Sql.chain("||", call.terms(), Term::sql);
            case LENGTH -> sql.cast(call.fill("length($0)"), Type.INTEGER);
            case TO_UPPER_CASE -> unlessAscii(call, "upper($0)", Helper.UPPER);
            case TO_LOWER_CASE -> unlessAscii(call, "lower($0)", Helper.LOWER);
            case TRIM_START -> trimStart(sql, text);
            case TRIM_END -> trim(sql, "TRAILING", "rtrim($0)", "right($0, 1)", text);
            case SUBSTRING -> substring(call);
            case INDEX_OF -> sql.cast(call.fill("instr($0, $1) - 1"), Type.INTEGER);
            case STARTS_WITH -> call.idiom(Idiom.STARTS_WITH);
            case ENDS_WITH -> call.idiom(Idiom.ENDS_WITH);
            case LIKE -> like(call);
            case HASH -> HashSql.of(call);
            case MD5 -> call.fill("md5($0)");
            case NORMALIZE -> unlessAscii(call, "$0", Helper.NORMALIZE);
            case PARSE_JSON -> parseJson(call);
            case REPLACE -> call.fill("replace($0, $1, $2)");
            case SPLIT -> sql.of(Idiom.SPLIT, text, call.get(1), sql.text(Pattern.quote(settings.text(1))));
            case PAD_START -> call.strict(a -> "(" + filling(a) + " || " + a.get(0) + ")");
            case PAD_END -> call.strict(a -> "(" + a.get(0) + " || " + filling(a) + ")");
            case MATCHES -> call.idiom(Idiom.REGEX_MATCHES);
            case CONTAINS_MATCH -> call.idiom(Idiom.REGEX_FINDS);
            case EXTRACT ->
                sql.let(
                        text,
                        a -> Sql.when(
                                sql.of(Idiom.REGEX_FINDS, a, call.get(1)),
                                sql.of(Idiom.REGEX_EXTRACT, a, call.get(1), settings.integer(2))));
            case EXTRACT_ALL -> sql.of(Idiom.REGEX_EXTRACT_ALL, text, call.get(1), settings.integer(2));
            case REPLACE_ALL ->
                sql.of(
                        Idiom.REGEX_REPLACE,
                        text,
                        call.get(1),
                        sql.text(Replacement.parse(settings.text(2), 9)
                                .render(piece -> piece.replace("\\", "\\\\"), group -> "\\" + group)),
                        call.get(2));
            case PARSE -> {
                Type type = call.result().required();
                String expected = "a valid " + type.kind().label();
                yield type.kind() == Kind.STRING
                        ? text.sql()
                        : sql.let(text, a -> orFail(call, a, parse(call.site(), a, type), 2, expected));
            }
        };
    }

    /** Engines differ in their default escape, and are fastest on a constant pattern without one. */
    private static String like(CallSql call) {
        Sql sql = call.sql();
        Operands settings = call.settings();
        String escaped = "($0 LIKE $1 ESCAPE $2)";
        String backslash = sql.text("\\");
        if (!settings.known(1)) {
            return Sql.fill(
                    escaped,
                    call.get(0),
                    Sql.fill("replace($0, $1, $2)", call.get(1), backslash, sql.text("\\\\")),
                    backslash);
        }
        String pattern = LikePattern.withBackslashes(settings.text(1), settings.text(2));
        return Sql.fill(pattern.contains("\\") ? escaped : "($0 LIKE $1)", call.get(0), sql.text(pattern), backslash);
    }

    static String parse(CallSite site, Term text, Type type) {
        Sql sql = site.sql();
        return Sql.coalesce(
                site.text().quickParse(type, text.sql()),
                sql.helperAs(
                        type, Helper.PARSE, text, sql.text(TypeJson.write(type).toString())));
    }

    private static String parseJson(CallSql call) {
        Sql sql = call.sql();
        Operands settings = call.settings();
        Type wanted = settings.type(1).element();
        Type reply = JsonCell.reply(wanted);
        String json = sql.helper(
                Helper.PARSE_JSON,
                call.get(0),
                sql.text(TypeJson.write(wanted).toString()),
                sql.text(ValueJson.text(settings.type(2), settings.constant(2).value())),
                call.get(3));
        Term read = new Term(sql.of(Idiom.FROM_JSON, json, sql.type(reply), sql.text(sql.type(reply))), reply.orNull());
        Diagnostic problem = Code.FAILED_CONVERSION.because("The JSON does not fit its type. $0");
        return settings.flag(4)
                ? sql.field(read, "result").sql()
                : sql.letOnce(
                        read,
                        bound -> Sql.when(
                                sql.field(bound, "failure") + " IS NULL",
                                sql.field(bound, "result"),
                                call.site()
                                        .fail(
                                                problem,
                                                sql.field(bound, "failure").sql(),
                                                call.result())));
    }

    /** A parse that gave null fails, unless the flag among the operands says it is lenient. */
    static String orFail(CallSql call, Term text, String attempt, int flag, String expected) {
        if (call.settings().flag(flag)) {
            return attempt;
        }
        String message = "$0 is not " + Failures.escape(expected) + ".";
        String failure = call.site().fail(Code.FAILED_CONVERSION, message, text, call.result());
        return Sql.unlessNull(List.of(text), Sql.coalesce(attempt, failure));
    }

    /** Engines move an index past the end to the end themselves, so constants in order need no clamping. */
    private static String substring(CallSql call) {
        Operands bounds = call.settings();
        if (bounds.known(1)
                && bounds.known(2)
                && 0 <= bounds.integer(1)
                && bounds.integer(1) <= bounds.integer(2)
                && bounds.integer(2) < Limits.ROW_LENGTH) {
            return Sql.fill(
                    "substring($0, $1, $2)", call.get(0), bounds.integer(1) + 1, bounds.integer(2) - bounds.integer(1));
        }
        return call.strict(a -> span(
                a,
                "length(" + a.get(0) + ")",
                (from, length) -> Sql.fill("substring($0, $1 + 1, $2)", a.get(0), from, length)));
    }

    /** Of a column. Most texts start with a visible ASCII character, which two comparisons tell. */
    public static String isNullOrBlank(Sql sql, Term text) {
        return Sql.when(
                Sql.fill("$0 >= '!' AND $0 < '~'", text), "false", "coalesce(" + trimStart(sql, text) + ", '') = ''");
    }

    private static String trimStart(Sql sql, Term text) {
        return trim(sql, "LEADING", "ltrim($0)", "$0", text);
    }

    /** DuckDB builds the set of characters anew for each row, so it is given one only where plain spaces leave no letter at the edge. */
    private static String trim(Sql sql, String end, String spaces, String edge, Term text) {
        return sql.let(
                text.with(Sql.fill(spaces, text)),
                bare -> Sql.when(
                        "ascii(" + Sql.fill(edge, bare) + ") BETWEEN 33 AND 126",
                        bare,
                        Sql.fill("trim($0 $1 FROM $2)", end, sql.text(WHITE_SPACE), bare)));
    }

    /** Engines agree on ASCII only. */
    private static String unlessAscii(CallSql call, String template, Helper helper) {
        return call.strict(a -> Sql.when(
                Sql.fill("length($0) = $1", a.get(0), call.sql().of(Idiom.BYTE_LENGTH, a.get(0))),
                Sql.fill(template, a.get(0)),
                call.sql().helper(helper, a.toArray())));
    }

    private static String filling(List<Term> a) {
        return Sql.fill("repeat($2, CAST(greatest($1 - length($0), 0) AS INTEGER))", a.toArray());
    }

    /** Moves operands 1 and 2, a start and an end, to within a size, and hands over the start and the length. */
    static String span(List<Term> a, String size, BinaryOperator<String> body) {
        String from = Sql.fill("CAST(least(greatest($0, 0), $1) AS INTEGER)", a.get(1), size);
        return body.apply(from, Sql.fill("CAST(greatest(least($0, $1), $2) - $2 AS INTEGER)", a.get(2), size, from));
    }
}
