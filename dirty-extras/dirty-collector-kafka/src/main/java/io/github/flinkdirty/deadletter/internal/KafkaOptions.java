package io.github.flinkdirty.deadletter.internal;

import io.github.flinkdirty.config.DirtyConfig;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.IllegalConfigurationException;

/** The options under {@code dirty-data.kafka.}. It loads without Kafka's classes. */
@Internal
public final class KafkaOptions {

    public static final ConfigOption<List<String>> BOOTSTRAP_SERVERS =
            ConfigOptions.key("dirty-data.kafka.bootstrap-servers")
                    .stringType()
                    .asList()
                    .noDefaultValue()
                    .withDescription("The brokers, as HOST:PORT, separated by commas.");

    public static final ConfigOption<String> TOPIC =
            ConfigOptions.key("dirty-data.kafka.topic")
                    .stringType()
                    .noDefaultValue()
                    .withDescription("The topic for the entries. It must exist.");

    public static final ConfigOption<Map<String, String>> PROPERTIES =
            ConfigOptions.key("dirty-data.kafka.properties")
                    .mapType()
                    .defaultValue(Map.of())
                    .withDescription("Properties of Kafka's clients, such as SASL and TLS.");

    public static final Set<ConfigOption<?>> ALL = Set.of(BOOTSTRAP_SERVERS, TOPIC, PROPERTIES);

    private static final Pattern TOPIC_NAME = Pattern.compile("[a-zA-Z0-9._-]{1,249}");
    private static final Pattern SERVERS =
            Pattern.compile("[^,\\s]+:\\d+(\\s*,\\s*[^,\\s]+:\\d+)*");

    private KafkaOptions() {}

    public static String topic(DirtyConfig config) {
        String topic = config.get(TOPIC);
        if (!TOPIC_NAME.matcher(topic).matches()) {
            throw new IllegalConfigurationException(
                    "%s must be one topic, of letters, digits, '.', '_' and '-', but is '%s'.",
                    TOPIC.key(), topic);
        }
        return topic;
    }

    /** As Kafka wants them, whether they were a list or were separated by commas. */
    public static String servers(DirtyConfig config) {
        String servers = String.join(",", config.get(BOOTSTRAP_SERVERS));
        if (!SERVERS.matcher(servers).matches()) {
            throw new IllegalConfigurationException(
                    "%s must be HOST:PORT, or several with commas between them, but is '%s'.",
                    BOOTSTRAP_SERVERS.key(), servers);
        }
        return servers;
    }

    /** The properties as the user has set them, in a map that may be changed. */
    public static Map<String, String> properties(DirtyConfig config) {
        try {
            return new TreeMap<>(config.get(PROPERTIES));
        } catch (IllegalArgumentException quotesTheSecrets) {
            throw new IllegalConfigurationException(
                    "%s is not a map. Set each property by itself, as in %s.",
                    PROPERTIES.key(), keyOf("security.protocol"));
        }
    }

    /** The option that sets a property of the clients. */
    public static String keyOf(String property) {
        return PROPERTIES.key() + "." + property;
    }
}
