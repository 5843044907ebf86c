package io.github.flinkdirty.sql.internal.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.flinkdirty.csv.CsvSplitter;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.flink.connector.file.src.reader.StreamFormat;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.dataformat.csv.CsvSchema;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * Reads the records of a CSV file.
 *
 * <p>Flink's checkpoints hold how many rows have been read. In format version 1 that is a count of
 * lines that end in LF, less the header and those that look like comments. So a record of several
 * lines comes after a row without bytes for each further one.
 */
final class CsvReader implements StreamFormat.Reader<RowData> {

    private static final Pattern MARK_AND_COMMENT = Pattern.compile("\u00ef\u00bb\u00bf *#");

    private final CsvSplitter records;
    private final CsvSchema dialect;
    private final Consumer<List<String>> firstRecord;

    private boolean headerAhead;
    private boolean started;
    private int fillers;
    private @Nullable RowData pending;

    /**
     * @param firstRecord is shown the cells of the first one, header or not
     */
    CsvReader(
            InputStream file,
            CsvSchema dialect,
            boolean skipHeader,
            Consumer<List<String>> firstRecord)
            throws IOException {
        InputStream buffered = new BufferedInputStream(file);
        buffered.mark(256);
        String head = new String(buffered.readNBytes(256), ISO_8859_1);
        buffered.reset();
        // Behind a byte-order mark, a line does not look like a comment.
        this.fillers =
                dialect.allowsComments() && MARK_AND_COMMENT.matcher(head).lookingAt() ? 1 : 0;
        this.records = new CsvSplitter(buffered, dialect);
        this.dialect = dialect;
        this.headerAhead = skipHeader;
        this.firstRecord = firstRecord;
    }

    @Override
    public @Nullable RowData read() throws IOException {
        while (fillers == 0 && pending == null) {
            byte[] record = records.next();
            if (record == null) {
                return null;
            }
            take(record);
        }
        if (fillers > 0) {
            fillers--;
            return GenericRowData.of(null, records.getLine());
        }
        RowData row = pending;
        pending = null;
        return row;
    }

    @Override
    public void close() throws IOException {
        records.close();
    }

    private void take(byte[] record) {
        if (!started && record.length > 0) {
            started = true;
            showFirst(record);
        }
        for (int i = 0; i < record.length; i++) {
            fillers += record[i] == '\n' && !looksLikeComment(record, i + 1) ? 1 : 0;
        }
        if (headerAhead) {
            // Empty lines before the header are not the header.
            headerAhead = record.length == 0;
        } else {
            boolean blank = dialect.allowsComments() && afterSpaces(record, 0) == record.length;
            pending = GenericRowData.of(blank ? null : record, records.getLine());
        }
    }

    private void showFirst(byte[] record) {
        try {
            firstRecord.accept(CsvSplitter.cells(new String(record, UTF_8), dialect));
        } catch (IOException unbalanced) {
            // It names no columns then, and if it is data, the format finds it bad.
        }
    }

    private boolean looksLikeComment(byte[] record, int lineStart) {
        int first = afterSpaces(record, lineStart);
        return dialect.allowsComments() && first < record.length && record[first] == '#';
    }

    private static int afterSpaces(byte[] record, int start) {
        int position = start;
        while (position < record.length && record[position] == ' ') {
            position++;
        }
        return position;
    }
}
