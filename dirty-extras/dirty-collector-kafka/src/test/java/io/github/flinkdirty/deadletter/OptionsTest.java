package io.github.flinkdirty.deadletter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdirty.DirtyManager;
import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.deadletter.internal.KafkaOptions;
import io.github.flinkdirty.testing.Options;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.IllegalConfigurationException;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is checked where the job is built. Nothing here connects. */
class OptionsTest {

    private static final String PLAIN = "org.apache.kafka.common.security.plain.PlainLoginModule";

    @ParameterizedTest
    @CsvSource({
        "topic,''",
        "topic,'a,b'",
        "bootstrap-servers,''",
        "bootstrap-servers,127.0.0.1",
        "properties.bootstrap.servers,127.0.0.1:1",
        "properties.acks,1",
        "properties.acks,0",
        "properties.enable.idempotence,false",
        "properties.retries,0",
        "properties.max.in.flight.requests.per.connection,6",
        "properties.transactional.id,orders",
        "properties.value.serializer,org.apache.kafka.common.serialization.StringSerializer",
        "properties.max.request.size,1 mb",
        "properties.compression.type,zip",
        "properties.security.protocol,SASL"
    })
    void isRefusedByName(String key, String value) {
        assertThatThrownBy(() -> DirtyManager.checkCollector(config("kafka." + key, value)))
                .isInstanceOf(IllegalConfigurationException.class)
                .hasMessageContaining("dirty-data.kafka." + key);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "127.0.0.1:1,127.0.0.1:2",
                "127.0.0.1:1, 127.0.0.1:2",
                "127.0.0.1:1;127.0.0.1:2",
                "['127.0.0.1:1', '127.0.0.1:2']"
            })
    void serversAsPeopleListThem(String servers) {
        assertThat(new ProducerSettings(config("kafka.bootstrap-servers", servers)).servers)
                .isEqualToIgnoringWhitespace("127.0.0.1:1,127.0.0.1:2");
    }

    @Test
    void producerIsDurableAndOutlastsTheUsersRequestTimeOut() {
        DirtyConfig config =
                config(
                        "kafka.properties.acks",
                        "-1",
                        "kafka.properties.request.timeout.ms",
                        "60000");
        assertThat(new ProducerSettings(config).forProducer("id", 100))
                .containsEntry("acks", "all")
                .containsEntry("enable.idempotence", "true")
                .containsEntry("delivery.timeout.ms", "60005");
    }

    @Test
    void loginModuleOfARelocatedKafkaIsTakenForOurs() {
        String rest = " required username=\"org.apache.kafka.\" password=\"$1\\\\\";";
        DirtyConfig config =
                config(
                        "kafka.properties.sasl.jaas.config",
                        "org.apache.flink.kafka.shaded." + PLAIN + rest);
        assertThat(new ProducerSettings(config).forAdmin("id"))
                .containsEntry("sasl.jaas.config", PLAIN + rest);
    }

    @ParameterizedTest
    @CsvSource({
        "properties.sasl.jaas.config," + PLAIN + " required password=two Zq81;",
        "properties.sasl.jaas.config," + PLAIN + " Zq81;",
        "properties,Zq81"
    })
    void malformedSecretIsRefusedWithoutBeingQuoted(String key, String value) {
        assertThatThrownBy(() -> DirtyManager.checkCollector(config("kafka." + key, value)))
                .hasMessageContaining("dirty-data.kafka." + key)
                .extracting(ExceptionUtils::stringifyException)
                .asString()
                .doesNotContain("Zq81");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sasl.jaas.config",
                "ssl.key.password",
                "ssl.keystore.password",
                "ssl.truststore.password",
                "ssl.keystore.key",
                "sasl.oauthbearer.client.credentials.client.secret"
            })
    void configDoesNotShow(String property) {
        assertThat(config("kafka.properties." + property, "Zq81").toString())
                .contains(property)
                .doesNotContain("Zq81");

        Configuration asOneMap = Configuration.fromMap(options());
        asOneMap.set(KafkaOptions.PROPERTIES, Map.of(property, "Zq81"));
        DirtyConfig config = DirtyConfig.from(asOneMap);
        assertThat(KafkaOptions.properties(config)).containsEntry(property, "Zq81");
        assertThat(config.toString()).doesNotContain("Zq81");
    }

    /** Every job creates every collector on its class path, to ask its type. */
    @Test
    void withoutKafkasClientItLoadsAndNamesTheDependency() throws IOException {
        ClassLoader withoutKafka =
                new ClassLoader(getClass().getClassLoader()) {
                    @Override
                    protected Class<?> loadClass(String name, boolean resolve)
                            throws ClassNotFoundException {
                        if (name.startsWith("org.apache.kafka.") || name.contains(".deadletter.")) {
                            throw new ClassNotFoundException(name);
                        }
                        return super.loadClass(name, resolve);
                    }
                };
        URL collector = KafkaOptions.class.getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader job = new URLClassLoader(new URL[] {collector}, withoutKafka);
                TemporaryClassLoaderContext unused = TemporaryClassLoaderContext.of(job)) {
            assertThatThrownBy(() -> DirtyManager.checkCollector(config()))
                    .isInstanceOf(IllegalConfigurationException.class)
                    .hasMessageContaining("needs kafka-clients");
        }
    }

    private static DirtyConfig config(String... more) {
        Map<String, String> options = options();
        options.putAll(Options.of(more));
        return DirtyConfig.from(options);
    }

    private static Map<String, String> options() {
        return Options.of(
                "output-type",
                "kafka",
                "kafka.bootstrap-servers",
                "127.0.0.1:1",
                "kafka.topic",
                "t");
    }
}
