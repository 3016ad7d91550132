package dev.edk.internal.database;

import dev.edk.diagnostic.Code;
import dev.edk.graph.Provenance;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Names;
import java.util.Optional;

/** A JDBC database. Its password is never here: only the name of the environment variable that holds it. */
public record Database(String url, Optional<String> user, Optional<String> passwordVariable) {
    public Database {
        if (url.matches("(?is).*(password|pwd)\\s*=.*|.*//[^/@]*:[^/@]*@.*|jdbc:oracle:\\w+:[^@]+/[^@]+@.*")) {
            throw Code.INVALID_ARGUMENT.error(
                    "The JDBC URL holds a password, which would be stored with the template.",
                    "Take it out, and name its environment variable with .passwordFrom(...).");
        }
        if (url.startsWith(NAMED) && (user.isPresent() || passwordVariable.isPresent())) {
            throw Code.INVALID_ARGUMENT.error(
                    "A data source logs in by itself.", "Leave out user and passwordFrom after Jdbc.named.");
        }
        if (passwordVariable.filter(name -> !name.matches("[A-Z_][A-Z0-9_]*")).isPresent()) {
            throw Code.INVALID_ARGUMENT.error(
                    "passwordFrom takes the name of an environment variable, in capitals, and not the password.");
        }
    }

    private static final String NAMED = "datasource:";

    /** One of the program's own, which the settings have under a name. */
    public static Database named(String name) {
        Names.check("data source", name);
        return new Database(NAMED + name, Optional.empty(), Optional.empty());
    }

    public Optional<String> dataSourceName() {
        return Optional.of(url).filter(any -> url.startsWith(NAMED)).map(any -> url.substring(NAMED.length()));
    }

    /** The URL without its parameters and any login, either of which may be a secret. */
    public String shown() {
        if (dataSourceName().isPresent()) {
            return "the data source " + Text.quote(dataSourceName().get());
        }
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
