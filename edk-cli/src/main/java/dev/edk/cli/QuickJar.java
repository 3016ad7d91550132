package dev.edk.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Locale;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/** Repacks the two libraries that slow a start most, DuckDB's driver and picocli, as one quick.jar. */
final class QuickJar {
    private QuickJar() {}

    static void write(Path libraries, Path folder) throws IOException {
        try (ZipFile driver = new ZipFile(libraries.resolve("duckdb_jdbc.jar").toFile());
                ZipFile parser = new ZipFile(libraries.resolve("picocli.jar").toFile());
                ZipOutputStream out = new ZipOutputStream(
                        new BufferedOutputStream(Files.newOutputStream(folder.resolve("quick.jar"))))) {
            out.setLevel(0);
            addDriver(driver, out, folder);
            for (ZipEntry entry : Collections.list(parser.entries())) {
                if (entry.getName().matches("picocli/.*\\.class")) {
                    out.putNextEntry(new ZipEntry(entry.getName()));
                    out.write(archivable(parser.getInputStream(entry).readAllBytes()));
                }
            }
        }
    }

    /** The driver unpacks its native library at every start, unless it lies beside a jar that lacks it. */
    private static void addDriver(ZipFile driver, ZipOutputStream out, Path folder) throws IOException {
        String system =
                System.getProperty("os.name").toLowerCase(Locale.ROOT).replaceFirst("^(mac|windows|linux).*", "$1");
        String processor =
                System.getProperty("os.arch").replace("aarch64", "arm64").replace("x86_64", "amd64");
        for (ZipEntry entry : Collections.list(driver.entries())) {
            String name = entry.getName();
            if (!name.startsWith("libduckdb")) {
                byte[] content = driver.getInputStream(entry).readAllBytes();
                out.putNextEntry(new ZipEntry(name));
                out.write(name.endsWith("/JfrMemoryMonitor.class") ? withoutFlightRecorder(content) : content);
            } else if (name.matches("libduckdb_java\\.so_" + system + "[a-z]*_" + processor)) {
                Files.copy(driver.getInputStream(entry), folder.resolve(name));
            }
        }
    }

    /**
     * The driver starts the flight recorder if it finds that class, and has no setting against it. So it gets another name to look
     * for, of the same length.
     */
    private static byte[] withoutFlightRecorder(byte[] classFile) {
        return new String(classFile, ISO_8859_1)
                .replace("jdk.jfr.FlightRecorder", "no.such.FlightRecorder")
                .getBytes(ISO_8859_1);
    }

    /** picocli is compiled for Java 5, and the JVM archives no class that old. */
    private static byte[] archivable(byte[] classFile) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        new ClassReader(classFile)
                .accept(
                        new ClassVisitor(Opcodes.ASM9, writer) {
                            @Override
                            public void visit(
                                    int version,
                                    int access,
                                    String name,
                                    String signature,
                                    String parent,
                                    String[] interfaces) {
                                super.visit(Opcodes.V1_7, access, name, signature, parent, interfaces);
                            }
                        },
                        ClassReader.SKIP_FRAMES);
        return writer.toByteArray();
    }
}
