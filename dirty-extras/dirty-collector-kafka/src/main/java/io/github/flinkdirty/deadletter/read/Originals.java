package io.github.flinkdirty.deadletter.read;

import static java.util.Objects.requireNonNull;

import io.github.flinkdirty.deadletter.internal.DeadLetterFormat;
import io.github.flinkdirty.deadletter.internal.TopicPosition;
import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.entry.Envelope;
import io.github.flinkdirty.entry.PayloadKind;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.RuntimeContextInitializationContextAdapters;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;

/** Gives a user's schema the records that entries were made from. */
final class Originals<T> implements KafkaRecordDeserializationSchema<T> {

    private static final long serialVersionUID = 1L;

    private static final TopicPosition NOT_FROM_KAFKA = new TopicPosition("", -1, -1);

    private final KafkaRecordDeserializationSchema<T> schema;
    private transient @Nullable Counter leftOutCut;
    private transient @Nullable Counter leftOutMasked;

    Originals(KafkaRecordDeserializationSchema<T> schema) {
        this.schema = schema;
    }

    @Override
    public void open(DeserializationSchema.InitializationContext context) throws Exception {
        MetricGroup metrics = context.getMetricGroup().addGroup("DirtyReplay");
        leftOutCut = metrics.counter("leftOutCut");
        leftOutMasked = metrics.counter("leftOutMasked");
        schema.open(context);
    }

    @Override
    public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<T> out)
            throws IOException {
        Optional<DirtyDataEntry> entry = DeadLetterFormat.entryOf(record);
        if (entry.isPresent()) {
            emit(entry.get(), out);
        }
    }

    @Override
    public TypeInformation<T> getProducedType() {
        return schema.getProducedType();
    }

    /** The same, for entries that have been read already. */
    FlatMapFunction<DirtyDataEntry, T> asFunction() {
        return new RichFlatMapFunction<>() {

            private static final long serialVersionUID = 1L;

            @Override
            public void open(OpenContext context) throws Exception {
                Originals.this.open(
                        RuntimeContextInitializationContextAdapters.deserializationAdapter(
                                getRuntimeContext()));
            }

            @Override
            public void flatMap(DirtyDataEntry entry, Collector<T> out) throws IOException {
                emit(entry, out);
            }
        };
    }

    /** A part of a record may well parse, and would then pass for the whole. */
    private void emit(DirtyDataEntry entry, Collector<T> out) throws IOException {
        PayloadKind kind = entry.getPayloadKind();
        if (kind == PayloadKind.MASKED || kind == PayloadKind.WITHHELD) {
            requireNonNull(leftOutMasked).inc();
        } else if (entry.isCut() || !entry.getEnvelope().isWhole()) {
            requireNonNull(leftOutCut).inc();
        } else {
            schema.deserialize(originalOf(entry), out);
        }
    }

    private static ConsumerRecord<byte[], byte[]> originalOf(DirtyDataEntry entry) {
        TopicPosition at = TopicPosition.parse(entry.getPosition()).orElse(NOT_FROM_KAFKA);
        Envelope envelope = entry.getEnvelope();
        Headers headers = new RecordHeaders();
        envelope.getHeaders()
                .forEach(header -> headers.add(header.getName(), header.getValue().orElse(null)));
        byte[] key = envelope.getKey().orElse(null);
        byte[] value = DeadLetterFormat.valueOf(entry);
        Optional<Long> timestamp = envelope.getTimestamp().map(Instant::toEpochMilli);
        return new ConsumerRecord<>(
                at.topic,
                at.partition,
                at.offset,
                timestamp.orElse(ConsumerRecord.NO_TIMESTAMP),
                timestamp.isPresent() ? TimestampType.CREATE_TIME : TimestampType.NO_TIMESTAMP_TYPE,
                key == null ? ConsumerRecord.NULL_SIZE : key.length,
                value == null ? ConsumerRecord.NULL_SIZE : value.length,
                key,
                value,
                headers,
                Optional.empty());
    }
}
