package io.github.flinkdirty.guard;

import static java.util.Objects.requireNonNull;

import io.github.flinkdirty.entry.RawRecord;
import io.github.flinkdirty.internal.flink.TaskContext;
import io.github.flinkdirty.internal.parse.Parser;
import java.io.IOException;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** Runs a deserialization schema as a function. */
final class Deserializer<T> extends RichFlatMapFunction<RawRecord, T> {

    private static final long serialVersionUID = 1L;

    private final DeserializationSchema<T> schema;
    private transient @Nullable Parser<DeserializationSchema<T>> parser;

    Deserializer(DeserializationSchema<T> schema) {
        this.schema = schema;
    }

    @Override
    public void open(OpenContext unused) throws Exception {
        parser = Parser.open(schema, TaskContext.of(getRuntimeContext()).schemaContext(), null);
    }

    @Override
    public void flatMap(RawRecord record, Collector<T> out) throws IOException {
        byte[] message = record.getValue();
        requireNonNull(parser).parse(message, copy -> copy.deserialize(message, out));
    }
}
