package dev.edk.tests.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.edk.tests.Programs;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Headless Chromium on local files, driven through the pipe of its DevTools protocol. */
final class Browser implements AutoCloseable {
    static final int DESKTOP = 1400;
    static final int PHONE = 390;
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Process process;
    private final InputStream replies;
    private final List<JsonNode> events = new ArrayList<>();
    private final Map<String, Object> session = new HashMap<>();
    private int calls;

    Browser(Path folder) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                // Chromium reads from descriptor 3 and writes to 4.
                "sh",
                "-c",
                "exec \"$@\" 3<&0 4>&1 </dev/null >&2",
                "sh",
                Programs.require("chromium", Stream.empty()).toString(),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--remote-debugging-pipe",
                "--user-data-dir=" + folder.resolve("profile")));
        if (Programs.asRoot()) {
            command.add("--no-sandbox");
        }
        process = new ProcessBuilder(command)
                .redirectError(folder.resolve("chromium.log").toFile())
                .start();
        // A browser that hangs must not hang the build.
        CompletableFuture.delayedExecutor(10, TimeUnit.MINUTES).execute(process::destroyForcibly);
        replies = new BufferedInputStream(process.getInputStream());
        String target = call("Target.createTarget", Map.of("url", "about:blank"))
                .path("targetId")
                .asText();
        session.put(
                "sessionId",
                call("Target.attachToTarget", Map.of("targetId", target, "flatten", true))
                        .path("sessionId")
                        .asText());
        for (String domain : List.of("Page", "Runtime", "Network")) {
            call(domain + ".enable", Map.of());
        }
    }

    private JsonNode read() throws IOException {
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        for (int next = replies.read(); next != 0; next = replies.read()) {
            assertThat(next).as("Chromium has ended").isPositive();
            message.write(next);
        }
        return JSON.readTree(message.toByteArray());
    }

    private JsonNode call(String method, Map<String, Object> parameters) throws IOException {
        Map<String, Object> request = new HashMap<>(session);
        request.putAll(Map.of("id", ++calls, "method", method, "params", parameters));
        process.getOutputStream().write((JSON.writeValueAsString(request) + "\0").getBytes(UTF_8));
        process.getOutputStream().flush();
        JsonNode reply = read();
        for (; reply.path("id").asInt() != calls; reply = read()) {
            events.add(reply);
        }
        assertThat(reply.findValues("error")).isEmpty();
        return reply.path("result");
    }

    private Stream<JsonNode> events(String method) {
        return events.stream().filter(event -> event.path("method").asText().equals(method));
    }

    void open(Path page, int width) throws IOException {
        call(
                "Emulation.setDeviceMetricsOverride",
                Map.of(
                        "width",
                        width,
                        "height",
                        width == PHONE ? 844 : 1000,
                        "deviceScaleFactor",
                        1,
                        "mobile",
                        width == PHONE));
        call("Emulation.setEmulatedMedia", Map.of("media", ""));
        events.clear();
        String loader = call("Page.navigate", Map.of("url", page.toUri().toString()))
                .path("loaderId")
                .asText();
        call("Page.setLifecycleEventsEnabled", Map.of("enabled", true));
        while (events("Page.lifecycleEvent")
                .map(event -> event.path("params"))
                .noneMatch(event -> event.path("name").asText().equals("load")
                        && event.path("loaderId").asText().equals(loader))) {
            events.add(read());
        }
    }

    /** What the page has asked for since it was opened, itself included. */
    List<String> requests() {
        return events("Network.requestWillBeSent")
                .map(event -> event.at("/params/request/url").asText())
                .toList();
    }

    /** The value of an expression, once what was done before it has been drawn. No script may have failed. */
    JsonNode evaluate(String expression) throws IOException {
        JsonNode result = call(
                "Runtime.evaluate",
                Map.of(
                        "expression",
                        "new Promise(done => requestAnimationFrame(() => setTimeout(done))).then(() => " + expression
                                + ")",
                        "awaitPromise",
                        true,
                        "returnByValue",
                        true));
        assertThat(result.findValues("exceptionDetails")).isEmpty();
        assertThat(events("Runtime.exceptionThrown")).isEmpty();
        return result.at("/result/value");
    }

    /** A function of each element that the selector finds, leaving out null. */
    List<String> each(String selector, String function) throws IOException {
        List<String> values = new ArrayList<>();
        evaluate("[...document.querySelectorAll(" + JSON.writeValueAsString(selector) + ")].map(" + function
                        + ").filter(value => value != null)")
                .forEach(value -> values.add(value.asText()));
        return values;
    }

    /** The text that a reader sees in each. */
    List<String> texts(String selector) throws IOException {
        return each(selector, "e => e.innerText.trim().replace(/\\s+/g, ' ')");
    }

    void scrollTo(String selector) throws IOException {
        assertThat(each(selector, "e => e.scrollIntoView() ?? ''")).hasSize(1);
    }

    /** With the mouse, so that nothing may cover it. */
    void click(String selector) throws IOException {
        assertThat(each(selector, "e => e.scrollIntoView({block: 'center', inline: 'center'}) ?? ''"))
                .hasSize(1);
        JsonNode box = evaluate(
                "document.querySelector(" + JSON.writeValueAsString(selector) + ").getClientRects()[0].toJSON()");
        for (String type : List.of("mousePressed", "mouseReleased")) {
            call(
                    "Input.dispatchMouseEvent",
                    Map.of(
                            "type",
                            type,
                            "button",
                            "left",
                            "clickCount",
                            1,
                            "x",
                            box.path("x").asDouble() + box.path("width").asDouble() / 2,
                            "y",
                            box.path("y").asDouble() + box.path("height").asDouble() / 2));
        }
    }

    void type(String text) throws IOException {
        call("Input.insertText", Map.of("text", text));
    }

    void press(String key) throws IOException {
        call("Input.dispatchKeyEvent", Map.of("type", "keyDown", "key", key));
    }

    /** Lays the page out for paper from now on. */
    void print() throws IOException {
        call("Emulation.setEmulatedMedia", Map.of("media", "print"));
    }

    /** Leaves what is in view in target/screenshots, for people to look at. */
    void screenshot(String name) throws IOException {
        int width = evaluate("innerWidth").asInt();
        Files.write(
                Files.createDirectories(Path.of("target/screenshots")).resolve(name + "-" + width + ".png"),
                call("Page.captureScreenshot", Map.of()).path("data").binaryValue());
    }

    /** Chromium ends when its pipe does. */
    @Override
    public void close() throws IOException {
        List<ProcessHandle> helpers = process.descendants().toList();
        process.getOutputStream().close();
        process.onExit().join();
        helpers.forEach(ProcessHandle::destroyForcibly);
    }
}
