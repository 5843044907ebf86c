package io.github.flinkdirty.deadletter;

import java.time.Duration;
import java.time.Instant;

/**
 * What the topic takes. It starts from the topic's configuration, as far as the account may read
 * that, and narrows with each record that the broker refuses.
 */
final class TopicLimits {

    /** An entry loses at most one part in this many of its retention by keeping its timestamp. */
    private static final int RETENTION_PARTS = 10;

    private static final long MAX_ANNOUNCE_MILLIS = Duration.ofMinutes(10).toMillis();

    private int maxBytes;
    private int cutToBytes;
    private long maxAgeMillis = -1;
    private long announceMillis = MAX_ANNOUNCE_MILLIS;
    private int maxBatchBytes;

    TopicLimits(int maxBytes, int maxBatchBytes) {
        this.maxBytes = maxBytes;
        this.maxBatchBytes = maxBatchBytes;
        this.cutToBytes = maxBytes;
    }

    void configured(int maxMessageBytes, long retentionMillis) {
        maxBytes = Math.min(maxBytes, maxMessageBytes);
        cutToBytes = maxBytes;
        maxAgeMillis = retentionMillis < 0 ? Long.MAX_VALUE : retentionMillis / RETENTION_PARTS;
        announceMillis = Math.min(MAX_ANNOUNCE_MILLIS, maxAgeMillis);
    }

    /** A record of up to this size is sent whole. */
    int maxBytes() {
        return maxBytes;
    }

    /** A larger record is cut to this size. */
    int cutToBytes() {
        return cutToBytes;
    }

    int maxBatchBytes() {
        return Math.min(maxBatchBytes, cutToBytes);
    }

    /** How long the record of a writer is fresh enough to outlast the entries that follow it. */
    long announceMillis() {
        return announceMillis;
    }

    /**
     * Retention goes by the timestamps of the records, so it would delete an old one at once, and
     * would keep a whole segment for one from the future.
     */
    boolean keeps(Instant timestamp, long now) {
        return !timestamp.isBefore(Instant.EPOCH)
                && !timestamp.isAfter(Instant.ofEpochMilli(now))
                && now - timestamp.toEpochMilli() <= maxAgeMillis;
    }

    /** The broker does not tell its limit, so each refusal takes a quarter off. */
    void refusedSize(int bytes) {
        maxBytes = Math.min(maxBytes, bytes - 1);
        cutToBytes = maxBytes / 4 * 3;
    }

    void refusedAge(long millis) {
        maxAgeMillis = Math.min(maxAgeMillis, millis) / 2 - 1;
    }

    void refusedBatch() {
        maxBatchBytes = maxBatchBytes() / 4;
    }
}
