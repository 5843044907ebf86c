package io.github.flinkdirty.mysql.replay;

import java.util.Optional;
import org.apache.flink.annotation.PublicEvolving;

/** The earlier name of {@link io.github.flinkdirty.replay.ReplayPreview}. */
@PublicEvolving
public final class ReplayPreview {

    private final io.github.flinkdirty.replay.ReplayPreview preview;

    ReplayPreview(io.github.flinkdirty.replay.ReplayPreview preview) {
        this.preview = preview;
    }

    /** See {@link io.github.flinkdirty.replay.ReplayPreview#getReplayableCount}. */
    public long getReplayableCount() {
        return preview.getReplayableCount();
    }

    /** See {@link io.github.flinkdirty.replay.ReplayPreview#getJsonCount}. */
    public long getJsonCount() {
        return preview.getJsonCount();
    }

    /** See {@link io.github.flinkdirty.replay.ReplayPreview#getCutCount}. */
    public long getCutCount() {
        return preview.getCutCount();
    }

    /** See {@link io.github.flinkdirty.replay.ReplayPreview#getMaskedCount}. */
    public long getMaskedCount() {
        return preview.getMaskedCount();
    }

    /** See {@link io.github.flinkdirty.replay.ReplayPreview#getFirstPosition}. */
    public Optional<String> getFirstPosition() {
        return preview.getFirstPosition();
    }

    /** The counts. */
    @Override
    public String toString() {
        return preview.toString();
    }
}
