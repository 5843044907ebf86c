package io.github.flinkdirty.deadletter.internal;

import io.github.flinkdirty.config.DirtyConfig;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.IllegalConfigurationException;
import org.apache.kafka.common.KafkaException;

/** The user's properties, made fit for the copy of Kafka's client that this class is linked to. */
@Internal
public final class ClientProperties {

    private static final String JAAS = "sasl.jaas.config";

    /** Kafka's package at the start of a value, as it is or as any jar has relocated it. */
    private static final Pattern KAFKA_PACKAGE =
            Pattern.compile("^\\s*(\\w+\\.)*?org\\.apache\\.kafka\\.");

    private static final String OUR_KAFKA_PACKAGE =
            KafkaException.class.getName().replace("common.KafkaException", "");

    private ClientProperties() {}

    /** With the servers, in a map that may be changed. */
    public static Map<String, String> of(DirtyConfig config) {
        Map<String, String> properties = KafkaOptions.properties(config);
        if (properties.containsKey("bootstrap.servers")) {
            throw new IllegalConfigurationException(
                    "Set %s in place of %s.",
                    KafkaOptions.BOOTSTRAP_SERVERS.key(), KafkaOptions.keyOf("bootstrap.servers"));
        }
        // The SQL bundle has Kafka under another package, and Flink's SQL connector under a third.
        properties.replaceAll(
                (name, value) ->
                        name.equals(JAAS) || name.endsWith(".class")
                                ? KAFKA_PACKAGE
                                        .matcher(value)
                                        .replaceFirst(Matcher.quoteReplacement(OUR_KAFKA_PACKAGE))
                                : value);
        properties.computeIfPresent(JAAS, (name, value) -> Jaas.checked(value));
        properties.put("bootstrap.servers", KafkaOptions.servers(config));
        return properties;
    }
}
