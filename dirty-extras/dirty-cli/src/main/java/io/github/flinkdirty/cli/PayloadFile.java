package io.github.flinkdirty.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.flinkdirty.store.EntryStore;
import io.github.flinkdirty.store.StoredEntry;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** A file that holds one payload. */
final class PayloadFile {

    /** These are matched against bytes, one to a character. */
    private static final Pattern CONTROL = Pattern.compile("[\\x00-\\x1F&&[^\\t\\r\\n]]");

    private static final String BYTE_ORDER_MARK = new String("\uFEFF".getBytes(UTF_8), ISO_8859_1);
    private static final Pattern UTF_16_MARK = Pattern.compile("\\xFF\\xFE|\\xFE\\xFF");

    private PayloadFile() {}

    /** Reads one byte more than a repair may have, so that a larger file shows. */
    static byte[] read(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return in.readNBytes(EntryStore.MAX_REPAIR_BYTES + 1);
        } catch (IOException e) {
            throw new IOException("Cannot read " + file + ": " + e, e);
        }
    }

    /**
     * Takes off what an editor adds to a text and the original does not have. Binary data stays.
     */
    static byte[] withoutEditorsMarks(byte[] saved, StoredEntry stored, Consumer<String> notes)
            throws IOException {
        String original = new String(stored.getEntry().getPayload(), ISO_8859_1);
        String text = new String(saved, ISO_8859_1);
        if (CONTROL.matcher(original).find() || saved.length > EntryStore.MAX_REPAIR_BYTES) {
            return saved;
        } else if (UTF_16_MARK.matcher(text).lookingAt()) {
            throw new IOException(
                    "The file is in UTF-16, and the payload is not. Save it as UTF-8, or add"
                            + " --exact.");
        } else if (CONTROL.matcher(text).find()) {
            return saved;
        } else if (isUtf8(stored.getEntry().getPayload()) && !isUtf8(saved)) {
            throw new IOException(
                    "The file is not in UTF-8, and the payload is. Save it as UTF-8, or add"
                            + " --exact.");
        }
        int start = 0;
        if (text.startsWith(BYTE_ORDER_MARK) && !original.startsWith(BYTE_ORDER_MARK)) {
            start = BYTE_ORDER_MARK.length();
            notes.accept("The file's byte-order mark is left out. --exact keeps it.");
        }
        int end = text.length();
        if (stored.isCut() || !endsLine(original, original.length())) {
            while (end > start && endsLine(text, end)) {
                end--;
            }
        }
        if (end < text.length()) {
            notes.accept(
                    "The file's final line break is left out, as the original has none. --exact"
                            + " keeps it.");
        }
        return Arrays.copyOfRange(saved, start, end);
    }

    private static boolean endsLine(String text, int end) {
        return end > 0 && "\r\n".indexOf(text.charAt(end - 1)) >= 0;
    }

    private static boolean isUtf8(byte[] bytes) {
        return Arrays.equals(new String(bytes, UTF_8).getBytes(UTF_8), bytes);
    }
}
