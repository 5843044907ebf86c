package io.github.flinkdirty.sql.internal.source;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.apache.flink.connector.file.src.reader.StreamFormat;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** Reads a file as rows of a line's exact bytes and its number, from 1. Lines end in LF or CRLF. */
final class LineReader implements StreamFormat.Reader<RowData> {

    /** Of a longer line, one byte more than this is kept, by which it is known to be too long. */
    static final int MAX_LINE_BYTES = 16 << 20;

    static final int NUMBER_COLUMN = 1;

    private final InputStream file;
    private final boolean skipComments;
    private final byte[] buffer = new byte[8192];
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();

    private boolean headerAhead;
    private int start;
    private int end;
    private long number;

    LineReader(InputStream file, boolean skipHeader, boolean skipComments) {
        this.file = file;
        this.headerAhead = skipHeader;
        this.skipComments = skipComments;
    }

    @Override
    public @Nullable RowData read() throws IOException {
        for (byte[] bytes = nextLine(); bytes != null; bytes = nextLine()) {
            number++;
            if (skipComments && isComment(bytes)) {
                continue;
            }
            if (!headerAhead) {
                return GenericRowData.of(bytes, number);
            }
            // Empty lines before the header are not the header.
            headerAhead = bytes.length == 0;
        }
        return null;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private byte @Nullable [] nextLine() throws IOException {
        line.reset();
        long length = 0;
        boolean ended = false;
        while (!ended && fill()) {
            int stop = start;
            while (stop < end && buffer[stop] != '\n') {
                stop++;
            }
            line.write(buffer, start, Math.min(stop - start, MAX_LINE_BYTES + 1 - line.size()));
            length += stop - start;
            ended = stop < end;
            start = ended ? stop + 1 : stop;
        }
        if (!ended && length == 0) {
            return null;
        }
        byte[] bytes = line.toByteArray();
        boolean crlf = length > 0 && length == bytes.length && bytes[bytes.length - 1] == '\r';
        return crlf ? Arrays.copyOf(bytes, bytes.length - 1) : bytes;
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

    /** As the CSV format has it: a hash after nothing but blanks. */
    private static boolean isComment(byte[] line) {
        int first = 0;
        while (first < line.length && line[first] == ' ') {
            first++;
        }
        return first < line.length && line[first] == '#';
    }
}
