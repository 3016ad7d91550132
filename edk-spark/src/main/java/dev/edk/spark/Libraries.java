package dev.edk.spark;

import com.google.re2j.Pattern;
import dev.edk.internal.format.Jars;
import dev.edk.internal.sql.Helper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkContext;

/** Sends executors the jars that helpers and the author's own code run on. */
final class Libraries {
    private static final Map<Path, Path> JARS = new HashMap<>();

    private Libraries() {}

    static synchronized void send(SparkContext context) throws IOException {
        for (Class<?> type : List.of(Helper.class, Libraries.class, Pattern.class)) {
            Path source = Jars.of(type);
            if (!JARS.containsKey(source)) {
                JARS.put(source, Files.isDirectory(source) ? pack(source) : source);
            }
            context.addJar(JARS.get(source).toUri().toString());
        }
    }

    /** In an IDE, a library is a folder of classes. */
    private static Path pack(Path classes) throws IOException {
        Path jar = Files.createTempFile("edk-", ".jar");
        jar.toFile().deleteOnExit();
        Jars.pack(classes, jar);
        return jar;
    }
}
