package dev.edk.cli.render;

import dev.edk.deploy.Listener;
import dev.edk.internal.text.Text;
import java.util.OptionalDouble;
import java.util.Timer;
import java.util.TimerTask;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** One line on a terminal that shows what is running, redrawn while it runs and wiped afterwards. */
public final class Progress implements Listener, AutoCloseable {
    private static final String SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
    private static final String WIPE = "\r\u001B[K";
    private static final long TICK_MILLIS = 120;

    private final Terminal terminal;
    private final Timer timer = new Timer("edk-progress", true);
    private Supplier<String> line = () -> "";
    private boolean saidWaiting;
    private boolean closed;
    private int tick;

    public Progress(Terminal terminal) {
        this.terminal = terminal;
        if (terminal.interactive()) {
            timer.schedule(
                    new TimerTask() {
                        @Override
                        public void run() {
                            draw();
                        }
                    },
                    4 * TICK_MILLIS,
                    TICK_MILLIS);
        }
    }

    private synchronized void draw() {
        if (!closed) {
            terminal.err().print(WIPE + SPINNER.charAt(tick++ % SPINNER.length()) + " " + line.get());
            terminal.err().flush();
        }
    }

    @Override
    public synchronized void waiting() {
        if (!saidWaiting) {
            terminal.status("Waiting for another command that is writing to the workspace");
        }
        saidWaiting = true;
    }

    @Override
    public synchronized void started(String stream, Supplier<OptionalDouble> progress) {
        long start = System.nanoTime();
        line = () -> Text.shorten(Text.printable(stream), 50) + "  "
                + ReportView.time((System.nanoTime() - start) / 1_000_000)
                + progress.get().stream()
                        .mapToObj(part -> "  " + Math.round(100 * part) + "%")
                        .collect(Collectors.joining());
    }

    @Override
    public synchronized void finished(String stream) {
        line = () -> "";
    }

    @Override
    public synchronized void close() {
        closed = true;
        timer.cancel();
        if (tick > 0) {
            terminal.err().print(WIPE);
            terminal.err().flush();
        }
    }
}
