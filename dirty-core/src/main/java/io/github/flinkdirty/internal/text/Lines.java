package io.github.flinkdirty.internal.text;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Reads the exact bytes of a file's lines. */
@Internal
public final class Lines {

    /** Of a longer line, one byte more than this is kept, by which it is known to be too long. */
    public static final int MAX_BYTES = 16 << 20;

    private final InputStream file;
    private final boolean crEndsLine;
    private final byte[] buffer = new byte[8192];
    private final ByteArrayOutputStream text = new ByteArrayOutputStream();
    private int start;
    private int end;

    /** Lines end in LF or CRLF and, if that is asked for, in a CR alone. */
    public Lines(InputStream file, boolean crEndsLine) {
        this.file = file;
        this.crEndsLine = crEndsLine;
    }

    /** Returns null at the end of the file. */
    public @Nullable Line next() throws IOException {
        text.reset();
        long length = 0;
        while (fill()) {
            int stop = start;
            while (stop < end && buffer[stop] != '\n' && !(crEndsLine && buffer[stop] == '\r')) {
                stop++;
            }
            text.write(buffer, start, Math.min(stop - start, MAX_BYTES + 1 - text.size()));
            length += stop - start;
            start = stop;
            if (stop < end) {
                return line(length, takeEnding());
            }
        }
        return length == 0 ? null : line(length, "");
    }

    private String takeEnding() throws IOException {
        if (buffer[start++] == '\n') {
            return "\n";
        } else if (fill() && buffer[start] == '\n') {
            start++;
            return "\r\n";
        }
        return "\r";
    }

    private Line line(long length, String ending) {
        byte[] bytes = text.toByteArray();
        boolean endsInCr = length > 0 && length == bytes.length && bytes[bytes.length - 1] == '\r';
        return endsInCr
                ? new Line(Arrays.copyOf(bytes, bytes.length - 1), "\r" + ending)
                : new Line(bytes, ending);
    }

    /** Returns false at the end of the file. */
    private boolean fill() throws IOException {
        if (start < end) {
            return true;
        }
        start = 0;
        end = file.read(buffer);
        return end >= 0;
    }

    /** One line, and what ends it. */
    public static final class Line {
        public final byte[] bytes;
        public final String ending;

        Line(byte[] bytes, String ending) {
            this.bytes = bytes;
            this.ending = ending;
        }
    }
}
