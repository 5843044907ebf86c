package io.github.flinkdirty.deadletter;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks at the topic before a producer does, which would have the broker create a missing one. */
final class TopicCheck {

    private static final Logger LOG = LoggerFactory.getLogger(KafkaDirtyDataCollector.class);

    private TopicCheck() {}

    static TopicLimits run(ProducerSettings settings, String clientId)
            throws IOException, InterruptedException {
        TopicLimits limits = new TopicLimits(settings.maxRecordBytes(), settings.maxBatchBytes());
        Admin admin;
        try {
            admin = Admin.create(settings.forAdmin(clientId));
        } catch (KafkaException e) {
            throw Refusals.explain(e, settings);
        }
        try {
            admin.describeTopics(List.of(settings.topic)).allTopicNames().get();
            readConfiguration(admin, settings, limits);
            return limits;
        } catch (ExecutionException e) {
            throw Refusals.explain(requireNonNull(e.getCause()), settings);
        } finally {
            admin.close(Duration.ZERO);
        }
    }

    private static void readConfiguration(
            Admin admin, ProducerSettings settings, TopicLimits limits)
            throws ExecutionException, InterruptedException, IOException {
        ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, settings.topic);
        Config config;
        try {
            config = requireNonNull(admin.describeConfigs(List.of(topic)).all().get().get(topic));
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof AuthorizationException)) {
                throw e;
            }
            LOG.info(
                    "The account has no DescribeConfigs on the topic '{}', so its retention is"
                            + " unknown. Original timestamps are kept only in a header.",
                    settings.topic);
            return;
        }
        if (value(config, "cleanup.policy", "delete").contains("compact")) {
            throw Refusals.compacted(settings);
        }
        limits.configured(
                Integer.parseInt(value(config, "max.message.bytes", "" + Integer.MAX_VALUE)),
                Long.parseLong(value(config, "retention.ms", "3600000")));
    }

    /** A service that only speaks Kafka's protocol may leave an entry out. */
    private static String value(Config config, String name, String otherwise) {
        ConfigEntry entry = config.get(name);
        return entry == null || entry.value() == null ? otherwise : entry.value();
    }
}
