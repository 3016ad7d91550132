package dev.edk.internal.database;

import dev.edk.diagnostic.Code;
import dev.edk.graph.Provenance;
import java.util.Optional;

/** A JDBC database. Its password is never here: only the name of the environment variable that holds it. */
public record Database(String url, Optional<String> user, Optional<String> passwordVariable) {
    public Database {
        if (url.matches("(?is).*(password|pwd)\\s*=.*|.*//[^/@]*:[^/@]*@.*|jdbc:oracle:\\w+:[^@]+/[^@]+@.*")) {
            throw Code.INVALID_ARGUMENT.error(
                    "The JDBC URL holds a password, which would be stored with the template.",
                    "Take it out, and name its environment variable with .passwordFrom(...).");
        }
        if (passwordVariable.filter(name -> !name.matches("[A-Z_][A-Z0-9_]*")).isPresent()) {
            throw Code.INVALID_ARGUMENT.error(
                    "passwordFrom takes the name of an environment variable, in capitals, and not the password.");
        }
    }

    /** The URL without its parameters and any login, either of which may be a secret. */
    public String shown() {
        String bare = url.replaceFirst("(?s)[?;].*", "").replaceFirst("//[^/@]*@", "//");
        // Some drivers start their parameters with a colon, a slash or a bracket.
        return bare.matches("(?s).*(//[^/]|@).*") ? bare.replaceFirst("(?s)[:/(,][\\w.-]*\\s*=.*", "") : bare;
    }

    /** A driver's message, which may repeat the URL or a parameter's value. */
    public String withoutParameters(String message) {
        String text = message.replace(url, shown());
        for (String parameter : url.split("[?;&,]", -1)) {
            String[] parts = parameter.split("=", 2);
            if (parts.length == 2 && !parts[1].isEmpty() && Provenance.namesSecret(parts[0])) {
                text = text.replace(parts[1], "***");
            }
        }
        return text;
    }

    @Override
    public String toString() {
        return shown();
    }
}
