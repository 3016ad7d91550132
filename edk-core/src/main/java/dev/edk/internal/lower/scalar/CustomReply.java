package dev.edk.internal.lower.scalar;

import dev.edk.diagnostic.Code;
import dev.edk.internal.function.CustomCode;
import dev.edk.internal.program.Failures;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.value.Sha256;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads, in SQL, what the author's own code has answered. */
public record CustomReply(CallSite site, CustomCode code) {
    /** What a function or a grouper gives for a value that is not null. */
    static String call(CallSql call) {
        CustomReply reply = new CustomReply(call.site(), call.settings().code(1));
        return call.strict(a -> call.sql().letOnce(reply.ask(a.get(0)), reply::result));
    }

    /** The reply to an operand that is not null. Asking never fails. */
    public Term ask(Term operand) {
        String name = "edk_custom_" + Sha256.of(code.bundle()).substring(0, 16);
        site.functions().accept(name, code.bundle());
        return parse(site.sql().of(Idiom.HELPER, name, site.text().json(operand)));
    }

    /** For each of the code's audit figures, its value in a reply. */
    public Map<String, String> figures(Term reply) {
        Sql sql = site.sql();
        Map<String, String> values = new LinkedHashMap<>();
        for (int i = 0; i < code.figures().size(); i++) {
            String figure = Sql.when(
                    sql.field(reply, "failure") + " IS NULL",
                    sql.of(Idiom.LIST_ELEMENT, sql.field(reply, "figures"), i));
            values.put(code.figures().get(i), figure);
        }
        return values;
    }

    public Term parse(String json) {
        Sql sql = site.sql();
        Type reply = CustomReply.reply(code.result());
        return new Term(sql.of(Idiom.FROM_JSON, json, sql.type(reply), sql.text(sql.type(reply))), reply);
    }

    /** Fails if the code did. */
    public String result(Term reply) {
        Sql sql = site.sql();
        return sql.let(
                reply,
                bound -> Sql.when(
                        sql.field(bound, "failure") + " IS NULL",
                        sql.field(bound, "result"),
                        site.fail(
                                Code.CUSTOM_CODE_FAILED,
                                Failures.escape(code.name()) + " $0",
                                sql.field(bound, "failure").sql(),
                                code.result())));
    }

    /** The JSON that the author's code answers in, which carries any failure too. */
    public static Type reply(Type result) {
        return Type.struct(
                new Field("result", result.orNull()),
                new Field("figures", Type.array(Type.INTEGER)),
                new Field("failure", Type.STRING.orNull()));
    }

    /** What the second pass of a grouper is asked about. */
    public static Type pair(Type overview, Type value) {
        return Type.struct(new Field("overview", overview), new Field("value", value));
    }
}
