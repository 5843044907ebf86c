package io.github.flinkdirty.deadletter.internal;

import java.util.Map;
import org.apache.flink.configuration.IllegalConfigurationException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;

/** Checks a login before a client does, as Kafka's message quotes the word where parsing stops. */
final class Jaas {

    private Jaas() {}

    static String checked(String login) {
        // A config provider fills in ${...} only in the client.
        if (login.startsWith("${")) {
            return login;
        }
        try {
            JaasContext.loadClientContext(Map.of("sasl.jaas.config", new Password(login)));
            return login;
        } catch (IllegalArgumentException | KafkaException mayQuoteThePassword) {
            throw new IllegalConfigurationException(
                    "Kafka does not accept %s. It must be one login module that Kafka allows, in"
                            + " the form: CLASS required username=\"NAME\" password=\"PASSWORD\";",
                    KafkaOptions.keyOf("sasl.jaas.config"));
        }
    }
}
