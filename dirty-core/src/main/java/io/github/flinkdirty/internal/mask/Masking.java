package io.github.flinkdirty.internal.mask;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.config.DirtyOptions;
import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.entry.Envelope;
import io.github.flinkdirty.entry.PayloadKind;
import io.github.flinkdirty.internal.text.FieldNames;
import io.github.flinkdirty.internal.text.Texts;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The {@code mask.*} options. It fails closed: a payload that cannot be searched is withheld, and
 * so are the messages about it, because nobody knows what they quote. Thread-safe.
 */
public final class Masking {

    static final String MASK = "***";

    private static final String WITHHELD = "[withheld]";
    private static final int MAX_MESSAGE_CHARS = 1 << 20;

    private final FieldNames fields;
    private final @Nullable SecretPattern pattern;
    private final boolean withholdAll;
    private final int maxPayloadBytes;

    private Masking(DirtyConfig config) {
        fields =
                config.getOptional(DirtyOptions.MASK_FIELDS)
                        .flatMap(FieldNames::parse)
                        .orElse(FieldNames.NONE);
        pattern =
                config.getOptional(DirtyOptions.MASK_PATTERN).map(SecretPattern::new).orElse(null);
        withholdAll = config.get(DirtyOptions.MASK_WITHHOLD_PAYLOAD);
        maxPayloadBytes = (int) config.get(DirtyOptions.MAX_PAYLOAD_SIZE).getBytes();
    }

    /** Returns null if nothing is to be masked. */
    public static @Nullable Masking of(DirtyConfig config) {
        Masking masking = new Masking(config);
        return masking.withholdAll || masking.pattern != null || !masking.fields.isEmpty()
                ? masking
                : null;
    }

    /** Gives the entry what may be kept of the payload, and returns the mask for its texts. */
    public TextMask maskPayload(
            PayloadKind kind, byte[] bytes, long trueSize, DirtyDataEntry.Builder entry) {
        MaskedValues found = new MaskedValues();
        if (kind == PayloadKind.NONE) {
            return new TextMask(found, withholdAll || !fields.isEmpty());
        }
        try {
            String text = searchable(bytes, trueSize);
            String masked = mask(text, kind, found);
            if (masked.equals(text)) {
                entry.payload(kind, bytes, trueSize);
            } else {
                byte[] utf8 = masked.getBytes(UTF_8);
                entry.payload(
                        PayloadKind.MASKED, Texts.cutUtf8(utf8, maxPayloadBytes), utf8.length);
            }
            return new TextMask(found, false);
        } catch (Uninspectable e) {
            entry.payload(PayloadKind.WITHHELD, new byte[0], 0);
            return new TextMask(found, true);
        }
    }

    /** A cut may have split a secret, and binary data or UTF-16 may hold one in any form. */
    private String searchable(byte[] bytes, long trueSize) {
        if (withholdAll || trueSize > bytes.length) {
            throw new Uninspectable();
        }
        String text = new String(bytes, UTF_8);
        if (text.indexOf(0) >= 0 || !Arrays.equals(text.getBytes(UTF_8), bytes)) {
            throw new Uninspectable();
        }
        return text;
    }

    private String mask(String text, PayloadKind kind, MaskedValues found) {
        if (pattern != null) {
            // Matches are noted from the original, before a masked value can break one apart.
            pattern.mask(text, found::add);
        }
        Optional<String> json =
                new JsonMask(fields, pattern, found, kind == PayloadKind.JSON).apply(text);
        if (json.isEmpty() && !fields.isEmpty()) {
            throw new Uninspectable();
        }
        // Over the whole text as well, for keys and for a pattern that spans key and value.
        return pattern == null ? json.orElse(text) : pattern.mask(json.orElse(text), found::add);
    }

    /** Masks the texts that describe one record. */
    public final class TextMask {

        private final MaskedValues found;
        private final boolean withholdMessages;

        private TextMask(MaskedValues found, boolean withholdMessages) {
            this.found = found;
            this.withholdMessages = withholdMessages;
        }

        /** Returns what may be kept of the message of one exception in the chain. */
        public String message(Throwable link, String message, @Nullable String fieldAtFault) {
            // About a masked field, a message may give the value in a form that we cannot know.
            if (withholdMessages
                    || message.length() > MAX_MESSAGE_CHARS
                    || (fieldAtFault != null && fields.contains(fieldAtFault))) {
                return withheld(link);
            }
            try {
                return found.maskParts(byPattern(message));
            } catch (Uninspectable e) {
                return withheld(link);
            }
        }

        /** Returns what may be kept of a position or a field name. */
        public @Nullable String label(@Nullable String label) {
            try {
                return label == null ? null : found.maskWholes(byPattern(label));
            } catch (Uninspectable e) {
                return WITHHELD;
            }
        }

        /** Leaves out key and headers, and has the key masked where a message quotes it. */
        public Envelope withhold(Envelope envelope) {
            envelope.getKey().ifPresent(key -> found.add(new String(key, UTF_8)));
            return envelope.cutTo(0);
        }

        private String byPattern(String text) {
            return pattern == null ? text : pattern.mask(text, found::add);
        }

        /** A database's codes quote nothing, and still tell a duplicate from an overflow. */
        private String withheld(Throwable link) {
            if (!(link instanceof SQLException)) {
                return WITHHELD;
            }
            SQLException error = (SQLException) link;
            return WITHHELD
                    + " (SQLState "
                    + error.getSQLState()
                    + ", error "
                    + error.getErrorCode()
                    + ")";
        }
    }
}
