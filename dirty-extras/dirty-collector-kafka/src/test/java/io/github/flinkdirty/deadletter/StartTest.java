package io.github.flinkdirty.deadletter;

import static io.github.flinkdirty.deadletter.TestTopic.open;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import io.github.flinkdirty.DirtyManager;
import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.deadletter.read.DeadLetters;
import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.failure.DirtyHandlingException;
import io.github.flinkdirty.testing.KafkaBroker;
import io.github.flinkdirty.testing.LogCapture;
import java.util.List;
import java.util.Map;
import org.apache.flink.util.ExceptionUtils;
import org.apache.kafka.common.acl.AclOperation;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.slf4j.LoggerFactory;

/** Topics, accounts and permissions, over SASL and TLS. */
@Timeout(120)
class StartTest {

    private final Logger kafkaLog = (Logger) LoggerFactory.getLogger("org.apache.kafka");

    @AutoClose private final LogCapture log = new LogCapture();

    @BeforeEach
    void logEverything() {
        kafkaLog.setLevel(Level.DEBUG);
    }

    @AfterEach
    void noPasswordIsLoggedAndNoThreadIsLeft() {
        kafkaLog.setLevel(null);
        assertThat(log.containing("Config values")).isNotEmpty();
        assertThat(log.containing(KafkaBroker.PASSWORD)).isEmpty();
        await().untilAsserted(
                        () ->
                                assertThat(Thread.getAllStackTraces().keySet())
                                        .noneMatch(
                                                each -> each.getName().contains("flink-dirty-")));
    }

    @Test
    void writeIsEnoughToStoreAndReadIsEnoughToRead() throws Exception {
        TestTopic topic = new TestTopic().allow("bob", AclOperation.READ);
        try (DirtyManager manager = open(topic.writeOnlyOptions())) {
            manager.collect("over TLS", null, null);
            manager.flush();
            assertThat(Thread.getAllStackTraces().keySet())
                    .anyMatch(each -> each.getName().contains("flink-dirty-"));
        }
        assertThat(
                        Jobs.collect(
                                DeadLetters.from(DirtyConfig.from(topic.optionsOf("bob")))
                                        ::entries))
                .extracting(DirtyDataEntry::getDirtyContent)
                .containsExactly("over TLS");
    }

    @Test
    void missingTopicIsNamedAndNotCreated() throws Exception {
        assertRefused(
                new TestTopic().options("kafka.topic", "absent"), "'absent'", "does not exist");
        // The controller creates topics in order, so one that was asked for would be there now.
        TestTopic later = new TestTopic();
        assertThat(TestTopic.ADMIN.listTopics().names().get())
                .contains(later.name)
                .doesNotContain("absent");
    }

    @Test
    void missingPermissionIsNamed() throws Exception {
        TestTopic topic = new TestTopic().allow("bob", AclOperation.READ);
        for (String user : List.of("ann", "bob")) {
            assertRefused(topic.optionsOf(user), topic.name, "permission Write");
        }
    }

    @Test
    void wrongPassword() throws Exception {
        String login = TestTopic.login("ann", KafkaBroker.PASSWORD + "x");
        assertRefused(
                new TestTopic().optionsOf("ann", "kafka.properties.sasl.jaas.config", login),
                "SASL or TLS has failed",
                "Invalid username or password");
    }

    @Test
    void certificateThatIsNotTrusted() throws Exception {
        assertRefused(
                new TestTopic()
                        .optionsOf(
                                "ann",
                                "kafka.properties.ssl.truststore.location",
                                "",
                                "kafka.properties.ssl.truststore.password",
                                ""),
                "SSL handshake failed");
    }

    @Test
    void trustStoreThatIsMissing() throws Exception {
        assertRefused(
                new TestTopic()
                        .optionsOf("ann", "kafka.properties.ssl.truststore.location", "absent.p12"),
                "absent.p12");
    }

    @Test
    void compactedTopicIsRefusedAlsoIfItsConfigurationCannotBeRead() throws Exception {
        TestTopic topic = new TestTopic("cleanup.policy", "compact,delete");
        assertRefused(topic.options(), topic.name, "cleanup.policy");
        assertRefused(topic.writeOnlyOptions(), topic.name, "cleanup.policy");
    }

    private static void assertRefused(Map<String, String> options, String... words) {
        assertThatThrownBy(() -> open(options))
                .isInstanceOf(DirtyHandlingException.class)
                .hasMessageContainingAll(words)
                .extracting(ExceptionUtils::stringifyException)
                .asString()
                .doesNotContain(KafkaBroker.PASSWORD);
    }
}
