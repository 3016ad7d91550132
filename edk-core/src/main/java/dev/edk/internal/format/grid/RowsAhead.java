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
final class RowsAhead {
    /** A parcel is full at about so many characters and cells. */
    private static final int PARCEL = 1 << 16;

    private static final int PARCELS = 4;

    /** An empty one is the last. */
    private final BlockingQueue<List<Grid.Line>> parcels = new ArrayBlockingQueue<>(PARCELS);

    private volatile boolean wanted = true;
    private List<Grid.Line> parcel = new ArrayList<>();
    private long size;

    private RowsAhead() {}

    static void read(Grid.Rows source, Grid.Visitor visitor) throws IOException {
        RowsAhead rows = new RowsAhead();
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
                parcel.add(line);
                for (Grid.Cell cell : line.cells()) {
                    size += 1 + cell.text().length();
                }
                if (size >= PARCEL) {
                    send();
                }
                return wanted;
            });
            if (!parcel.isEmpty()) {
                send();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            parcel = List.of();
            send();
        }
    }

    private void send() {
        try {
            parcels.put(parcel);
        } catch (InterruptedException e) {
            throw new IllegalStateException("Nothing else knows this thread", e);
        }
        parcel = new ArrayList<>();
        size = 0;
    }

    /** It waits for the last parcel in any case, so that the parser has let go of the file. */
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
                    return parcels.take();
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
