package dev.edk.cli.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;

/** The files that the command carries. */
public final class Resources {
    private Resources() {}

    /** The version in the tool's jar. */
    public static String version() {
        return Objects.requireNonNullElse(Resources.class.getPackage().getImplementationVersion(), "unpackaged");
    }

    /** A name that does not start with a slash is one of the command's own. */
    public static String text(String name) throws IOException {
        String path = name.startsWith("/") ? name : "/dev/edk/cli/" + name;
        try (InputStream in = requireNonNull(Resources.class.getResourceAsStream(path), name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
