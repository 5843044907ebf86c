package io.github.flinkdirty.cli.internal.store;

import io.github.flinkdirty.text.Texts;
import org.jspecify.annotations.Nullable;

/** One stored entry. What a ChunJun table does not have is null, or as plain as can be. */
public final class Entry {

    public String id = "";
    public long createdMillis;
    public String jobId = "";
    public String jobName = "";
    public String operator = "";
    public @Nullable Integer subtask;
    public @Nullable String stage;
    public @Nullable String field;
    public @Nullable String position;
    public String cause = "";
    public @Nullable String fingerprint;
    public String message = "";

    /** Null unless it was asked for. */
    public @Nullable String trace;

    /** Also {@code superseded}, for an entry that a restart has collected again. */
    public String status = "open";

    public int failedReplays;
    public boolean fatal;

    /** Only its beginning, if the entry was read for a {@link Detail#PREVIEW}. */
    public byte[] payload = {};

    public String payloadKind = "text";
    public long payloadSize;
    public long storedSize;

    /** Whether the collector kept only the beginning of the record. */
    public boolean isCut() {
        return payloadSize > storedSize;
    }

    /** The payload for people, in at most about so many bytes. It is not escaped. */
    public String content(int maxBytes) {
        if (payloadKind.equals("withheld")) {
            return "[withheld]";
        } else if (payloadKind.equals("none")) {
            return "[null]";
        }
        byte[] shown = Texts.cutUtf8(payload, maxBytes);
        return Texts.textOrHex(shown) + (shown.length < payloadSize ? "..." : "");
    }
}
