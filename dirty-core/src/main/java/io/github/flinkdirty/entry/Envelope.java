package io.github.flinkdirty.entry;

import io.github.flinkdirty.text.Texts;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.flink.annotation.PublicEvolving;
import org.jspecify.annotations.Nullable;

/**
 * What a message has beside its value: the key, the headers and the timestamp. Immutable.
 *
 * <p>In an entry, key and headers together are bounded by {@code dirty-data.max-payload-size}, and
 * are left out if anything is masked. {@link #isWhole} tells.
 */
@PublicEvolving
public final class Envelope implements Serializable {

    /** That of a record which was no message, or whose source does not tell. */
    public static final Envelope NONE = new Envelope(null, List.of(), null);

    private static final long serialVersionUID = 1L;

    /** Counted for each header beside its name and value, so that empty ones are bounded too. */
    private static final int BYTES_PER_HEADER = 64;

    private final byte @Nullable [] key;
    private final List<Header> headers;
    private final @Nullable Instant timestamp;
    private final boolean whole;

    /** Copies the key and the list. */
    public Envelope(byte @Nullable [] key, List<Header> headers, @Nullable Instant timestamp) {
        this(key, headers, timestamp, true);
    }

    /** For a store that reads back an envelope; see {@link #isWhole}. */
    public Envelope(
            byte @Nullable [] key,
            List<Header> headers,
            @Nullable Instant timestamp,
            boolean whole) {
        this.key = copyOf(key);
        this.headers = List.copyOf(headers);
        this.timestamp = timestamp;
        this.whole = whole;
    }

    /** A copy of the key, byte for byte. */
    public Optional<byte[]> getKey() {
        return Optional.ofNullable(copyOf(key));
    }

    /** The headers, in the order in which the source gave them. A name may repeat. */
    public List<Header> getHeaders() {
        return headers;
    }

    /** The time that the producer or the broker gave the message. */
    public Optional<Instant> getTimestamp() {
        return Optional.ofNullable(timestamp);
    }

    /** False if the key was cut or left out, or headers were. */
    public boolean isWhole() {
        return whole;
    }

    /** Whether there is nothing to keep: no key, header or timestamp, and none was left out. */
    public boolean isEmpty() {
        return key == null && headers.isEmpty() && timestamp == null && whole;
    }

    /** What the key and the headers take, in bytes. */
    public long getSize() {
        long size = lengthOf(key);
        for (int i = 0; i < headers.size(); i++) {
            size += headers.get(i).size();
        }
        return size;
    }

    /** Returns as much as fits: the beginning of the key, and then the first headers. */
    public Envelope cutTo(int maxBytes) {
        if (getSize() <= maxBytes) {
            return this;
        }
        int keyBytes = Math.min(lengthOf(key), maxBytes);
        long room = (long) maxBytes - keyBytes;
        List<Header> kept = new ArrayList<>();
        for (Header header : headers) {
            room -= header.size();
            if (room >= 0) {
                kept.add(header);
            }
        }
        return new Envelope(
                key == null || keyBytes == 0 ? null : Arrays.copyOf(key, keyBytes),
                kept,
                timestamp,
                false);
    }

    /** One line for people. Bytes that are not UTF-8 are hex digits. */
    @Override
    public String toString() {
        List<String> parts = new ArrayList<>();
        getKey().ifPresent(bytes -> parts.add("key " + show(bytes)));
        if (!headers.isEmpty()) {
            parts.add("headers " + headers);
        }
        getTimestamp().ifPresent(time -> parts.add("timestamp " + time));
        if (!whole) {
            parts.add("[not whole]");
        }
        return String.join(", ", parts);
    }

    private static String show(byte @Nullable [] bytes) {
        return bytes == null ? "null" : Texts.oneLine(Texts.textOrHex(bytes));
    }

    private static byte @Nullable [] copyOf(byte @Nullable [] bytes) {
        return bytes == null ? null : bytes.clone();
    }

    private static int lengthOf(byte @Nullable [] bytes) {
        return bytes == null ? 0 : bytes.length;
    }

    /** One header of a message. Immutable. */
    public static final class Header implements Serializable {

        private static final long serialVersionUID = 1L;

        private final String name;
        private final byte @Nullable [] value;

        /** Copies the value. */
        public Header(String name, byte @Nullable [] value) {
            this.name = name;
            this.value = copyOf(value);
        }

        /** The name. */
        public String getName() {
            return name;
        }

        /** A copy of the value, byte for byte. */
        public Optional<byte[]> getValue() {
            return Optional.ofNullable(copyOf(value));
        }

        /** Such as {@code trace=4bf9}. */
        @Override
        public String toString() {
            return Texts.oneLine(name) + "=" + show(value);
        }

        private long size() {
            return BYTES_PER_HEADER + 2L * name.length() + lengthOf(value);
        }
    }
}
