package dev.edk.cli.render;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.edk.diagnostic.Diagnostic;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The one JSON document that {@code --json} prints. */
public final class Envelope {
    public static final String START = "{\"formatVersion\":1,\"data\":";

    private Envelope() {}

    public static String of(@Nullable Object data, List<Diagnostic> errors, List<Diagnostic> warnings) {
        return START + json(data) + end(errors, warnings);
    }

    public static String end(List<Diagnostic> errors, List<Diagnostic> warnings) {
        return ",\"errors\":" + json(errors.stream().map(Diagnostic::toJson).toList()) + ",\"warnings\":"
                + json(warnings.stream().map(Diagnostic::toJson).toList()) + "}\n";
    }

    static String json(@Nullable Object value) {
        try {
            return new ObjectMapper().writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
