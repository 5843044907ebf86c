package io.github.flinkdirty.sql.internal.file;

import io.github.flinkdirty.internal.text.Lines;
import java.io.IOException;
import java.io.InputStream;
import org.apache.flink.connector.file.src.reader.StreamFormat;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** Reads each line as a record. Lines end in LF or CRLF, as for Flink's own connector. */
final class LineReader implements StreamFormat.Reader<RowData> {

    private final InputStream file;
    private final Lines lines;
    private boolean headerAhead;
    private long number;

    LineReader(InputStream file, boolean skipHeader) {
        this.file = file;
        this.lines = new Lines(file, false);
        this.headerAhead = skipHeader;
    }

    @Override
    public @Nullable RowData read() throws IOException {
        for (Lines.Line line = lines.next(); line != null; line = lines.next()) {
            number++;
            if (!headerAhead) {
                return GenericRowData.of(line.bytes, number);
            }
            // Empty lines before the header are not the header.
            headerAhead = line.bytes.length == 0;
        }
        return null;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
