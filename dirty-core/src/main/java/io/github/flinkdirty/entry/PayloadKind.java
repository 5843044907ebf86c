package io.github.flinkdirty.entry;

import org.apache.flink.annotation.PublicEvolving;

/** What an entry's payload holds. */
@PublicEvolving
public enum PayloadKind {
    /** Nothing: the record was null. */
    NONE,
    /** The bytes of a {@code byte[]} or {@code ByteBuffer}, unchanged. */
    BYTES,
    /** Text, in UTF-8. */
    TEXT,
    /** The values of a row, tuple or other object, as JSON in UTF-8. */
    JSON,
    /** Text in UTF-8, in which masking has replaced something. It cannot be replayed. */
    MASKED,
    /** Nothing: masking has kept the whole record back. */
    WITHHELD
}
