package io.github.flinkdirty.mysql.internal;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;

/** The primary key of an entry. Its text, such as {@code 3-17}, is the entry's id in this store. */
@Internal
public final class EntryKey {

    private static final Pattern FORM = Pattern.compile("(\\d{1,18})-(\\d{1,18})");

    public final long writer;
    public final long seq;

    public EntryKey(long writer, long seq) {
        this.writer = writer;
        this.seq = seq;
    }

    /** Reads what {@link #toString} wrote. */
    public static Optional<EntryKey> parse(String id) {
        Matcher form = FORM.matcher(id);
        return form.matches()
                ? Optional.of(
                        new EntryKey(Long.parseLong(form.group(1)), Long.parseLong(form.group(2))))
                : Optional.empty();
    }

    @Override
    public String toString() {
        return writer + "-" + seq;
    }
}
