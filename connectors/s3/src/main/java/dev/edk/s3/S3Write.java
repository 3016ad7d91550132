package dev.edk.s3;

import dev.edk.diagnostic.EdkException;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.ObjectStore;
import dev.edk.internal.store.Requests;
import dev.edk.internal.store.StoredObject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.utils.Md5Utils;

/** A local file on its way to an object. Each request carries its MD5, so the server refuses one that was cut short. */
final class S3Write {
    private static final long PART_BYTES = 8 << 20;
    private static final int MOST_PARTS = 10_000;
    private static final String ABSENT = "*";

    private final S3Store store;
    private final Address address;
    private final S3Object at;
    private final Path content;
    private final long size;
    private final long partBytes;

    S3Write(S3Store store, Address address, Path content) {
        this.store = store;
        this.address = address;
        this.at = S3Object.at(address);
        this.content = content;
        size = content.toFile().length();
        partBytes = Math.max(PART_BYTES, size / MOST_PARTS + 1);
    }

    private List<Integer> parts() {
        return IntStream.range(0, (int) Math.max(1, (size + partBytes - 1) / partBytes))
                .boxed()
                .toList();
    }

    private byte[] part(int index) {
        byte[] bytes = new byte[Math.toIntExact(Math.min(partBytes, size - index * partBytes))];
        try (RandomAccessFile file = new RandomAccessFile(content.toFile(), "r")) {
            file.seek(index * partBytes);
            file.readFully(bytes);
            return bytes;
        } catch (IOException e) {
            throw EdkException.io("read " + content, e);
        }
    }

    /** A directory bucket refuses the header, and itself refuses a body that is shorter than announced. */
    private @Nullable String md5(byte[] bytes) {
        return at.bucket().matches(".*--xa?-s3") ? null : Md5Utils.md5AsBase64(bytes);
    }

    /** Without the copy that the SDK would make. */
    private static RequestBody body(byte[] bytes) {
        return RequestBody.fromContentProvider(
                () -> new ByteArrayInputStream(bytes), bytes.length, "application/octet-stream");
    }

    StoredObject put() {
        if (size <= partBytes) {
            return written(client -> putWhole(client, null));
        }
        try (MultipartUpload upload = uploadParts()) {
            return written(client -> upload.complete(client, null, null));
        }
    }

    Optional<StoredObject> create() {
        if (size <= partBytes) {
            return conditionalWrite(Optional.empty(), client -> putWhole(client, ABSENT));
        }
        try (MultipartUpload upload = uploadParts()) {
            return upload.publish(Optional.empty());
        }
    }

    private String putWhole(S3Client client, @Nullable String ifNoneMatch) {
        byte[] bytes = part(0);
        return client.putObject(
                        ask -> ask.bucket(at.bucket())
                                .key(at.key())
                                .ifNoneMatch(ifNoneMatch)
                                .contentMD5(md5(bytes)),
                        body(bytes))
                .eTag();
    }

    private <T> T request(Function<S3Client, T> request) {
        return store.request(RequestKind.WRITE, address, request);
    }

    private StoredObject written(Function<S3Client, String> write) {
        return S3Object.version(address, size, request(write));
    }

    /**
     * A conditional write. Its failure proves nothing: the reply to a success may have been lost and the retry refused, and a
     * server may hang up on the loser of a race. What the object now holds decides.
     */
    private Optional<StoredObject> conditionalWrite(Optional<StoredObject> before, Function<S3Client, String> write) {
        try {
            return Optional.of(written(write));
        } catch (EdkException failure) {
            Optional<StoredObject> now = store.find(address);
            if (now.equals(before)) {
                throw failure;
            }
            return now.filter(this::holdsContent);
        }
    }

    private boolean holdsContent(StoredObject object) {
        return object.size() == size
                && parts().stream().allMatch(index -> {
                    byte[] mine = part(index);
                    byte[] stored = new byte[mine.length];
                    store.read(object, index * partBytes, stored, 0, stored.length);
                    return Arrays.equals(mine, stored);
                });
    }

    /** Sends the content as a multipart upload, which shows only once it is completed. */
    MultipartUpload uploadParts() {
        MultipartUpload upload = new MultipartUpload(request(client -> client.createMultipartUpload(
                        ask -> ask.bucket(at.bucket()).key(at.key()))
                .uploadId()));
        try {
            Requests.forEach(parts(), upload::send);
            return upload;
        } catch (EdkException e) {
            upload.close();
            throw e;
        }
    }

    final class MultipartUpload implements ObjectStore.Upload {
        private final String id;
        private final Map<Integer, CompletedPart> sent = new ConcurrentSkipListMap<>();
        private boolean completed;

        private MultipartUpload(String id) {
            this.id = id;
        }

        private void send(int index) {
            byte[] bytes = part(index);
            String eTag = request(client -> client.uploadPart(
                            ask -> ask.bucket(at.bucket())
                                    .key(at.key())
                                    .uploadId(id)
                                    .partNumber(index + 1)
                                    .contentMD5(md5(bytes)),
                            body(bytes))
                    .eTag());
            sent.put(
                    index,
                    CompletedPart.builder().partNumber(index + 1).eTag(eTag).build());
        }

        private String complete(S3Client client, @Nullable String ifMatch, @Nullable String ifNoneMatch) {
            String eTag = client.completeMultipartUpload(ask -> ask.bucket(at.bucket())
                            .key(at.key())
                            .uploadId(id)
                            .ifMatch(ifMatch)
                            .ifNoneMatch(ifNoneMatch)
                            .multipartUpload(upload -> upload.parts(sent.values())))
                    .eTag();
            completed = true;
            return eTag;
        }

        @Override
        public Optional<StoredObject> publish(Optional<StoredObject> replaced) {
            // Some servers ignore the conditions.
            if (!store.find(address).equals(replaced)) {
                return Optional.empty();
            }
            return conditionalWrite(
                    replaced,
                    client -> complete(
                            client, replaced.map(S3Object::eTag).orElse(null), replaced.isEmpty() ? ABSENT : null));
        }

        @Override
        public void close() {
            try {
                if (!completed) {
                    request(client -> client.abortMultipartUpload(
                            ask -> ask.bucket(at.bucket()).key(at.key()).uploadId(id)));
                }
            } catch (EdkException e) {
                /* The parts never show, and are left to the bucket's rule for incomplete uploads. */
            }
        }
    }
}
