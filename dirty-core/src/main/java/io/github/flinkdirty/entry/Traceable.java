package io.github.flinkdirty.entry;

import org.apache.flink.annotation.PublicEvolving;
import org.jspecify.annotations.Nullable;

/**
 * A record that knows where it came from. When it turns out dirty, at any stage, its entry holds
 * the original payload and position in place of the record itself, so it can be found and replayed.
 */
@PublicEvolving
public interface Traceable {

    /** The record as it was read, usually a {@code byte[]} or a {@code String}. */
    @Nullable Object originalPayload();

    /** Where it was read, such as {@code movies.csv:75} or {@code orders-2@17}. */
    @Nullable String originalPosition();

    /** The key, headers and timestamp of the message that it was read from. */
    default Envelope originalEnvelope() {
        return Envelope.NONE;
    }
}
