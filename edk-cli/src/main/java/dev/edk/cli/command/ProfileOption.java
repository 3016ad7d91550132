package dev.edk.cli.command;

import dev.edk.engine.Profile;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The profile that limits a command. */
final class ProfileOption {
    @Option(
            names = "--profile",
            paramLabel = "FILE",
            description =
                    "JSON with the list \"operators\", and for `mcp` \"tools\". The rest are unknown. Default: $$EDK_PROFILE.")
    @Nullable
    Path file;

    Profile read() {
        String fromEnvironment = System.getenv().getOrDefault("EDK_PROFILE", "");
        return file != null
                ? Profile.read(file)
                : fromEnvironment.isEmpty() ? Profile.EVERYTHING : Profile.read(Path.of(fromEnvironment));
    }
}
