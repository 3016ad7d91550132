package dev.edk.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.edk.deploy.Edk;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.Template;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** How {@code edk stream get} of one stored number ended, in a JVM of its own. The output holds stderr too. */
record StreamGet(int exitCode, String output) {
    static final String OWN_CLASS_PATH = System.getProperty("java.class.path");

    static StreamGet of(long number, Path home, String classPath, String... javaOptions)
            throws IOException, InterruptedException {
        Edk.open(home.resolve("workspaces/w")).deploy(Template.of(new SourceBuilder("N").value(number)), home);
        List<String> words = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        words.addAll(List.of(javaOptions));
        words.addAll(List.of("dev.edk.cli.Main", "stream", "get", "Writeable.N", "-w", "w"));
        ProcessBuilder command = new ProcessBuilder(words).redirectErrorStream(true);
        command.environment().put("EDK_HOME", home.toString());
        command.environment().put("CLASSPATH", classPath);
        Process process = command.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new StreamGet(process.waitFor(), output);
    }
}
