package io.github.flinkdirty.internal.mask;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.github.flinkdirty.internal.text.FieldNames;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Replaces values within one JSON text, and leaves every other character as it was. */
final class JsonMask {

    /** Keys come from the data, so they are kept out of the factory's shared symbol table. */
    private static final JsonFactory JSON =
            JsonFactory.builder().disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES).build();

    private final FieldNames fields;
    private final @Nullable SecretPattern pattern;
    private final MaskedValues found;
    private final boolean rendered;

    /** {@code rendered} says that we wrote the JSON ourselves, with byte arrays as hex digits. */
    JsonMask(
            FieldNames fields,
            @Nullable SecretPattern pattern,
            MaskedValues found,
            boolean rendered) {
        this.fields = fields;
        this.pattern = pattern;
        this.found = found;
        this.rendered = rendered;
    }

    /** Returns nothing unless the text is a JSON object or array, or several of them. */
    Optional<String> apply(String json) {
        StringBuilder masked = new StringBuilder();
        int copied = 0;
        try (JsonParser parser = JSON.createParser(json.toCharArray())) {
            int maskedFromDepth = Integer.MAX_VALUE;
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                JsonStreamContext place = parser.getParsingContext();
                if (token.isScalarValue() && place.inRoot()) {
                    return Optional.empty();
                }
                boolean isKey = token == JsonToken.FIELD_NAME;
                int depth = place.getNestingDepth();
                if (isKey ? depth <= maskedFromDepth : depth < maskedFromDepth) {
                    maskedFromDepth =
                            isKey && fields.contains(parser.getText()) ? depth : Integer.MAX_VALUE;
                    if (isKey) {
                        continue;
                    }
                }
                if (token.isStructStart() || token.isStructEnd() || token == JsonToken.VALUE_NULL) {
                    continue;
                }
                boolean inMaskedField = depth >= maskedFromDepth;
                String value = parser.getText();
                String kept = inMaskedField ? hide(value) : inspect(value, place);
                if (!kept.equals(value)) {
                    int start = (int) parser.currentTokenLocation().getCharOffset();
                    int end =
                            json.charAt(start) == '"'
                                    ? endOfString(json, start)
                                    : start + value.length();
                    if (kept.equals(Masking.MASK) && json.charAt(start) == '"') {
                        // A message may quote the value with its escapes.
                        found.add(json.substring(start + 1, end - 1));
                    }
                    masked.append(json, copied, start).append('"');
                    JsonStringEncoder.getInstance().quoteAsString(kept, masked);
                    masked.append('"');
                    copied = end;
                }
            }
        } catch (IOException notJson) {
            return Optional.empty();
        }
        return Optional.of(masked.append(json, copied, json.length()).toString());
    }

    private String inspect(String value, JsonStreamContext place) {
        if (rendered && value.startsWith("0x")) {
            // Bytes, which can be searched neither here nor in a message that quotes them as text.
            throw new Uninspectable();
        } else if (!fields.isEmpty() && (isNameless(place) || fields.areEmbeddedIn(value))) {
            return hide(value);
        }
        return pattern == null ? value : pattern.mask(value, found::add);
    }

    private String hide(String value) {
        found.add(value);
        return Masking.MASK;
    }

    private boolean isNameless(JsonStreamContext place) {
        JsonStreamContext owner = place;
        while (owner.inArray()) {
            owner = owner.getParent();
        }
        return owner.inRoot() || fields.mayHideBehind(owner.getCurrentName());
    }

    private static int endOfString(String json, int openingQuote) {
        int at = openingQuote + 1;
        while (json.charAt(at) != '"') {
            at += json.charAt(at) == '\\' ? 2 : 1;
        }
        return at + 1;
    }
}
