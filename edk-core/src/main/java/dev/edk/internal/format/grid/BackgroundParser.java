package dev.edk.internal.format.grid;

import dev.edk.internal.format.spelling.Grid;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Parses a grid on a thread of its own, while the calling one takes the rows. */
final class BackgroundParser {
    /** A batch is full at about so many characters and cells. */
    private static final int BATCH_SIZE = 1 << 16;

    private static final int QUEUED_BATCHES = 4;

    /** An empty batch marks the end. */
    private final BlockingQueue<List<Grid.Line>> batches = new ArrayBlockingQueue<>(QUEUED_BATCHES);

    private volatile boolean wanted = true;
    private List<Grid.Line> batch = new ArrayList<>();
    private long size;

    private BackgroundParser() {}

    static void read(Grid.Rows source, Grid.Visitor visitor) throws IOException {
        BackgroundParser rows = new BackgroundParser();
        CompletableFuture<Void> parsing =
                CompletableFuture.runAsync(() -> rows.parse(source), work -> new Thread(work, "edk-rows").start());
        rows.take(visitor);
        try {
            parsing.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof UncheckedIOException io) {
                throw io.getCause();
            }
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException known ? known : e;
        }
    }

    private void parse(Grid.Rows source) {
        try {
            source.read(line -> {
                batch.add(line);
                for (Grid.Cell cell : line.cells()) {
                    size += 1 + cell.text().length();
                }
                if (size >= BATCH_SIZE) {
                    send();
                }
                return wanted;
            });
            if (!batch.isEmpty()) {
                send();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            batch = List.of();
            send();
        }
    }

    private void send() {
        try {
            batches.put(batch);
        } catch (InterruptedException e) {
            throw new IllegalStateException("Nothing else knows this thread", e);
        }
        batch = new ArrayList<>();
        size = 0;
    }

    /** It waits for the last batch in any case, so that the parser has let go of the file. */
    private void take(Grid.Visitor visitor) throws IOException {
        List<Grid.Line> lines = next();
        try {
            for (; !lines.isEmpty(); lines = next()) {
                for (Grid.Line line : lines) {
                    if (!visitor.visit(line)) {
                        return;
                    }
                }
            }
        } finally {
            wanted = false;
            while (!lines.isEmpty()) {
                lines = next();
            }
        }
    }

    private List<Grid.Line> next() {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return batches.take();
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
