package dev.edk.internal.workspace.disk;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Lists its steps, each with the folder that it touches. Like a dead process, it may fail one step and all after it. */
final class WatchedDisk implements Disk {
    final List<String> steps = new ArrayList<>();
    private final int lifetime;

    WatchedDisk() {
        this(Integer.MAX_VALUE);
    }

    WatchedDisk(int lifetime) {
        this.lifetime = lifetime;
    }

    boolean died() {
        return steps.size() > lifetime;
    }

    private synchronized void step(String kind, Path path) throws IOException {
        steps.add(kind + " "
                + (Files.isDirectory(path)
                        ? path.getFileName()
                        : path.getParent().getFileName() + "/"));
        if (died()) {
            throw new IOException("unplugged");
        }
    }

    @Override
    public void write(Path file, byte[] content) throws IOException {
        if (!died()) {
            Files.write(file, Arrays.copyOf(content, content.length / 2));
        }
        step("write", file);
        Disk.super.write(file, content);
    }

    @Override
    public void sync(Path path) throws IOException {
        step("sync", path);
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        step("rename", to);
        Disk.super.rename(from, to);
    }

    @Override
    public void create(Path from, Path to) throws IOException {
        step("create", to);
        Disk.super.create(from, to);
    }

    @Override
    public void delete(Path path) throws IOException {
        step("delete", path);
        Disk.super.delete(path);
    }
}
