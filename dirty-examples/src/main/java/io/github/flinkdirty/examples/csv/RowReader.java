package io.github.flinkdirty.examples.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.flinkdirty.csv.CsvSplitter;
import io.github.flinkdirty.entry.RawRecord;
import java.io.IOException;
import java.io.InputStream;
import org.apache.flink.connector.file.src.reader.StreamFormat;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a CSV file, each with its exact bytes and the line on which it starts. */
final class RowReader implements StreamFormat.Reader<RawRecord> {

    private final String name;
    private final char delimiter;
    private final CsvSplitter rows;

    RowReader(InputStream file, String name, char delimiter) throws IOException {
        this.name = name;
        this.delimiter = delimiter;
        this.rows = new CsvSplitter(file, CsvLayout.dialect(delimiter));
    }

    @Override
    public @Nullable RawRecord read() throws IOException {
        for (byte[] row = rows.next(); row != null; row = rows.next()) {
            // A spreadsheet saves a blank line as nothing but delimiters.
            if (!new String(row, UTF_8).replace(delimiter, ' ').isBlank()) {
                return new RawRecord(row, name + ":" + rows.getLine());
            }
        }
        return null;
    }

    @Override
    public void close() throws IOException {
        rows.close();
    }
}
