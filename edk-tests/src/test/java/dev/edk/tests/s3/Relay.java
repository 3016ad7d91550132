package dev.edk.tests.s3;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URLDecoder;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Stands between the product and the server, to record requests and to play a bad network or a strict policy. */
public final class Relay {
    /** What becomes of a request. */
    public enum Fate {
        PASS,
        DENY,
        /** The server is said to be busy. */
        THROTTLE,
        /** The connection ends before the server hears of it. */
        DROP,
        /** The server carries it out, and its reply is lost. */
        LOSE_REPLY,
        /** The last bytes of the reply are lost. */
        CUT_REPLY,
        /** The reply comes late. */
        DELAY,
        /** The server carries it out, and again a moment later. */
        REPEAT,
        /** The connection ends, and the server hears of it only with {@link Bucket#deliverHeld}. */
        HOLD,
        /** Another conditional write is said to be under way. */
        CONFLICT,
        /** The server is said to have carried it out, with nothing to report. */
        PRETEND
    }

    /** A bucket's part in this. */
    interface Rule {
        Fate of(Request request);

        void hold(Work delivery);

        void count(long sent, long received);
    }

    /** {@code target} is the decoded path and query, and {@code head} all before the body. */
    public record Request(String method, String target, String head) {
        public boolean reads(String key) {
            return method.equals("GET") && target.endsWith(key);
        }

        public boolean lists() {
            return target.contains("list-type=2");
        }

        public boolean writes(String folder) {
            return method.equals("PUT") && target.contains("/" + folder + "/");
        }

        public boolean deletes() {
            return method.equals("DELETE") || target.endsWith("?delete");
        }

        public boolean completesUpload() {
            return method.equals("POST") && target.contains("uploadId=");
        }

        public boolean from(String sender) {
            return head.contains("app/" + sender);
        }

        /** The size of the range that it asks for, or 0. */
        public long bytes() {
            Matcher range = Pattern.compile("(?i)\nRange: bytes=(\\d+)-(\\d+)").matcher(head);
            return range.find() ? Long.parseLong(range.group(2)) - Long.parseLong(range.group(1)) + 1 : 0;
        }
    }

    private final ServerSocket listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
    private final Map<String, Rule> rules = new ConcurrentHashMap<>();
    private final int server;

    interface Work {
        void run() throws IOException;
    }

    Relay(int server) throws IOException {
        this.server = server;
        inBackground(() -> {
            while (true) {
                Socket client = listener.accept();
                inBackground(() -> {
                    try (client) {
                        serve(new BufferedInputStream(client.getInputStream()), client.getOutputStream());
                    }
                });
            }
        });
    }

    private static void inBackground(Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException e) {
                /* The client has hung up. */
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    int port() {
        return listener.getLocalPort();
    }

    void rule(String bucket, Rule rule) {
        rules.put(bucket, rule);
    }

    private static String head(InputStream in) throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n", Math.max(0, head.length() - 4)) < 0) {
            int next = in.read();
            if (next < 0) {
                throw new EOFException();
            }
            head.append((char) next);
        }
        return head.toString();
    }

    /** One request for each connection. */
    private void serve(InputStream in, OutputStream out) throws IOException {
        String head = head(in);
        if (head.contains("100-continue")) {
            out.write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(ISO_8859_1));
        }
        Matcher length = Pattern.compile("(?i)\nContent-Length: (\\d+)").matcher(head);
        byte[] body = in.readNBytes(length.find() ? Integer.parseInt(length.group(1)) : 0);
        String[] line = head.split(" ", 3);
        Request request = new Request(line[0], URLDecoder.decode(line[1], UTF_8), head);
        Rule rule = rules.get(line[1].split("[/?]", 3)[1]);
        Fate fate = rule == null ? Fate.PASS : rule.of(request);
        byte[] reply =
                switch (fate) {
                    case DENY -> error(request, "403 Forbidden", "AccessDenied");
                    case THROTTLE -> error(request, "503 Slow Down", "SlowDown");
                    case CONFLICT -> error(request, "409 Conflict", "ConditionalRequestConflict");
                    case PRETEND ->
                        "HTTP/1.1 200 OK\r\nConnection: close\r\nETag: \"0\"\r\nContent-Length: 0\r\n\r\n"
                                .getBytes(ISO_8859_1);
                    case DROP, HOLD -> new byte[0];
                    case PASS, LOSE_REPLY, CUT_REPLY, DELAY, REPEAT -> forward(head, body);
                };
        if (rule != null) {
            rule.count(head.length() + (long) body.length, reply.length);
        }
        if (fate == Fate.HOLD) {
            rule.hold(() -> forward(head, body));
        } else if (fate == Fate.DELAY) {
            linger();
        } else if (fate == Fate.REPEAT) {
            inBackground(() -> {
                linger();
                forward(head, body);
            });
        }
        out.write(reply, 0, fate == Fate.LOSE_REPLY ? 0 : fate == Fate.CUT_REPLY ? reply.length - 3 : reply.length);
    }

    /** Mostly briefly, and now and then for several commits of other writers. */
    private static void linger() {
        LockSupport.parkNanos((long) (2e9 * Math.pow(ThreadLocalRandom.current().nextDouble(), 4)));
    }

    private byte[] forward(String head, byte[] body) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server)) {
            OutputStream out = socket.getOutputStream();
            out.write(head.replaceAll("(?i)\r\n(Expect|Connection): [^\r]*", "")
                    .replace("\r\n\r\n", "\r\nConnection: close\r\n\r\n")
                    .getBytes(ISO_8859_1));
            out.write(body);
            return socket.getInputStream().readAllBytes();
        }
    }

    /** As AWS does, it quotes the key that was used. */
    private static byte[] error(Request request, String status, String code) {
        String body = request.method().equals("HEAD")
                ? ""
                : "<Error><Code>" + code + "</Code><Message>Not for " + S3Server.KEY_ID + "</Message></Error>";
        return ("HTTP/1.1 " + status + "\r\nConnection: close\r\nContent-Length: " + body.length() + "\r\n\r\n" + body)
                .getBytes(ISO_8859_1);
    }
}
