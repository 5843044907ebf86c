package io.github.flinkdirty.blame;

import static io.github.flinkdirty.blame.Verdict.OUTAGE;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** The AWS SDK, and the drivers of MongoDB and Cassandra. */
class StoresTest {

    @ParameterizedTest
    @CsvSource({
        "OUTAGE, 503, ServiceUnavailable",
        "OUTAGE, 500, InternalServerError",
        "OUTAGE, 400, ProvisionedThroughputExceededException",
        "OUTAGE, 400, ThrottlingException",
        "SUSPECT, 400, ResourceNotFoundException",
        "SUSPECT, 400, AccessDeniedException",
        "SUSPECT, 400, UnrecognizedClientException",
        "DIRTY, 400, ValidationException",
        "DIRTY, 400, ConditionalCheckFailedException"
    })
    void awsErrorCodeDecides(Verdict verdict, int status, String code) throws Exception {
        String body = "{\"__type\":\"" + code + "\",\"message\":\"timeout\"}";
        try (Peer peer = Peer.answering(status, body)) {
            verdict.isGivenTo(() -> putItem(peer, Duration.ofSeconds(30)));
        }
    }

    @Test
    void awsServiceThatIsDownSilentOrHangsUpIsAnOutage() throws Exception {
        for (Peer broken : List.of(Peer.down(), Peer.silent(), Peer.hangingUp())) {
            try (broken) {
                OUTAGE.isGivenTo(() -> putItem(broken, Duration.ofMillis(300)));
            }
        }
    }

    @Test
    void mongoDbThatIsDownIsAnOutage() throws Exception {
        try (Peer peer = Peer.down();
                MongoClient client =
                        MongoClients.create(
                                "mongodb://%s:%d/?serverSelectionTimeoutMS=200"
                                        .formatted(Peer.HOST, peer.port()))) {
            OUTAGE.isGivenTo(() -> client.getDatabase("d").getCollection("c").countDocuments());
        }
    }

    @Test
    void cassandraThatIsDownIsAnOutage() throws Exception {
        DriverConfigLoader quickToStop =
                DriverConfigLoader.programmaticBuilder()
                        .withInt(DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
                        .withInt(DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0)
                        .build();
        try (Peer peer = Peer.down()) {
            OUTAGE.isGivenTo(
                    () ->
                            CqlSession.builder()
                                    .withConfigLoader(quickToStop)
                                    .addContactPoint(
                                            new InetSocketAddress(Peer.LOOPBACK, peer.port()))
                                    .withLocalDatacenter("here")
                                    .build()
                                    .close());
        }
    }

    /** Endpoint, region and credentials are all given, so that the SDK looks nowhere for them. */
    private static void putItem(Peer peer, Duration timeout) {
        try (DynamoDbClient client =
                DynamoDbClient.builder()
                        .endpointOverride(URI.create(peer.url()))
                        .region(Region.US_EAST_1)
                        .defaultsMode(DefaultsMode.STANDARD)
                        .credentialsProvider(
                                StaticCredentialsProvider.create(
                                        AwsBasicCredentials.create("dummy", "dummy")))
                        .httpClientBuilder(
                                UrlConnectionHttpClient.builder()
                                        .socketTimeout(timeout)
                                        .proxyConfiguration(
                                                proxy ->
                                                        proxy.useSystemPropertyValues(false)
                                                                .useEnvironmentVariablesValues(
                                                                        false)))
                        .overrideConfiguration(
                                call ->
                                        call.retryStrategy(AwsRetryStrategy.doNotRetry())
                                                .apiCallTimeout(timeout))
                        .build()) {
            client.putItem(put -> put.tableName("t").item(Map.of("k", AttributeValue.fromS("v"))));
        }
    }
}
