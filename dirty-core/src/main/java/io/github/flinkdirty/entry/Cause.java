package io.github.flinkdirty.entry;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;
import org.apache.flink.annotation.PublicEvolving;

/** One way of failing: the classes and frames of an exception chain, without its messages. */
@PublicEvolving
public final class Cause {

    static final Cause NONE = new Cause("", "");

    private final String exceptionClass;
    private final String stackTrace;
    private final long fingerprint;

    /** Creates a cause from what {@link #getExceptionClass} and {@link #getStackTrace} return. */
    public Cause(String exceptionClass, String stackTrace) {
        this(exceptionClass, stackTrace, fingerprintOf(exceptionClass + stackTrace));
    }

    /** For a store that has kept the fingerprint, and has cut the trace or does not read it. */
    public Cause(String exceptionClass, String stackTrace, long fingerprint) {
        this.exceptionClass = exceptionClass;
        this.stackTrace = stackTrace;
        this.fingerprint = fingerprint;
    }

    /** The class of the innermost exception; empty if the record came without an exception. */
    public String getExceptionClass() {
        return exceptionClass;
    }

    /** The frames as Java prints them after the first line, each with its leading line break. */
    public String getStackTrace() {
        return stackTrace;
    }

    /** A hash of the class and the trace that is the same in every JVM. */
    public long getFingerprint() {
        return fingerprint;
    }

    /** The fingerprint in hex, and the class. */
    @Override
    public String toString() {
        return String.format("%016x %s", fingerprint, exceptionClass).strip();
    }

    private static long fingerprintOf(String text) {
        UUID digest = UUID.nameUUIDFromBytes(text.getBytes(UTF_8));
        return digest.getMostSignificantBits() ^ digest.getLeastSignificantBits();
    }
}
