package io.github.flinkdirty.mysql.replay;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a {@link Replay} would send and leave out, when it was asked. */
public final class ReplayPreview {

    private final long replayable;
    private final long cut;
    private final long masked;
    private final @Nullable String firstPosition;

    ReplayPreview(long replayable, long cut, long masked, @Nullable String firstPosition) {
        this.replayable = replayable;
        this.cut = cut;
        this.masked = masked;
        this.firstPosition = firstPosition;
    }

    /** How many entries it would send. */
    public long getReplayableCount() {
        return replayable;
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

    /** The three counts. */
    @Override
    public String toString() {
        return replayable + " to replay; left out: " + cut + " cut, " + masked + " masked";
    }
}
