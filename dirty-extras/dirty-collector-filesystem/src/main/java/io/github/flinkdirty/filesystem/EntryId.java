package io.github.flinkdirty.filesystem;

import io.github.flinkdirty.text.Texts;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The two parts of an entry's id. */
final class EntryId {

    /** A group that matches the id of a writer. */
    static final String WRITER = "([0-9a-z]{16})";

    /** A group that matches a number which fits a long. */
    static final String NUMBER = "(\\d{1,18})";

    private static final Pattern FORM = Pattern.compile(WRITER + "-" + NUMBER);

    final String writer;
    final long sequence;

    EntryId(String writer, long sequence) {
        this.writer = writer;
        this.sequence = sequence;
    }

    static Optional<EntryId> tryParse(String id) {
        Matcher parts = FORM.matcher(id);
        return parts.matches()
                ? Optional.of(new EntryId(parts.group(1), Long.parseLong(parts.group(2))))
                : Optional.empty();
    }

    static EntryId parse(String id) {
        return tryParse(id)
                .orElseThrow(
                        () ->
                                new IllegalArgumentException(
                                        "'"
                                                + Texts.oneLine(id)
                                                + "' is not the id of an entry, which is 16 letters"
                                                + " or digits, a hyphen and a number."));
    }

    /** In the order of a scan. */
    boolean precedes(String otherWriter, long otherSequence) {
        int order = writer.compareTo(otherWriter);
        return order < 0 || (order == 0 && sequence < otherSequence);
    }

    @Override
    public String toString() {
        return writer + "-" + sequence;
    }
}
