package io.github.flinkdirty.e2e.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdirty.testing.KafkaBroker;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * A seeded topic of orders, of which 2% do not parse and 0.5% do not fit the table. Each partition
 * holds one range of ids, in order.
 */
final class Orders implements AutoCloseable {

    enum Fate {
        WRITTEN,
        PARSE,
        SINK
    }

    static final int PARTITIONS = 4;

    final String topic = "orders-" + UUID.randomUUID();
    final String brokers = KafkaBroker.shared().address();
    final int count;

    private final List<Fate> fates = new ArrayList<>();
    private final List<byte[]> messages = new ArrayList<>();
    private final Admin admin = Admin.create(Map.of("bootstrap.servers", brokers));

    Orders(int count, Random random) throws Exception {
        this.count = count;
        fates.addAll(Collections.nCopies(count / 50, Fate.PARSE));
        fates.addAll(Collections.nCopies(count / 200, Fate.SINK));
        fates.addAll(Collections.nCopies(count - fates.size(), Fate.WRITTEN));
        Collections.shuffle(fates, random);
        for (int id = 0; id < count; id++) {
            messages.add(compose(id, fates.get(id), random));
        }
        produce();
    }

    Fate fate(int id) {
        return fates.get(id);
    }

    byte[] message(int id) {
        return messages.get(id);
    }

    long bad() {
        return fates.stream().filter(fate -> fate != Fate.WRITTEN).count();
    }

    int perPartition() {
        return count / PARTITIONS;
    }

    String position(int id) {
        return topic + "-" + id / perPartition() + "@" + id % perPartition();
    }

    /** How many orders a completed checkpoint covers, as Flink has told Kafka. */
    long committed() throws Exception {
        return admin
                .listConsumerGroupOffsets(topic)
                .partitionsToOffsetAndMetadata()
                .get()
                .values()
                .stream()
                .mapToLong(OffsetAndMetadata::offset)
                .sum();
    }

    @Override
    public void close() throws ExecutionException, InterruptedException {
        try (admin) {
            admin.deleteTopics(List.of(topic)).all().get();
        }
    }

    private static byte[] compose(int id, Fate fate, Random random) {
        return switch (fate) {
            case WRITTEN -> (id + "," + random.nextInt(Integer.MAX_VALUE)).getBytes(UTF_8);
            case SINK -> (id + "," + random.nextLong(1L << 32, 1L << 40)).getBytes(UTF_8);
            case PARSE -> {
                byte[] noise = new byte[1 + random.nextInt(200)];
                random.nextBytes(noise);
                noise[0] = '?';
                yield noise;
            }
        };
    }

    private void produce() throws Exception {
        admin.createTopics(List.of(new NewTopic(topic, PARTITIONS, (short) 1))).all().get();
        Map<String, Object> settings =
                Map.of(
                        "bootstrap.servers",
                        brokers,
                        "linger.ms",
                        20,
                        "batch.size",
                        1 << 18,
                        "max.in.flight.requests.per.connection",
                        1);
        List<Future<RecordMetadata>> receipts = new ArrayList<>();
        try (KafkaProducer<byte[], byte[]> producer =
                new KafkaProducer<>(
                        settings, new ByteArraySerializer(), new ByteArraySerializer())) {
            for (int id = 0; id < count; id++) {
                receipts.add(
                        producer.send(
                                new ProducerRecord<>(
                                        topic, id / perPartition(), null, message(id))));
            }
        }
        for (int id = 0; id < count; id++) {
            assertThat(receipts.get(id).get().offset()).isEqualTo(id % perPartition());
        }
    }
}
