package io.github.flinkdirty.internal.source;

import io.github.flinkdirty.entry.Envelope;
import java.io.IOException;
import java.io.Serializable;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.util.InstantiationUtil;
import org.apache.flink.util.SerializedThrowable;
import org.jspecify.annotations.Nullable;

/**
 * Copies nothing between chained operators, as the source has let go of what it hands over. Bytes
 * are written only if chaining is turned off, and never reach a checkpoint: a forward edge is
 * always aligned.
 */
final class ParsedSerializer<T> extends TypeSerializer<Parsed<T>> {

    private static final long serialVersionUID = 1L;

    private final TypeSerializer<T> values;

    ParsedSerializer(TypeSerializer<T> values) {
        this.values = values;
    }

    @Override
    public void serialize(Parsed<T> parsed, DataOutputView target) throws IOException {
        Throwable error = parsed.error();
        long[] timestamps = parsed.timestamps();
        target.writeBoolean(parsed.isBlank());
        target.writeBoolean(error != null);
        if (error != null) {
            writeObject(parsed.origin(), target);
            writeObject(new SerializedThrowable(error), target);
            return;
        }
        target.writeBoolean(timestamps != null);
        target.writeInt(parsed.values().size());
        for (int i = 0; i < parsed.values().size(); i++) {
            values.serialize(parsed.values().get(i), target);
            if (timestamps != null) {
                target.writeLong(timestamps[i]);
            }
        }
    }

    @Override
    public Parsed<T> deserialize(DataInputView source) throws IOException {
        boolean blank = source.readBoolean();
        if (source.readBoolean()) {
            Message message = readObject(Message.class, source);
            Parsed<T> failed = new Parsed<>(() -> message, blank);
            failed.fail(readObject(SerializedThrowable.class, source).deserializeError(userCode()));
            return failed;
        }
        Parsed<T> parsed = createInstance(blank);
        boolean stamped = source.readBoolean();
        long[] timestamps = new long[source.readInt()];
        for (int i = 0; i < timestamps.length; i++) {
            parsed.collect(values.deserialize(source));
            timestamps[i] = stamped ? source.readLong() : 0;
        }
        parsed.setTimestamps(stamped ? timestamps : null);
        return parsed;
    }

    @Override
    public Parsed<T> deserialize(Parsed<T> reuse, DataInputView source) throws IOException {
        return deserialize(source);
    }

    @Override
    public Parsed<T> copy(Parsed<T> from) {
        return from;
    }

    @Override
    public Parsed<T> copy(Parsed<T> from, Parsed<T> reuse) {
        return from;
    }

    @Override
    public void copy(DataInputView source, DataOutputView target) throws IOException {
        serialize(deserialize(source), target);
    }

    @Override
    public boolean isImmutableType() {
        return false;
    }

    @Override
    public TypeSerializer<Parsed<T>> duplicate() {
        return new ParsedSerializer<>(values.duplicate());
    }

    @Override
    public Parsed<T> createInstance() {
        return createInstance(true);
    }

    @Override
    public int getLength() {
        return -1;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ParsedSerializer
                && values.equals(((ParsedSerializer<?>) other).values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    @Override
    public TypeSerializerSnapshot<Parsed<T>> snapshotConfiguration() {
        throw new UnsupportedOperationException("Parsed messages are never in state.");
    }

    private Parsed<T> createInstance(boolean blank) {
        return new Parsed<>(() -> new Message(null, null, Envelope.NONE), blank);
    }

    private static void writeObject(Serializable object, DataOutputView target) throws IOException {
        BytePrimitiveArraySerializer.INSTANCE.serialize(
                InstantiationUtil.serializeObject(object), target);
    }

    private static <X> X readObject(Class<X> type, DataInputView source) throws IOException {
        byte[] bytes = BytePrimitiveArraySerializer.INSTANCE.deserialize(source);
        try {
            return type.cast(InstantiationUtil.<Object>deserializeObject(bytes, userCode()));
        } catch (ClassNotFoundException e) {
            throw new IOException(e);
        }
    }

    private static ClassLoader userCode() {
        return Thread.currentThread().getContextClassLoader();
    }
}
