package io.github.flinkdirty.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A MinIO on loopback, with one bucket. */
public final class MinioServer implements AutoCloseable {

    /** The bucket, as Flink names it. */
    public static final String BUCKET = "s3://dirty";

    private static final String ACCESS_KEY = "flink-dirty";
    private static final String SECRET_KEY = "flink-dirty-secret";

    private final Path program =
            Programs.find("minio", "minio-server")
                    .orElseThrow(
                            () -> Programs.missing("No MinIO: put it or micromamba on the PATH."));
    private final ServerProcess process = new ServerProcess("minio");
    private final String address = "127.0.0.1:" + Programs.freePort();

    public MinioServer() {
        try {
            // On a single drive, a folder is a bucket.
            Files.createDirectories(process.folder().resolve("data/dirty"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        start();
    }

    /** With the keys given, the client looks for them nowhere else. It does not retry by itself. */
    public Map<String, String> flinkOptions() {
        return Map.of(
                "s3.endpoint", "http://" + address,
                "s3.endpoint.region", "us-east-1",
                "s3.path.style.access", "true",
                "s3.access-key", ACCESS_KEY,
                "s3.secret-key", SECRET_KEY,
                "s3.aws.credentials.provider",
                        "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
                "s3.attempts.maximum", "0",
                "s3.retry.limit", "0");
    }

    /** Starts it again after {@link #kill}, with its data. */
    public void start() {
        process.start(
                List.of(
                        "env",
                        "MINIO_ROOT_USER=" + ACCESS_KEY,
                        "MINIO_ROOT_PASSWORD=" + SECRET_KEY,
                        "MINIO_UPDATE=off",
                        "MINIO_BROWSER=off",
                        program.toString(),
                        "server",
                        "--address",
                        address,
                        "--certs-dir",
                        process.folder().resolve("certs").toString(),
                        process.folder().resolve("data").toString()),
                () ->
                        URI.create("http://" + address + "/minio/health/cluster")
                                .toURL()
                                .openStream()
                                .close());
    }

    /** Ends it without warning. */
    public void kill() {
        process.kill();
    }

    @Override
    public void close() {
        process.close();
    }
}
