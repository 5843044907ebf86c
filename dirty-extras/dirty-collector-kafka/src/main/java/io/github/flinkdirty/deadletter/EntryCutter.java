package io.github.flinkdirty.deadletter;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.flinkdirty.deadletter.internal.DeadLetterFormat;
import io.github.flinkdirty.entry.Cause;
import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.entry.PayloadKind;
import io.github.flinkdirty.text.Texts;
import java.util.Arrays;

/** Makes an entry fit into one record. Each cut is marked. */
final class EntryCutter {

    private EntryCutter() {}

    /**
     * The trace goes first, as other entries have it too. Then the message is held to a quarter of
     * the record and key and headers to a half, if they would crowd out the payload. The result is
     * too large only if the names and marks alone are.
     */
    static DirtyDataEntry cut(DirtyDataEntry whole, int maxBytes) {
        DirtyDataEntry entry = whole;
        Cause cause = entry.getCause();
        Cause shorter =
                new Cause(
                        cause.getExceptionClass(),
                        shorten(cause.getStackTrace(), excess(entry, maxBytes)),
                        cause.getFingerprint());
        entry = entry.toBuilder().error(entry.getMessage(), shorter).build();

        // The message is in two headers.
        int spare = entry.getMessage().getBytes(UTF_8).length - maxBytes / 8;
        int excess = Math.min(spare, (excess(entry, maxBytes) + 1) / 2);
        entry = entry.toBuilder().error(shorten(entry.getMessage(), excess), shorter).build();

        // An envelope counts more for each header than Kafka does, so one cut may not be enough.
        while (excess(entry, maxBytes) > 0 && entry.getEnvelope().getSize() > maxBytes / 2) {
            long room = entry.getEnvelope().getSize() - excess(entry, maxBytes);
            entry = withEnvelopeOf((int) Math.max(maxBytes / 2, room), entry);
        }

        entry = withPayloadShortenedBy(excess(entry, maxBytes), entry);
        return excess(entry, maxBytes) > 0 ? withEnvelopeOf(0, entry) : entry;
    }

    private static int excess(DirtyDataEntry entry, int maxBytes) {
        return DeadLetterFormat.sizeOf(DeadLetterFormat.of(entry, "", null)) - maxBytes;
    }

    private static String shorten(String text, int bytes) {
        byte[] utf8 = text.getBytes(UTF_8);
        String mark = Texts.cutMark(text.length(), "chars");
        if (bytes <= 0 || utf8.length <= mark.length()) {
            return text;
        }
        int keep = Math.max(0, utf8.length - bytes - mark.length());
        return new String(Texts.cutUtf8(utf8, keep), UTF_8) + mark;
    }

    private static DirtyDataEntry withEnvelopeOf(int bytes, DirtyDataEntry entry) {
        return entry.toBuilder().envelope(entry.getEnvelope().cutTo(bytes)).build();
    }

    private static DirtyDataEntry withPayloadShortenedBy(int bytes, DirtyDataEntry entry) {
        if (bytes <= 0) {
            return entry;
        }
        byte[] payload = entry.getPayload();
        int keep = Math.max(0, payload.length - bytes);
        byte[] kept =
                entry.getPayloadKind() == PayloadKind.BYTES
                        ? Arrays.copyOf(payload, keep)
                        : Texts.cutUtf8(payload, keep);
        return entry.toBuilder()
                .payload(entry.getPayloadKind(), kept, entry.getPayloadSize())
                .build();
    }
}
