package dev.edk.internal.store;

import dev.edk.diagnostic.Code;
import dev.edk.internal.connector.Connectors;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a file, an object or a folder of either is: an absolute path, or {@code s3://bucket/key} with no escapes and no last slash. */
public record Address(String text) {
    private static final String S3 = "s3://";

    /** One letter would be a drive. */
    private static final Pattern URL = Pattern.compile("(?is)([a-z][a-z0-9+.-]+)://([^/]*)(.*?)/*");

    private static final Pattern FILE = Pattern.compile("(?i)^file:(//)?(?=/)");
    private static final Pattern ONE_SLASH = Pattern.compile("(?i)s3[an]?:[/\\\\](?!/)");
    private static final Pattern BUCKET = Pattern.compile("[\\w.-]{3,255}");

    public static Address of(Path path) {
        return new Address(path.toAbsolutePath().normalize().toString());
    }

    /** A path, which starts at {@code base} if it is relative, or a URL as Hadoop and the AWS tools spell it. */
    public static Address of(Path base, String written) {
        return isRemote(checked(written))
                ? remote(written)
                : of(base.resolve(FILE.matcher(written).replaceFirst("")));
    }

    public static boolean isRemote(String written) {
        return URL.matcher(written).matches() && !FILE.matcher(written).find();
    }

    /** Gives a path back, unless it is a URL of anything but a bucket. No message repeats that, since it may hold a secret. */
    public static String checked(String written) {
        if (isRemote(written)) {
            remote(written);
        }
        if (ONE_SLASH.matcher(written).lookingAt()) {
            throw Code.INVALID_ARGUMENT.error(
                    "A path cannot start with s3:/ and one slash, which would make it a local folder.",
                    "Write s3://bucket/key. In Java, pass it as a String: a Path drops the second slash.");
        }
        return written;
    }

    private static Address remote(String written) {
        Matcher url = URL.matcher(written);
        String scheme = url.matches() ? url.group(1).toLowerCase(Locale.ROOT) : "";
        if (!scheme.matches("s3[an]?")) {
            throw Code.INVALID_ARGUMENT.error(
                    "A path cannot start with " + scheme + "://.",
                    "Give a local path or s3://bucket/key. For another store that speaks S3's protocol, set AWS_ENDPOINT_URL.");
        }
        if (!BUCKET.matcher(url.group(2)).matches()) {
            throw Code.INVALID_ARGUMENT.error(
                    "What follows s3:// is not the name of a bucket.",
                    "Write s3://bucket/key. Credentials and a server's address go in the environment:"
                            + " AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_ENDPOINT_URL.");
        }
        return new Address(S3 + url.group(2) + url.group(3));
    }

    public boolean isRemote() {
        return text.startsWith(S3);
    }

    public Optional<Path> local() {
        return isRemote() ? Optional.empty() : Optional.of(Path.of(text));
    }

    /** What lies at a path with slashes within this folder. */
    public Address resolve(String name) {
        return local().map(folder -> of(folder.resolve(name)))
                .orElseGet(() -> name.isEmpty() ? this : new Address(text + "/" + name));
    }

    /** The last part. */
    public String name() {
        return local().map(path -> String.valueOf(path.getFileName()))
                .orElseGet(() -> text.substring(text.lastIndexOf('/') + 1));
    }

    /** The end of its name that says its format, such as ".csv.gz". It is safe in a file's name. */
    public String extension() {
        return name().replaceFirst("(?s).*?((\\.\\w{1,20}){0,2})$", "$1");
    }

    /** The folder that holds it. Empty for a bucket, and for the root of a file system. */
    public Optional<Address> parent() {
        int slash = text.lastIndexOf('/');
        return isRemote()
                ? Optional.of(new Address(text.substring(0, slash))).filter(above -> slash >= S3.length())
                : local().map(Path::getParent).map(Address::of);
    }

    /** Loads the connector on its first use. */
    public ObjectStore store() {
        return isRemote() ? Connectors.load(ObjectStore.class, "s3") : LocalStore.INSTANCE;
    }

    @Override
    public String toString() {
        return text;
    }
}
