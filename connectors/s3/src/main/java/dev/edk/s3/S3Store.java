package dev.edk.s3;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.connector.Connectors;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.ObjectStore;
import dev.edk.internal.store.Requests;
import dev.edk.internal.store.StoredObject;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.paginators.ListObjectsV2Iterable;

/** S3 through the AWS SDK, which finds the credentials and retries the requests. */
public final class S3Store implements ObjectStore {
    private static final Map<Server, S3Client> CLIENTS = new ConcurrentHashMap<>();

    private static final int MOST_DELETED = 1000;

    private final Optional<Server> given;

    public S3Store() {
        this(Optional.empty());
    }

    private S3Store(Optional<Server> given) {
        this.given = given;
    }

    @Override
    public String name() {
        return "s3";
    }

    @Override
    public Map<String, String> server() {
        return chosen().properties();
    }

    @Override
    public ObjectStore on(Map<String, String> server) {
        return new S3Store(Optional.of(Server.of(server)));
    }

    @Override
    public List<String> libraries() {
        return List.of("software/amazon", "org/reactivestreams");
    }

    private Server chosen() {
        return given.orElseGet(Server::configured);
    }

    <T> T request(RequestKind kind, Address address, Function<S3Client, T> request) {
        return Connectors.within(this, () -> {
            Server server = chosen();
            try {
                server.requireCredentials(address);
                return request.apply(CLIENTS.computeIfAbsent(server, Server::connect));
            } catch (SdkException e) {
                // The SDK wraps what the reader of a reply throws.
                throw Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
                        .filter(EdkException.class::isInstance)
                        .map(EdkException.class::cast)
                        .findFirst()
                        .orElseGet(() -> kind.failed(address, server, e));
            }
        });
    }

    @Override
    public Optional<StoredObject> find(Address address) {
        S3Object at = S3Object.at(address);
        return request(RequestKind.READ, address, client -> {
            if (!at.key().isEmpty()) {
                try {
                    var head = client.headObject(ask -> ask.bucket(at.bucket()).key(at.key()));
                    return Optional.of(S3Object.version(address, head.contentLength(), head.eTag()));
                } catch (S3Exception unexplained) {
                    // The reply to HEAD has no body, so only another request tells a missing key from a missing bucket,
                    // or why it was denied.
                    try {
                        client.getObjectAsBytes(
                                ask -> ask.bucket(at.bucket()).key(at.key()).range("bytes=0-0"));
                    } catch (NoSuchKeyException absent) {
                        return Optional.empty();
                    }
                    if (unexplained.statusCode() != 404) {
                        throw unexplained;
                    }
                }
            }
            return Optional.empty();
        });
    }

    @Override
    public SortedMap<String, StoredObject> list(Address folder) {
        return list(folder, null);
    }

    @Override
    public SortedMap<String, StoredObject> children(Address folder) {
        return list(folder, "/");
    }

    @Override
    public SortedSet<String> folders(Address folder) {
        int start = S3Object.at(folder).prefix().length();
        return request(
                RequestKind.LIST,
                folder,
                client -> pages(client, folder, "/").commonPrefixes().stream()
                        .map(each ->
                                each.prefix().substring(start, each.prefix().length() - 1))
                        .collect(Collectors.toCollection(TreeSet::new)));
    }

    private static ListObjectsV2Iterable pages(S3Client client, Address folder, @Nullable String delimiter) {
        S3Object at = S3Object.at(folder);
        // XML cannot carry every character of a key.
        return client.listObjectsV2Paginator(ask ->
                ask.bucket(at.bucket()).prefix(at.prefix()).delimiter(delimiter).encodingType(EncodingType.URL));
    }

    private SortedMap<String, StoredObject> list(Address folder, @Nullable String delimiter) {
        int start = S3Object.at(folder).prefix().length();
        return request(RequestKind.LIST, folder, client -> {
            SortedMap<String, StoredObject> found = new TreeMap<>();
            for (var object : pages(client, folder, delimiter).contents()) {
                // A key that ends in a slash is what consoles and Hadoop write for an empty folder.
                if (!object.key().endsWith("/")) {
                    String name = object.key().substring(start);
                    // Some servers give no ETag for an object that is being written or deleted.
                    found.put(
                            name,
                            S3Object.version(
                                    folder.resolve(name),
                                    Objects.requireNonNullElse(object.size(), 0L),
                                    Objects.toString(object.eTag(), "")));
                }
            }
            return found;
        });
    }

    @Override
    public Optional<byte[]> bytes(Address address) {
        S3Object at = S3Object.at(address);
        return request(RequestKind.READ, address, client -> {
            try {
                return Optional.of(client.getObject(
                        ask -> ask.bucket(at.bucket()).key(at.key()), (reply, body) -> {
                            byte[] content = new byte[Math.toIntExact(reply.contentLength())];
                            readFully(body, content, 0, content.length);
                            return content;
                        }));
            } catch (NoSuchKeyException absent) {
                return Optional.empty();
            }
        });
    }

    private static void readFully(InputStream body, byte[] into, int offset, int length) {
        try {
            if (body.readNBytes(into, offset, length) < length) {
                throw new EOFException("the reply ended early");
            }
        } catch (IOException e) {
            throw RetryableException.create("The connection was lost", e);
        }
    }

    @Override
    public void read(StoredObject object, long position, byte[] into, int offset, int length) {
        if (length == 0) {
            return;
        }
        S3Object at = S3Object.at(object.address());
        boolean versioned = !object.version().isEmpty();
        request(RequestKind.READ, object.address(), client -> {
            try {
                return client.getObject(
                        ask -> ask.bucket(at.bucket())
                                .key(at.key())
                                .range("bytes=" + position + "-" + (position + length - 1))
                                .ifMatch(versioned ? S3Object.eTag(object) : null),
                        (reply, body) -> {
                            requireRange(object, position, reply);
                            readFully(body, into, offset, length);
                            return reply;
                        });
            } catch (S3Exception e) {
                throw versioned && (e.statusCode() == 412 || e instanceof NoSuchKeyException) ? object.changed() : e;
            }
        });
    }

    /** Some servers ignore a request's range or its condition, and send the whole of whatever is there. */
    private static void requireRange(StoredObject object, long position, GetObjectResponse reply) {
        String range = Objects.requireNonNullElse(reply.contentRange(), "bytes 0-/" + reply.contentLength());
        if (range.matches(".*/\\d+") && !range.endsWith("/" + object.size())) {
            throw object.changed();
        }
        if (!object.version().isEmpty()
                && reply.eTag() != null
                && !S3Object.version(object.address(), object.size(), reply.eTag())
                        .equals(object)) {
            throw object.changed();
        }
        if (!range.startsWith("bytes " + position + "-")) {
            throw Code.STORE_FAILURE
                    .because("Cannot read " + object.address() + ": the server ignored the Range of the request.")
                    .withHelp(
                            "Use a store, or a proxy in front of it, that answers range requests. Or copy the object to a local folder.")
                    .at(new Location(object.address().text(), 0))
                    .error();
        }
    }

    @Override
    public Upload stage(Address address, Path content) {
        return new S3Write(this, address, content).uploadParts();
    }

    @Override
    public Optional<StoredObject> create(Address address, Path content) {
        return new S3Write(this, address, content).create();
    }

    @Override
    public StoredObject put(Address address, Path content) {
        return new S3Write(this, address, content).put();
    }

    @Override
    public void delete(Address address) {
        S3Object at = S3Object.at(address);
        request(
                RequestKind.DELETE,
                address,
                client -> client.deleteObject(ask -> ask.bucket(at.bucket()).key(at.key())));
    }

    /** The objects are of one bucket. */
    @Override
    public void deleteAll(List<Address> addresses) {
        for (int start = 0; start < addresses.size(); start += MOST_DELETED) {
            List<Address> some = addresses.subList(start, Math.min(addresses.size(), start + MOST_DELETED));
            // Alone, an object that the batch has left gets an error of its own, and a store without batches works too.
            Requests.forEach(some.size() > 1 && deleteBatch(some) ? List.of() : some, this::delete);
        }
    }

    private boolean deleteBatch(List<Address> addresses) {
        List<ObjectIdentifier> keys = addresses.stream()
                .map(address -> ObjectIdentifier.builder()
                        .key(S3Object.at(address).key())
                        .build())
                .toList();
        return request(RequestKind.DELETE, addresses.get(0), client -> {
            try {
                return client.deleteObjects(
                                ask -> ask.bucket(S3Object.at(addresses.get(0)).bucket())
                                        .delete(batch -> batch.objects(keys).quiet(true)))
                        .errors()
                        .isEmpty();
            } catch (S3Exception refused) {
                return false;
            }
        });
    }
}
