package io.github.flinkdirty.examples;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.deadletter.read.DeadLetters;
import io.github.flinkdirty.entry.DirtyDataEntry;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Reads back the topic that the {@code kafka} collector writes. */
final class DeadLettersExample {

    private DeadLettersExample() {}

    /** Prints why each record has failed, and parses it again with a schema that was mended. */
    static <T> DataStream<T> readOnce(
            StreamExecutionEnvironment env, KafkaRecordDeserializationSchema<T> mendedSchema) {
        DeadLetters letters = DeadLetters.from(DirtyConfig.from(env.getConfiguration()));
        letters.entries(env).map(DirtyDataEntry::getMessage).print();
        return letters.originals(env, mendedSchema);
    }

    /** Gives each entry as it comes. */
    static DataStream<DirtyDataEntry> follow(StreamExecutionEnvironment env, String brokers) {
        KafkaSource<DirtyDataEntry> source =
                KafkaSource.<DirtyDataEntry>builder()
                        .setBootstrapServers(brokers)
                        .setTopics("orders-dirty")
                        .setDeserializer(DeadLetters.asEntries())
                        .build();
        return env.fromSource(source, WatermarkStrategy.noWatermarks(), "dead letters");
    }
}
