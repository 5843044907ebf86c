package io.github.flinkdirty.internal.mask;

import io.github.flinkdirty.internal.text.FieldNames;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonParser;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonToken;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.io.JsonStringEncoder;
import org.jspecify.annotations.Nullable;

/**
 * Replaces values within one JSON text, and leaves every other character as it was.
 *
 * <p>It may read the text twice, because what gives a value away can come after it: the masked
 * field of which it is a copy, or a <i>label</i>, a masked name that stands as a value, as in
 * {@code {"value":"1","name":"ssn"}}.
 */
final class JsonMask {

    /** Keys come from the data, so they are kept out of the factory's shared symbol table. */
    private static final JsonFactory JSON =
            JsonFactory.builder().disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES).build();

    /** What later versions of Jackson allow, so that the result is the same on every Flink. */
    private static final int MAX_DEPTH = 1000;

    /** Shorter values occur elsewhere by chance. */
    private static final int MIN_COPY_CHARS = 4;

    private static final long MAX_CHARS_SEARCHED_FOR_COPIES = 1L << 28;

    /** An open object or array, and what is known of the value that comes next in it. */
    private static final class Level {
        /** The number of the innermost object, counted from the beginning of the text. */
        int object;

        boolean isInMaskedField;
        boolean isLabelled;
        boolean nextIsSecret;
        boolean nextIsNameless = true;
    }

    private final FieldNames fields;
    private final @Nullable SecretPattern pattern;
    private final MaskedValues found;
    private final boolean rendered;

    private final Set<String> namesAsKeys = new HashSet<>();
    private final Set<String> namesAsLabels = new HashSet<>();
    private final Set<Integer> labelledObjects = new HashSet<>();
    private final Set<String> secrets = new HashSet<>();
    private List<String> copiesToHide = List.of();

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

    /**
     * Returns nothing unless the text is a JSON object or array, or several of them. Throws {@link
     * Uninspectable}.
     */
    Optional<String> apply(String json) {
        Optional<String> masked = rewrite(json);
        if (masked.isEmpty() || (secrets.isEmpty() && namesAsLabels.isEmpty())) {
            return masked;
        }
        // A label says that the value is somewhere, as a header does of its rows. It is harmless
        // only in a document that also has the field, such as Debezium's with its schema. Among an
        // object's fields, that key may just be an index from names to positions.
        if (rendered ? !namesAsLabels.isEmpty() : !namesAsKeys.containsAll(namesAsLabels)) {
            throw new Uninspectable();
        } else if ((long) secrets.size() * json.length() > MAX_CHARS_SEARCHED_FOR_COPIES) {
            throw new Uninspectable();
        }
        copiesToHide = List.copyOf(secrets);
        return rewrite(json);
    }

    private Optional<String> rewrite(String json) {
        StringBuilder masked = new StringBuilder();
        int copied = 0;
        Deque<Level> outer = new ArrayDeque<>();
        Level level = new Level();
        level.isLabelled = labelledObjects.contains(level.object);
        int objects = 0;
        try (JsonParser parser = JSON.createParser(json.toCharArray())) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (outer.size() > MAX_DEPTH || (outer.isEmpty() && token.isScalarValue())) {
                    return Optional.empty();
                } else if (token.isStructStart()) {
                    outer.push(level);
                    level =
                            inside(
                                    level,
                                    token == JsonToken.START_OBJECT ? ++objects : level.object);
                } else if (token.isStructEnd()) {
                    level = outer.pop();
                } else if (token != JsonToken.VALUE_NULL) {
                    String text = parser.getText();
                    String kept =
                            token == JsonToken.FIELD_NAME
                                    ? key(text, level)
                                    : value(text, token, level);
                    if (!kept.equals(text)) {
                        int start = (int) parser.currentTokenLocation().getCharOffset();
                        masked.append(json, copied, start).append('"');
                        JsonStringEncoder.getInstance().quoteAsString(kept, masked);
                        masked.append('"');
                        copied = skip(json, start, text, kept);
                    }
                }
            }
        } catch (IOException notJson) {
            return Optional.empty();
        }
        return Optional.of(masked.append(json, copied, json.length()).toString());
    }

    private Level inside(Level parent, int object) {
        Level level = new Level();
        level.object = object;
        level.isInMaskedField = parent.nextIsSecret;
        level.isLabelled = parent.isLabelled || labelledObjects.contains(object);
        level.nextIsSecret = parent.nextIsSecret;
        level.nextIsNameless = parent.nextIsNameless;
        return level;
    }

    private String key(String key, Level level) {
        if (level.isInMaskedField) {
            return hide(key);
        }
        level.nextIsNameless = fields.mayHideBehind(key);
        level.nextIsSecret = fields.contains(key);
        if (level.nextIsSecret) {
            namesAsKeys.add(FieldNames.canonical(key));
        }
        List<String> readings = readingsOf(key);
        if (!level.nextIsSecret
                && (fields.arePartOf(key)
                        || readings.stream().skip(1).anyMatch(fields::areMentionedIn))) {
            // As in ssn[0] or ssn=1: the secret may be on either side.
            level.nextIsSecret = true;
            return hide(key);
        }
        return inspect(key, readings);
    }

    private String value(String value, JsonToken token, Level level) {
        if (level.nextIsSecret) {
            if (!token.isBoolean() && value.strip().length() >= MIN_COPY_CHARS) {
                secrets.add(value.strip());
            }
            return hide(value);
        }
        List<String> readings = readingsOf(value);
        if (fields.isEmpty()) {
            return inspect(value, readings);
        } else if (fields.contains(value)) {
            namesAsLabels.add(FieldNames.canonical(value));
            labelledObjects.add(level.object);
        }
        return level.nextIsNameless
                        || level.isLabelled
                        || readings.stream().anyMatch(fields::areMentionedIn)
                ? hide(value)
                : inspect(value, readings);
    }

    private List<String> readingsOf(String text) {
        if (rendered && text.startsWith("0x")) {
            // Bytes, which can be searched neither here nor in a message that quotes them as text.
            throw new Uninspectable();
        }
        return Encodings.readingsOf(text);
    }

    private String inspect(String text, List<String> readings) {
        for (String secret : copiesToHide) {
            if (readings.stream().anyMatch(reading -> reading.contains(secret))) {
                return hide(text);
            }
        }
        return pattern == null
                ? text
                : pattern.maskAll(text, found::add).orElseGet(() -> hide(text));
    }

    private String hide(String text) {
        Encodings.readingsOf(text).forEach(found::add);
        return Masking.MASK;
    }

    /** Returns the end of the token that begins at {@code start}. */
    private int skip(String json, int start, String text, String kept) {
        if (json.charAt(start) != '"') {
            return start + text.length();
        }
        int at = start + 1;
        while (json.charAt(at) != '"') {
            at += json.charAt(at) == '\\' ? 2 : 1;
        }
        if (kept.equals(Masking.MASK)) {
            // A message may quote the value with its escapes.
            found.add(json.substring(start + 1, at));
        }
        return at + 1;
    }
}
