package dev.edk.cli.command;

import dev.edk.cli.render.Outcome;
import dev.edk.cli.render.Terminal;
import dev.edk.diagnostic.Code;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The help of {@code edk fetch}, which the start script carries out before Java starts. */
@Command(description = "Fetch optional modules now, and not on their first use, and list their jars.")
public final class FetchCommand extends LeafCommand {
    @Parameters(paramLabel = "NAME", arity = "1..*", description = "spark, s3, iceberg, delta, mariadb, sqlite or h2.")
    List<String> names;

    @Override
    public Outcome run(Terminal terminal) {
        throw Code.INVALID_USAGE.error(
                "Only the start script bin/edk fetches, and it takes no options for that.",
                "Run `bin/edk fetch " + String.join(" ", names) + "`. docs/connectors.md shows other ways.");
    }
}
