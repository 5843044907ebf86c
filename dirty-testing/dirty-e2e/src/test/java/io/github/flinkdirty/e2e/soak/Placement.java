package io.github.flinkdirty.e2e.soak;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/** Where our jars, with the MySQL driver, are. Flink's Kafka connector is always in lib. */
enum Placement {
    JOB_JAR,
    LIB_FOLDER;

    private static final Path SHADED = Path.of(System.getProperty("jobs.jar")).normalize();

    /** Those that {@code -Dsoak.placements} names; by default both. */
    static Stream<Placement> chosen() {
        return Stream.of(System.getProperty("soak.placements", "JOB_JAR,LIB_FOLDER").split(","))
                .map(Placement::valueOf);
    }

    Path jobJar() {
        return this == JOB_JAR ? SHADED : SHADED.resolveSibling("original-jobs.jar");
    }

    List<Path> lib() throws IOException, URISyntaxException {
        List<Path> jars =
                new ArrayList<>(List.of(jarOf(KafkaSource.class), jarOf(KafkaConsumer.class)));
        if (this == LIB_FOLDER) {
            try (Stream<Path> ours = Files.list(SHADED.resolveSibling("lib"))) {
                ours.forEach(jars::add);
            }
        }
        return jars;
    }

    private static Path jarOf(Class<?> type) throws URISyntaxException {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    }
}
