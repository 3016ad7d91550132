package dev.edk.tests.s3;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.io.FileUtils;

/**
 * The one S3Proxy of this JVM, on loopback and in memory. Starting it points the SDK at it, with made-up credentials and every other
 * source of settings turned off, so that no test can reach AWS.
 */
public final class S3Server {
    public static final String KEY_ID = "test-key-" + UUID.randomUUID();
    public static final String SECRET = "test-secret-" + UUID.randomUUID();

    private static S3Server shared;

    private final Path folder = Files.createTempDirectory("edk-s3-");
    private final AtomicInteger buckets = new AtomicInteger();
    private final Map<Path, Bucket> ofFolders = new ConcurrentHashMap<>();
    private final int port;
    private final Relay relay;

    private S3Server() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Path properties = Files.writeString(folder.resolve("s3proxy.conf"), """
                s3proxy.endpoint=http://127.0.0.1:%s
                s3proxy.authorization=aws-v2-or-v4
                s3proxy.identity=%s
                s3proxy.credential=%s
                jclouds.provider=transient
                """.formatted(port, KEY_ID, SECRET));
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-jar",
                        Path.of("target", "s3proxy.jar").toAbsolutePath().toString(),
                        "--properties",
                        properties.toString())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile());
        Process process = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            process.destroyForcibly();
            FileUtils.deleteQuietly(folder.toFile());
        }));
        await(process);
        relay = new Relay(port);
        Map.of(
                        "aws.endpointUrlS3", endpoint(),
                        "aws.endpointUrl", endpoint(),
                        "aws.region", "us-east-1",
                        "aws.accessKeyId", KEY_ID,
                        "aws.secretAccessKey", SECRET,
                        "aws.disableEc2Metadata", "true",
                        "aws.configFile", folder.resolve("none").toString(),
                        "aws.sharedCredentialsFile", folder.resolve("none").toString(),
                        "edk.object.cache", folder.resolve("cache").toString())
                .forEach(System::setProperty);
    }

    private void await(Process process) throws IOException {
        for (int attempt = 0; ; attempt++) {
            try {
                new Socket(InetAddress.getLoopbackAddress(), port).close();
                return;
            } catch (IOException notYet) {
                if (!process.isAlive() || attempt == 2400) {
                    throw new IOException(new String(Files.readAllBytes(folder.resolve("log")), UTF_8), notYet);
                }
                LockSupport.parkNanos(50_000_000);
            }
        }
    }

    public static synchronized S3Server shared() {
        try {
            if (shared == null) {
                shared = new S3Server();
            }
            return shared;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String endpoint() {
        return "http://127.0.0.1:" + relay.port();
    }

    /** A new, empty one. */
    public Bucket bucket() {
        return bucket("bucket-" + buckets.incrementAndGet());
    }

    /** A folder's own path as a prefix, in a bucket for each temporary folder. */
    public String addressOf(Path folder) {
        Path within = Path.of(System.getProperty("java.io.tmpdir")).relativize(folder);
        return ofFolders.computeIfAbsent(within.getName(0), any -> bucket()).url(within.toString());
    }

    public Bucket bucket(String name) {
        return new Bucket(name, port, relay);
    }

    public static void assertNoCredentialsIn(Path folder) {
        for (File file : FileUtils.listFiles(folder.toFile(), null, true)) {
            assertThat(file).content(ISO_8859_1).doesNotContain(KEY_ID, SECRET);
        }
    }

    /** Gives a process the same settings, in place of any that it would inherit. Its requests carry {@code sender}. */
    public void configure(ProcessBuilder process, String sender) {
        Map<String, String> environment = process.environment();
        environment.keySet().removeIf(name -> name.startsWith("AWS_"));
        environment.putAll(Map.of(
                "AWS_ENDPOINT_URL",
                endpoint(),
                "AWS_REGION",
                "us-east-1",
                "AWS_ACCESS_KEY_ID",
                KEY_ID,
                "AWS_SECRET_ACCESS_KEY",
                SECRET,
                "AWS_EC2_METADATA_DISABLED",
                "true",
                "AWS_CONFIG_FILE",
                folder.resolve("none").toString(),
                "AWS_SHARED_CREDENTIALS_FILE",
                folder.resolve("none").toString(),
                "AWS_SDK_UA_APP_ID",
                sender,
                "EDK_OBJECT_CACHE",
                folder.resolve("cache").toString()));
    }
}
