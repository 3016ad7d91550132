package dev.edk.cli.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;

/** The files that the command carries. */
public final class Resources {
    private Resources() {}

    public static String text(String name) throws IOException {
        try (InputStream in = requireNonNull(Resources.class.getResourceAsStream("/dev/edk/cli/" + name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
