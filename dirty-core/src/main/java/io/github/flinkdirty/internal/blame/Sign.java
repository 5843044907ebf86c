package io.github.flinkdirty.internal.blame;

import org.apache.flink.annotation.Internal;

/** What one exception of a cause chain points at. */
@Internal
public enum Sign {

    /** The record, or nothing in particular. */
    NONE,

    /** Input or output has failed, and nothing tells whether that of a parser or of a device. */
    PLAIN_IO,

    /** Probably the surroundings: a missing table, a denied permission, an unexplained refusal. */
    SUSPECT,

    /** A service is down, slow or busy, and the same call may succeed later. */
    OUTAGE,

    /** The stack has overflowed, through a bug or through a deeply nested record. */
    OVERFLOW,

    /** The task must end, whatever the record. */
    FATAL
}
