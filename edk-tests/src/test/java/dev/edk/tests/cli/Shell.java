package dev.edk.tests.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.cli.Main;
import dev.edk.cli.render.Terminal;
import dev.edk.deploy.Cancellation;
import dev.edk.tests.Sandbox;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Runs the command in this process. */
public record Shell(Path home, String typed, Cancellation cancellation) {
    public record Done(int code, String out, String err) {}

    public Shell(Path root) {
        this(root.resolve("home"), null, new Cancellation());
    }

    public Done run(OutputStream out, Object... arguments) {
        StringWriter err = new StringWriter();
        int code = Main.run(
                new Terminal(
                        new ByteArrayInputStream(String.valueOf(typed).getBytes(UTF_8)),
                        out,
                        new PrintWriter(err),
                        Sandbox.place(home),
                        typed != null,
                        cancellation),
                Stream.of(arguments).map(Object::toString).toArray(String[]::new));
        return new Done(code, out instanceof ByteArrayOutputStream bytes ? bytes.toString(UTF_8) : "", err.toString());
    }

    public Done run(Object... arguments) {
        return run(new ByteArrayOutputStream(), arguments);
    }

    public String ok(Object... arguments) {
        Done done = run(arguments);
        assertThat(done.code()).as(done.err()).isZero();
        return done.out();
    }

    public void fails(int code, String words, Object... arguments) {
        Done done = run(arguments);
        assertThat(done.err()).contains(words).doesNotContain("\tat ");
        assertThat(done.code()).isEqualTo(code);
    }
}
