package dev.edk.cli.command;

import dev.edk.cli.render.Outcome;
import dev.edk.cli.render.Terminal;
import dev.edk.deploy.Batch;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code edk stream append}, {@code upsert} and {@code remove}. */
abstract class FeedCommand extends ChangeCommand {
    @Parameters(index = "0", paramLabel = "STREAM", description = "A feed, as in \"Writeable.Uses\".")
    String name;

    @Parameters(index = "1", paramLabel = "FILE", description = "CSV, JSON, JSON Lines, Parquet or xlsx.")
    Path file;

    @ArgGroup(exclusive = false)
    @Nullable
    Origin origin;

    static final class Origin {
        @Option(
                names = "--producer",
                required = true,
                paramLabel = "NAME",
                description = "Who numbers the batches, so that a retry counts once.")
        String producer;

        @Option(
                names = "--sequence",
                required = true,
                paramLabel = "N",
                description = "The batch's number. It changes nothing unless that is above the producer's last.")
        long sequence;
    }

    final Outcome write(Terminal terminal, Batch.Verb verb) {
        Batch batch =
                (origin == null ? Batch.of() : Batch.from(origin.producer, origin.sequence)).file(verb, name, file);
        return change(terminal, "Wrote to " + name, (edk, options) -> edk.write(batch, options));
    }

    @Command(name = "append", description = "Add a file's rows to a feed, and recompute what depends on it.")
    static final class Append extends FeedCommand {
        @Override
        public Outcome run(Terminal terminal) {
            return write(terminal, Batch.Verb.APPEND);
        }
    }

    @Command(name = "upsert", description = "Add a file's rows to a feed, in place of those with their keys.")
    static final class Upsert extends FeedCommand {
        @Override
        public Outcome run(Terminal terminal) {
            return write(terminal, Batch.Verb.UPSERT);
        }
    }

    @Command(name = "remove", description = "Take the rows with a file's keys out of a feed.")
    static final class Remove extends FeedCommand {
        @Override
        public Outcome run(Terminal terminal) {
            return write(terminal, Batch.Verb.REMOVE);
        }
    }
}
