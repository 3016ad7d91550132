package dev.edk.s3;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Location;
import dev.edk.internal.store.Address;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.stream.XMLStreamException;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.awscore.endpoint.AwsClientEndpointProvider;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Where requests go: to AWS, or to the endpoint of another store. */
record Server(Region region, Optional<URI> endpoint) {
    static final String CREDENTIALS =
            "They come from AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, the profile in AWS_PROFILE, or the machine's role.";

    private static final AwsCredentialsProvider PROVIDER =
            DefaultCredentialsProvider.builder().build();

    /** Looking is slow, and a program can change only its system properties. */
    private static final Map<List<String>, Server> CONFIGURED = new HashMap<>();

    /** The one that the SDK's usual sources name. */
    static synchronized Server configured() {
        return CONFIGURED.computeIfAbsent(
                Stream.of("aws.region", "aws.endpointUrl", "aws.endpointUrlS3", "aws.profile", "aws.configFile")
                        .map(name -> System.getProperty(name, ""))
                        .toList(),
                properties -> {
                    requireProfiles();
                    return new Server(configuredRegion(), configuredEndpoint());
                });
    }

    /** The SDK's message may quote a secret, so only its line number is repeated. */
    private static void requireProfiles() {
        try {
            ProfileFile.defaultProfileFile();
        } catch (RuntimeException e) {
            Matcher line = Pattern.compile(" on line \\d+").matcher(String.valueOf(e.getMessage()));
            throw Code.STORE_FAILURE.error(
                    "The AWS config or credentials file cannot be read" + (line.find() ? line.group() : "") + ".",
                    "Correct ~/.aws/config and ~/.aws/credentials, or the files in AWS_CONFIG_FILE and"
                            + " AWS_SHARED_CREDENTIALS_FILE. A line is `[profile]` or `name = value`.");
        }
    }

    private static Region configuredRegion() {
        try {
            return new DefaultAwsRegionProviderChain().getRegion();
        } catch (SdkException e) {
            throw Code.STORE_FAILURE.error(
                    "No region is set for S3.",
                    "Set AWS_REGION, or `region` in the AWS profile. Most other stores take us-east-1.");
        }
    }

    private static Optional<URI> configuredEndpoint() {
        try {
            Optional<URI> named = AwsClientEndpointProvider.builder()
                    .serviceEndpointOverrideEnvironmentVariable("AWS_ENDPOINT_URL_S3")
                    .serviceEndpointOverrideSystemProperty("aws.endpointUrlS3")
                    .serviceProfileProperty("s3")
                    .resolveFromOverrides();
            if (named.stream().allMatch(url -> url.toString().matches("(?i)https?://[^@?/][^@?]*"))) {
                return named;
            }
        } catch (SdkException | IllegalArgumentException e) {
            /* Its message would repeat the address, with any password in it. */
        }
        throw Code.INVALID_USAGE.error(
                "The endpoint for S3 is not a plain http:// or https:// address.",
                "Write it as in AWS_ENDPOINT_URL=https://minio.example.com:9000, with no user or password.");
    }

    static Server of(Map<String, String> properties) {
        return new Server(
                Region.of(properties.get("region")),
                Optional.ofNullable(properties.get("endpoint")).map(URI::create));
    }

    Map<String, String> properties() {
        return endpoint.map(url -> Map.of("region", region.id(), "endpoint", url.toString()))
                .orElseGet(() -> Map.of("region", region.id()));
    }

    /** The SDK's message is not repeated, since it can quote a profile or what a credential process printed. */
    void requireCredentials(Address address) {
        try {
            PROVIDER.resolveCredentials();
        } catch (RuntimeException e) {
            throw Code.STORE_FAILURE
                    .because("There are no usable credentials for " + address + " on this machine.")
                    .withHelp(CREDENTIALS + " `aws sts get-caller-identity` tries them.")
                    .at(new Location(address.text(), 0))
                    .error();
        }
    }

    /** Other stores seldom give each bucket a host's name, and many refuse AWS's newer checksums. */
    S3Client connect() {
        S3ClientBuilder client = S3Client.builder()
                .region(region)
                .credentialsProvider(PROVIDER)
                .httpClientBuilder(UrlConnectionHttpClient.builder())
                // A reply that is cut short shows only as broken XML.
                .overrideConfiguration(more ->
                        more.retryStrategy(retry -> retry.retryOnExceptionOrCauseInstanceOf(XMLStreamException.class)
                                .retryOnException(Server::isConflict)))
                .forcePathStyle(endpoint.isPresent())
                .crossRegionAccessEnabled(endpoint.isEmpty())
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED);
        endpoint.ifPresent(client::endpointOverride);
        return client.build();
    }

    /** Two conditional writes have met, and neither may have been made. */
    private static boolean isConflict(Throwable failure) {
        return failure instanceof AwsServiceException reply && reply.statusCode() == 409;
    }

    @Override
    public String toString() {
        return endpoint.map(URI::toString).orElse("S3");
    }
}
