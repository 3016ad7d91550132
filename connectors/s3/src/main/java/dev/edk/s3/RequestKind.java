package dev.edk.s3;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.ObjectStore;
import java.io.IOException;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import javax.xml.stream.XMLStreamException;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;

/** The kinds of request, and what to say when one fails. A server's own words are never repeated, since they can quote a key or a token. */
enum RequestKind {
    LIST("s3:ListBucket"),
    READ("s3:GetObject and s3:ListBucket"),
    WRITE(ObjectStore.WRITING),
    DELETE("s3:DeleteObject");

    private final String permission;

    RequestKind(String permission) {
        this.permission = permission;
    }

    EdkException failed(Address address, Server server, SdkException cause) {
        String cannot = "Cannot " + name().toLowerCase(Locale.ROOT) + " " + address + ": ";
        return (cause instanceof AwsServiceException reply
                        ? refused(cannot, S3Object.at(address).bucket(), server, reply)
                        : unanswered(cannot, server, cause))
                .at(new Location(address.text(), 0))
                .error();
    }

    private Diagnostic refused(String cannot, String bucket, Server server, AwsServiceException reply) {
        String code = reply.statusCode() == 501
                ? "NotImplemented"
                : Objects.toString(reply.awsErrorDetails().errorCode(), "HTTP " + reply.statusCode());
        return switch (code) {
            case "NoSuchBucket" ->
                Code.FILE_NOT_FOUND
                        .because(cannot + server + " has no bucket " + bucket + ".")
                        .withHelp("Correct the bucket's name, or create it. AWS_ENDPOINT_URL names another server.");
            case "NoSuchKey" ->
                Code.FILE_NOT_FOUND
                        .because(cannot + "there is no such object.")
                        .withHelp("Restore it, or correct the path.");
            case "InvalidAccessKeyId",
                    "SignatureDoesNotMatch",
                    "InvalidToken",
                    "ExpiredToken",
                    "TokenRefreshRequired" ->
                Code.STORE_FAILURE
                        .because(cannot + server + " does not accept the credentials (" + code + ").")
                        .withHelp("Correct or renew them. " + Server.CREDENTIALS);
            case "PermanentRedirect", "AuthorizationHeaderMalformed", "IllegalLocationConstraintException" ->
                Code.STORE_FAILURE
                        .because(cannot + "the bucket is not in the region " + server.region() + ".")
                        .withHelp("Set AWS_REGION to the bucket's region.");
            case "ConditionalRequestConflict" ->
                Code.STORE_FAILURE
                        .because(cannot + "another writer was writing it at that moment.")
                        .withHelp("Try again.");
            case "RequestTimeTooSkewed" ->
                Code.STORE_FAILURE
                        .because(cannot + "this machine's clock is too far from the server's.")
                        .withHelp("Set the clock.");
            case "InvalidObjectState" ->
                Code.STORE_FAILURE
                        .because(cannot + "the object is archived.")
                        .withHelp("Restore it, as with `aws s3api restore-object`.");
            case "NotImplemented" ->
                Code.STORE_FAILURE
                        .because(cannot + server + " does not implement this request"
                                + (this == WRITE
                                        ? ". A workspace needs conditional writes with If-None-Match, and a sink also If-Match."
                                        : "."))
                        .withHelp("Upgrade the store to a version that does, or use a local path and copy the files.");
            default ->
                reply.statusCode() == 403 || reply.statusCode() == 401
                        ? Code.STORE_FAILURE
                                .because(cannot + server + " denied the request (" + code + ").")
                                .withHelp("Grant " + permission + " on the bucket " + bucket
                                        + ", or use credentials that have it. " + Server.CREDENTIALS)
                                .withDetail(ObjectStore.DENIED, permission)
                                .withDetail(ObjectStore.ATTEMPTS, Objects.toString(reply.numAttempts(), "1"))
                        : Code.STORE_FAILURE
                                .because(cannot + server + " answered " + code + ".")
                                .withHelp(
                                        reply.statusCode() >= 500 || reply.isThrottlingException()
                                                ? "Try again later, or allow more tries with AWS_MAX_ATTEMPTS."
                                                : "Check the path, and that AWS_ENDPOINT_URL, if it is set, names a server of S3's protocol.");
        };
    }

    private static Diagnostic unanswered(String cannot, Server server, SdkException cause) {
        List<Throwable> causes = Stream.<Throwable>iterate(cause, Objects::nonNull, Throwable::getCause)
                .toList();
        Throwable root = causes.get(causes.size() - 1);
        String reason = root instanceof UnknownHostException
                ? "its name is unknown"
                : root instanceof XMLStreamException
                        ? "its reply is not whole XML"
                        : Objects.toString(root.getMessage(), root.getClass().getSimpleName());
        return causes.stream().anyMatch(each -> each instanceof IOException || each instanceof XMLStreamException)
                ? Code.STORE_FAILURE
                        .because(cannot + "the connection to " + server + " failed (" + reason + ").")
                        .withHelp(
                                "Check the network and AWS_ENDPOINT_URL, and try again. AWS_MAX_ATTEMPTS allows more tries.")
                : Code.STORE_FAILURE.because(cannot + reason);
    }
}
