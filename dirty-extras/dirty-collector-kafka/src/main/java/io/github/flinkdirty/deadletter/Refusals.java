package io.github.flinkdirty.deadletter;

import io.github.flinkdirty.deadletter.internal.KafkaOptions;
import java.io.IOException;
import org.apache.flink.util.ExceptionUtils;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * Says why the topic cannot be written. Each is an {@link IOException}, so that no entry is blamed
 * and all are tried again.
 */
final class Refusals {

    private Refusals() {}

    static IOException explain(Throwable error, ProducerSettings settings) {
        return new IOException(about(settings, reason(error)), error);
    }

    static IOException compacted(ProducerSettings settings) {
        return new IOException(
                about(
                        settings,
                        "it is compacted, which would delete entries that share a key. Set its"
                                + " cleanup.policy to delete."));
    }

    private static String about(ProducerSettings settings, String reason) {
        return String.format(
                "Cannot write to the topic '%s' at %s: %s",
                settings.topic, settings.servers, reason);
    }

    private static String reason(Throwable error) {
        if (error instanceof UnknownTopicOrPartitionException) {
            return "it does not exist. Create it, or correct " + KafkaOptions.TOPIC.key() + ".";
        }
        if (ExceptionUtils.findThrowable(error, AuthorizationException.class).isPresent()) {
            return "the account needs the permission Write on it. " + error.getMessage();
        }
        if (error instanceof AuthenticationException) {
            return "SASL or TLS has failed. Check "
                    + KafkaOptions.keyOf("*")
                    + ". "
                    + error.getMessage();
        }
        if (error instanceof TimeoutException) {
            return "no answer in time. If the brokers are up, check "
                    + KafkaOptions.keyOf("security.protocol")
                    + ". "
                    + error.getMessage();
        }
        if (error instanceof InvalidRecordException) {
            return "it refuses a record without key and value, as a compacted topic does. Its"
                    + " cleanup.policy must be delete. "
                    + error.getMessage();
        }
        // Kafka's outermost message is only that it has failed to create a client.
        Throwable root = error;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        return root.toString();
    }
}
