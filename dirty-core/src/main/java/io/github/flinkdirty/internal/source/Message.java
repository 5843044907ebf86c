package io.github.flinkdirty.internal.source;

import io.github.flinkdirty.entry.Envelope;
import io.github.flinkdirty.entry.Traceable;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** All that a source knows of a message. */
@Internal
public final class Message implements Traceable, Serializable {

    private static final long serialVersionUID = 1L;

    private final byte @Nullable [] value;
    private final @Nullable String position;
    private final Envelope envelope;

    public Message(byte @Nullable [] value, @Nullable String position, Envelope envelope) {
        this.value = value;
        this.position = position;
        this.envelope = envelope;
    }

    @Override
    public @Nullable Object originalPayload() {
        return value;
    }

    @Override
    public @Nullable String originalPosition() {
        return position;
    }

    @Override
    public Envelope originalEnvelope() {
        return envelope;
    }
}
