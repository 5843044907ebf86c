package io.github.flinkdirty.internal.mask;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The value of {@code mask.pattern}. A user's pattern meets hostile text here, so a search may read
 * each character 200 times on average and is given up after that: it must not stall a checkpoint.
 */
final class SecretPattern {

    private static final long READS_PER_CHAR = 200;
    private static final long READS_FOR_FREE = 100_000;

    private final Pattern pattern;

    SecretPattern(String regex) {
        this.pattern = Pattern.compile(regex);
    }

    /**
     * As {@link #mask}, but returns nothing if the matches are others once escapes and encodings
     * are undone. One may be hidden, or shifted: in {@code %22078051120}, nine digits begin too
     * early.
     */
    Optional<String> maskAll(String text, Consumer<String> found) {
        List<String> replaced = new ArrayList<>();
        String masked = mask(text, found.andThen(replaced::add));
        List<String> readings = Encodings.readingsOf(text);
        for (String reading : readings.subList(1, readings.size())) {
            List<String> spelt = new ArrayList<>();
            mask(reading, found.andThen(spelt::add));
            if (!spelt.equals(replaced)) {
                return Optional.empty();
            }
        }
        return Optional.of(masked);
    }

    /** Replaces every match, and hands it to {@code found}. Throws {@link Uninspectable}. */
    String mask(String text, Consumer<String> found) {
        StringBuilder masked = new StringBuilder();
        int copied = 0;
        try {
            Matcher match = pattern.matcher(new Metered(text));
            while (match.find()) {
                if (match.end() > match.start()) {
                    found.accept(text.substring(match.start(), match.end()));
                    masked.append(text, copied, match.start()).append(Masking.MASK);
                    copied = match.end();
                }
            }
        } catch (StackOverflowError e) {
            // The JDK recurses once for each repetition of a group.
            throw new Uninspectable();
        }
        return copied == 0 ? text : masked.append(text, copied, text.length()).toString();
    }

    private static final class Metered implements CharSequence {

        private final String text;
        private long readsLeft;

        Metered(String text) {
            this.text = text;
            this.readsLeft = READS_FOR_FREE + READS_PER_CHAR * text.length();
        }

        @Override
        public char charAt(int index) {
            if (--readsLeft < 0) {
                throw new Uninspectable();
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
