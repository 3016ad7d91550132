package dev.edk.tests.workspace;

import static dev.edk.tests.Sandbox.problem;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Edk;
import dev.edk.deploy.Snapshot;
import dev.edk.diagnostic.Code;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.Template;
import dev.edk.engine.Settings;
import dev.edk.internal.connector.Jars;
import dev.edk.internal.workspace.Patience;
import dev.edk.internal.workspace.disk.Disk;
import dev.edk.internal.workspace.disk.DiskWorkspace;
import dev.edk.tests.Programs;
import dev.edk.tests.Sandbox;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The library twice in one JVM, as two web applications have it. */
@Tag("disk")
class TwoCopiesTest extends Sandboxed {
    /** Runs in a process of its own, and prints whether anyone has a lock on a file. */
    static final class Outsider {
        public static void main(String[] arguments) throws IOException {
            try (FileChannel file = FileChannel.open(Path.of(arguments[0]), StandardOpenOption.WRITE)) {
                System.out.print(file.tryLock() == null);
            }
        }
    }

    private boolean locked(String file) throws IOException {
        return Boolean.parseBoolean(Programs.run(
                List.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        Jars.of(Outsider.class).toString(),
                        Outsider.class.getName(),
                        file),
                box.root.resolve("workspace")));
    }

    private Object otherCopy() throws IOException, ReflectiveOperationException {
        ClassLoader libraries = new ClassLoader(getClass().getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (name.startsWith("dev.edk.")) {
                    throw new ClassNotFoundException(name);
                }
                return super.loadClass(name, resolve);
            }
        };
        ClassLoader loader =
                new URLClassLoader(new URL[] {Jars.of(Edk.class).toUri().toURL()}, libraries);
        Class<?> disk = loader.loadClass(Disk.class.getName());
        assertThat(disk).isNotSameAs(Disk.class);
        return loader.loadClass(DiskWorkspace.class.getName())
                .getConstructor(Path.class, disk)
                .newInstance(
                        box.root.resolve("workspace"), disk.getField("REAL").get(null));
    }

    private void deploy(long value) {
        box.deploy(new SourceBuilder("V").value(value));
    }

    @Test
    void eachReaderStaysPinnedWhenTheOtherLeaves() throws Exception {
        // An engine that may spill into the workspace holds a lock of its own in that file.
        box = new Sandbox(box.root, Sandbox.settings(Sandbox.ENGINE).withSpillFolder(box.root));
        deploy(0);
        Object other = otherCopy();
        Path file;
        AutoCloseable theirs;
        try (Snapshot ours = box.edk.snapshot()) {
            file = ours.files("Writeable.V").get(0);
            ((AutoCloseable) other.getClass()
                            .getMethod("pin", OptionalLong.class)
                            .invoke(other, OptionalLong.empty()))
                    .close();
            assertThat(locked("pins")).isTrue();
            theirs = (AutoCloseable)
                    other.getClass().getMethod("pin", OptionalLong.class).invoke(other, OptionalLong.empty());
        }
        for (long value = 1; value <= 11; value++) {
            deploy(value);
        }
        assertThat(file).exists();
        assertThat(locked("pins")).isTrue();
        theirs.close();
        deploy(11);
        assertThat(file).doesNotExist();
        assertThat(locked("pins")).isFalse();
    }

    @Test
    void aSecondWriterIsBusyAndTheFirstKeepsItsLock() throws Exception {
        deploy(0);
        Object other = otherCopy();
        Class<?> patience = other.getClass().getClassLoader().loadClass(Patience.class.getName());
        AutoCloseable writer = (AutoCloseable) other.getClass()
                .getMethod("begin", patience)
                .invoke(other, patience.getConstructor(Duration.class).newInstance(Duration.ZERO));
        try (writer) {
            Edk impatient =
                    Edk.open(box.root.resolve("workspace"), Settings.defaults().withLockTimeout(Duration.ZERO));
            assertThat(problem(() -> impatient.deploy(Template.of(new SourceBuilder("V").value(1L)), box.root))
                            .code())
                    .isEqualTo(Code.WORKSPACE_BUSY);
            assertThat(locked("lock")).isTrue();
        }
        deploy(2);
        assertThat(box.get("Writeable.V")).isEqualTo("2");
    }
}
