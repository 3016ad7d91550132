package dev.edk.internal.table;

import dev.edk.diagnostic.Code;
import dev.edk.internal.text.Text;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** An Iceberg REST catalog. {@code secrets} has, for each property that is a secret, only the environment variable that holds it. */
public record RestCatalog(String uri, Map<String, String> properties, Map<String, String> secrets) {
    public RestCatalog {
        properties = Collections.unmodifiableMap(new TreeMap<>(properties));
        secrets = Collections.unmodifiableMap(new TreeMap<>(secrets));
        if (!uri.matches("(?i)https?://[^/@?#\\s]+(/[^?#\\s]*)?")) {
            throw Code.INVALID_ARGUMENT.error(
                    "A catalog's address is an http or https URL with no user, password or query.",
                    "Write it as in https://catalog.example.com/api, and log in with .tokenFrom(...) or .credentialFrom(...).");
        }
        for (String key : properties.keySet()) {
            if (key.matches("(?i).*(token|credential|secret.*|password|authorization|api.?key)")) {
                throw Code.INVALID_ARGUMENT.error(
                        "The property " + Text.quote(key) + " is a secret, which would be stored with the template.",
                        "Name its environment variable with .tokenFrom(...) or .credentialFrom(...).");
            }
        }
        if (!secrets.values().stream().allMatch(name -> name.matches("[A-Z_][A-Z0-9_]*"))) {
            throw Code.INVALID_ARGUMENT.error(
                    "tokenFrom and credentialFrom take the name of an environment variable, in capitals, and not the secret.");
        }
    }
}
