package dev.edk.internal.graph;

import dev.edk.diagnostic.Code;
import java.util.Optional;

/** A JDBC database. Its password is never here: only the name of the environment variable that holds it. */
public record Database(String url, Optional<String> user, Optional<String> passwordVariable) {
    public Database {
        if (url.matches("(?is).*(password|pwd)\\s*=.*|.*//[^/@]*:[^/@]*@.*|jdbc:oracle:\\w+:[^@]+/[^@]+@.*")) {
            throw Code.INVALID_ARGUMENT
                    .because("The JDBC URL holds a password, which would be stored with the template.")
                    .withHelp("Take it out, and name its environment variable with .passwordFrom(...).")
                    .error();
        }
        if (passwordVariable.filter(name -> !name.matches("[A-Z_][A-Z0-9_]*")).isPresent()) {
            throw Code.INVALID_ARGUMENT
                    .because(
                            "passwordFrom takes the name of an environment variable, in capitals, and not the password.")
                    .error();
        }
    }
}
