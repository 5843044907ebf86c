package io.github.flinkdirty.deadletter;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.config.DirtyOptions;
import io.github.flinkdirty.deadletter.internal.ClientProperties;
import io.github.flinkdirty.deadletter.internal.KafkaOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.flink.configuration.IllegalConfigurationException;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;

/** The checked options of the collector, and the properties of its two clients. */
final class ProducerSettings {

    private static final Set<ConfigDef.Type> PLAIN_TYPES =
            Set.of(
                    ConfigDef.Type.BOOLEAN,
                    ConfigDef.Type.SHORT,
                    ConfigDef.Type.INT,
                    ConfigDef.Type.LONG,
                    ConfigDef.Type.DOUBLE,
                    ConfigDef.Type.STRING);

    final String topic;
    final String servers;
    final int timeoutMillis;

    private final Map<String, String> properties;

    ProducerSettings(DirtyConfig config) {
        properties = ClientProperties.of(config);
        topic = KafkaOptions.topic(config);
        servers = KafkaOptions.servers(config);
        timeoutMillis = (int) Math.min(config.get(DirtyOptions.STORE_TIMEOUT).toMillis(), 1 << 30);

        force("acks", "all", "-1");
        force("enable.idempotence", "true");
        refuse("transactional.id", "entries are stored also when the task fails");
        refuse("key.serializer", "keys are written as they were read");
        refuse("value.serializer", "values are written as they were read");
        checkValues();

        // An entry has its trace, so that Kafka's 16 KB would hold only a few.
        properties.putIfAbsent("batch.size", "131072");
        properties.putIfAbsent("linger.ms", "5");
        properties.putIfAbsent("max.block.ms", "" + timeoutMillis);
        properties.putIfAbsent("request.timeout.ms", "" + Math.max(1, timeoutMillis / 2));
        // Kafka refuses a delivery time-out that is shorter than one attempt.
        long oneAttempt = number("request.timeout.ms") + number("linger.ms");
        properties.putIfAbsent("delivery.timeout.ms", "" + Math.max(timeoutMillis, oneAttempt));
    }

    /** The most that the producer takes for one record. */
    int maxRecordBytes() {
        return (int) Math.min(number("max.request.size"), number("buffer.memory"));
    }

    int maxBatchBytes() {
        return (int) number("batch.size");
    }

    Map<String, Object> forProducer(String clientId, int maxBatchBytes) {
        Map<String, Object> client = new HashMap<>(properties);
        client.putIfAbsent("client.id", clientId);
        client.put("batch.size", maxBatchBytes);
        return client;
    }

    Map<String, Object> forAdmin(String clientId) {
        Map<String, Object> client = new HashMap<>(properties);
        client.keySet()
                .removeIf(
                        name ->
                                ProducerConfig.configNames().contains(name)
                                        && !AdminClientConfig.configNames().contains(name));
        client.putIfAbsent("client.id", clientId);
        client.put(
                "default.api.timeout.ms",
                (int) Math.max(timeoutMillis, number("request.timeout.ms")));
        return client;
    }

    private void force(String name, String... accepted) {
        String value = properties.put(name, accepted[0]);
        if (value != null && !List.of(accepted).contains(value.toLowerCase(Locale.ROOT))) {
            throw new IllegalConfigurationException(
                    "%s must be %s, or a checkpoint could complete while its entries can still be"
                            + " lost or doubled. Leave it out.",
                    KafkaOptions.keyOf(name), accepted[0]);
        }
    }

    private void refuse(String name, String reason) {
        if (properties.containsKey(name)) {
            throw new IllegalConfigurationException(
                    "%s cannot be set: %s.", KafkaOptions.keyOf(name), reason);
        }
    }

    /** Not passwords, nor classes, which may be only on the TaskManagers. */
    private void checkValues() {
        for (ConfigDef.ConfigKey key : ProducerConfig.configDef().configKeys().values()) {
            String value = properties.get(key.name);
            if (value == null || value.contains("${") || !PLAIN_TYPES.contains(key.type)) {
                continue;
            }
            try {
                Object parsed = ConfigDef.parseType(key.name, value, key.type);
                if (key.validator != null) {
                    key.validator.ensureValid(key.name, parsed);
                }
            } catch (ConfigException e) {
                throw new IllegalConfigurationException(
                        "%s: %s", KafkaOptions.keyOf(key.name), e.getMessage());
            }
        }
        if (number("retries") == 0) {
            refuse("retries", "an idempotent producer needs more than 0");
        }
        if (number("max.in.flight.requests.per.connection") > 5) {
            refuse("max.in.flight.requests.per.connection", "an idempotent producer has at most 5");
        }
    }

    private long number(String name) {
        Object byDefault = ProducerConfig.configDef().defaultValues().get(name);
        try {
            return Long.parseLong(properties.getOrDefault(name, String.valueOf(byDefault)).strip());
        } catch (NumberFormatException e) {
            throw new IllegalConfigurationException(
                    "%s must be a number.", KafkaOptions.keyOf(name));
        }
    }
}
