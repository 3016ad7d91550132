package dev.edk.cli.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.edk.deploy.Cancellation;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.workspace.Workspaces;
import dev.edk.internal.workspace.place.Places;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.List;

/**
 * A command's standard streams, home and cancellation. {@code interactive} says that a person is there to
 * see progress and to answer.
 */
public record Terminal(
        InputStream in,
        OutputStream out,
        PrintWriter err,
        String home,
        boolean interactive,
        Cancellation cancellation) {
    public Workspaces workspaces() {
        return Places.ofHome(home);
    }

    public Writer text() {
        return new BufferedWriter(new OutputStreamWriter(out, UTF_8), 1 << 16);
    }

    public void print(String text) throws IOException {
        out.write(text.getBytes(UTF_8));
        out.flush();
    }

    public void status(String line) {
        err.println(line);
        err.flush();
    }

    /** Prints a command's outcome, as one envelope under {@code json}, and gives its exit code. */
    public int show(boolean json, Outcome outcome) throws IOException {
        print(
                json && outcome.data() != null
                        ? Envelope.of(outcome.data(), outcome.errors(), outcome.warnings())
                        : outcome.text().get());
        outcome.warnings().forEach(warning -> status(warning.render("warning")));
        return outcome.errors().isEmpty() ? 0 : fail(false, new EdkException(outcome.errors()));
    }

    /** Reports a failure, and gives its exit code. */
    public int fail(boolean json, EdkException error) {
        status(String.valueOf(error.getMessage()));
        try {
            if (json) {
                print(Envelope.of(null, error.diagnostics(), List.of()));
            }
        } catch (IOException e) {
            /* The error is on stderr already. */
        }
        return error.code().category().exitCode();
    }

    /** Asks a question, and throws unless the answer is yes. */
    public void confirm(String question) throws IOException {
        if (!interactive) {
            throw Code.INVALID_USAGE.error(
                    "This needs a confirmation, and there is no terminal to ask on.", "Pass -y.");
        }
        err.print(question + " [y/N] ");
        err.flush();
        String answer = new BufferedReader(new InputStreamReader(in, UTF_8)).readLine();
        if (answer == null || !answer.strip().matches("(?i)y(es)?")) {
            throw Code.CANCELLED.error("Not confirmed. Nothing was changed.", "");
        }
    }
}
