package io.github.flinkdirty.cli.internal.store;

/** How much of an entry is read. */
public enum Detail {
    /** The first 2 KiB of the payload, and no trace. */
    PREVIEW,
    /** The whole payload, and no trace. */
    PAYLOAD,
    /** Payload and trace. */
    EVERYTHING;

    static final int PREVIEW_BYTES = 2048;

    String payload(String bytes) {
        return this == PREVIEW ? "LEFT(" + bytes + ", " + PREVIEW_BYTES + ")" : bytes;
    }
}
