package io.github.flinkdirty.mysql.replay;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a {@link Replay} would send and leave out, when it was asked. */
public final class ReplayPreview {

    private final long replayable;
    private final long json;
    private final long cut;
    private final long masked;
    private final @Nullable String firstPosition;

    ReplayPreview(
            long replayable, long json, long cut, long masked, @Nullable String firstPosition) {
        this.replayable = replayable;
        this.json = json;
        this.cut = cut;
        this.masked = masked;
        this.firstPosition = firstPosition;
    }

    /** How many entries it would send. */
    public long getReplayableCount() {
        return replayable;
    }

    /**
     * How many of those hold an object as JSON, and not what the source had read: the record was no
     * {@code Traceable} at the step that failed. The job's own parser may not take them.
     */
    public long getJsonCount() {
        return json;
    }

    /** How many it would leave out because only the beginning of the payload was stored. */
    public long getCutCount() {
        return cut;
    }

    /** How many it would leave out because the payload is masked or withheld. */
    public long getMaskedCount() {
        return masked;
    }

    /** The first position among the job's entries, open or not, which tells what it was reading. */
    public Optional<String> getFirstPosition() {
        return Optional.ofNullable(firstPosition);
    }

    /** The counts. */
    @Override
    public String toString() {
        return replayable
                + " to replay"
                + (json > 0
                        ? " (" + json + " of them objects as JSON, not the source's input)"
                        : "")
                + "; left out: "
                + cut
                + " cut, "
                + masked
                + " masked";
    }
}
