package io.github.flinkdirty.deadletter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import io.github.flinkdirty.DirtyManager;
import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.deadletter.read.DeadLetters;
import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.testing.KafkaBroker;
import io.github.flinkdirty.testing.Options;
import io.github.flinkdirty.testing.Tasks;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.awaitility.core.ConditionFactory;

/** A new topic of two partitions, on the one real broker of this module's tests. */
final class TestTopic {

    static final KafkaBroker BROKER = launch();

    private static final Map<String, Object> CLIENT = Map.of("bootstrap.servers", BROKER.address());

    static final Admin ADMIN = Admin.create(CLIENT);

    private static final ConditionFactory SOON =
            await().atMost(Duration.ofMinutes(1))
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(20))
                    .ignoreExceptions();

    final String name = "t" + UUID.randomUUID();

    private final List<TopicPartition> partitions =
            List.of(new TopicPartition(name, 0), new TopicPartition(name, 1));

    /** Takes pairs of a setting and its value. */
    TestTopic(String... settings) throws Exception {
        Map<String, String> config = new HashMap<>();
        for (int i = 0; i < settings.length; i += 2) {
            config.put(settings[i], settings[i + 1]);
        }
        ADMIN.createTopics(List.of(new NewTopic(name, 2, (short) 1).configs(config))).all().get();
        awaitLeaders();
    }

    void awaitLeaders() {
        Map<TopicPartition, OffsetSpec> ends = new HashMap<>();
        partitions.forEach(partition -> ends.put(partition, OffsetSpec.latest()));
        SOON.until(() -> ADMIN.listOffsets(ends).all().get() != null);
    }

    void set(String setting, String value) throws Exception {
        ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, name);
        AlterConfigOp change =
                new AlterConfigOp(new ConfigEntry(setting, value), AlterConfigOp.OpType.SET);
        ADMIN.incrementalAlterConfigs(Map.of(topic, List.of(change))).all().get();
        SOON.until(
                () ->
                        ADMIN.describeConfigs(List.of(topic))
                                .all()
                                .get()
                                .get(topic)
                                .get(setting)
                                .value()
                                .equals(value));
    }

    TestTopic allow(String user, AclOperation operation) throws Exception {
        AclBinding acl =
                new AclBinding(
                        new ResourcePattern(ResourceType.TOPIC, name, PatternType.LITERAL),
                        new AccessControlEntry(
                                "User:" + user, "*", operation, AclPermissionType.ALLOW));
        ADMIN.createAcls(List.of(acl)).all().get();
        SOON.until(() -> !ADMIN.describeAcls(acl.toFilter()).values().get().isEmpty());
        return this;
    }

    /** The options that send entries here, and more as pairs of short key and value. */
    Map<String, String> options(String... more) {
        Map<String, String> options =
                Options.of(
                        "output-type", "kafka",
                        "max-rows", "-1",
                        "kafka.bootstrap-servers", BROKER.address(),
                        "kafka.topic", name,
                        "kafka.properties.fetch.max.wait.ms", "20");
        options.putAll(Options.of(more));
        return options;
    }

    /** The {@link #options} of an account that logs in over TLS. */
    Map<String, String> optionsOf(String user, String... more) {
        Map<String, String> options =
                options(
                        "kafka.bootstrap-servers",
                        BROKER.secureAddress(),
                        "kafka.properties.security.protocol",
                        "SASL_SSL",
                        "kafka.properties.ssl.truststore.location",
                        BROKER.keyStore().toString(),
                        "kafka.properties.ssl.truststore.password",
                        KafkaBroker.PASSWORD,
                        "kafka.properties.sasl.mechanism",
                        "PLAIN",
                        "kafka.properties.sasl.jaas.config",
                        login(user, KafkaBroker.PASSWORD));
        options.putAll(Options.of(more));
        return options;
    }

    /** The options of an account that may write, and may not read the topic's configuration. */
    Map<String, String> writeOnlyOptions() throws Exception {
        return allow("ann", AclOperation.WRITE).optionsOf("ann");
    }

    static String login(String user, String password) {
        return "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"%s\" password=\"%s\";"
                .formatted(user, password);
    }

    static DirtyManager open(Map<String, String> options) {
        DirtyManager manager = new DirtyManager(DirtyConfig.from(options), Tasks.context("parse"));
        manager.execute();
        return manager;
    }

    DeadLetters letters() {
        return DeadLetters.from(DirtyConfig.from(options()));
    }

    /** What a job reads with {@link DeadLetters#entries}, by sequence. */
    List<DirtyDataEntry> entries() throws Exception {
        List<DirtyDataEntry> entries = Jobs.collect(letters()::entries);
        entries.sort(Comparator.comparingLong(DirtyDataEntry::getSequence));
        return entries;
    }

    /** What a plain consumer reads. */
    List<ConsumerRecord<byte[], byte[]>> records() {
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        Map<String, Object> client = new HashMap<>(CLIENT);
        client.put("fetch.max.wait.ms", 20);
        try (KafkaConsumer<byte[], byte[]> consumer =
                new KafkaConsumer<>(
                        client, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            while (partitions.stream().anyMatch(each -> consumer.position(each) < ends.get(each))) {
                consumer.poll(Duration.ofMillis(100)).forEach(records::add);
            }
        }
        return records;
    }

    /** The {@link #records} that are entries, by sequence. */
    List<ConsumerRecord<byte[], byte[]>> deadLetters() {
        return records().stream()
                .filter(record -> header(record, "__dirty.id") != null)
                .sorted(
                        Comparator.comparingLong(
                                record ->
                                        Long.parseLong(header(record, "__dirty.id").substring(17))))
                .toList();
    }

    void send(List<ProducerRecord<byte[], byte[]>> records) throws Exception {
        try (KafkaProducer<byte[], byte[]> producer =
                new KafkaProducer<>(CLIENT, new ByteArraySerializer(), new ByteArraySerializer())) {
            for (ProducerRecord<byte[], byte[]> record : records) {
                producer.send(record).get();
            }
        }
    }

    static String header(ConsumerRecord<?, ?> record, String name) {
        Header header = record.headers().lastHeader(name);
        return header == null ? null : text(header.value());
    }

    static String text(byte[] bytes) {
        return bytes == null ? null : new String(bytes, UTF_8);
    }

    static byte[] bytes(String text) {
        return text == null ? null : text.getBytes(UTF_8);
    }

    private static KafkaBroker launch() {
        try {
            return KafkaBroker.launchSecured();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
