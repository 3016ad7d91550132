package dev.edk.cli.command;

import dev.edk.cli.render.Outcome;
import dev.edk.cli.render.Terminal;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.export.Draft;
import dev.edk.internal.read.CommitReader;
import java.io.IOException;
import java.nio.file.CopyOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that does something, as opposed to a group of commands. */
public abstract class LeafCommand {
    @Option(names = "--json", description = "Print one JSON envelope instead of text.")
    boolean json;

    public abstract Outcome run(Terminal terminal) throws IOException;

    public static void refuseExisting(Path file, boolean overwrite) {
        Draft.refuseExisting(file, replacing(overwrite));
    }

    /** Refuses a protected path first, so that nobody is told to pass --overwrite in vain. */
    static void refuseOutput(CommitReader reader, Path file, boolean overwrite) {
        reader.refuseAsOutput(file);
        refuseExisting(file, overwrite);
    }

    public static CopyOption[] replacing(boolean overwrite) {
        return overwrite ? new CopyOption[] {StandardCopyOption.REPLACE_EXISTING} : new CopyOption[0];
    }

    static OptionalLong optional(@Nullable Long number) {
        return number == null ? OptionalLong.empty() : OptionalLong.of(number);
    }

    /** Writes a whole file or nothing. */
    static void write(Path file, String text) {
        try (Draft draft = Draft.of(file)) {
            Files.writeString(draft.open(), text);
            draft.publish();
        } catch (IOException e) {
            throw EdkException.io("write " + file, e);
        }
    }
}
