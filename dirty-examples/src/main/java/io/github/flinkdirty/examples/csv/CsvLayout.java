package io.github.flinkdirty.examples.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.apache.flink.util.Preconditions.checkArgument;

import io.github.flinkdirty.csv.CsvSplitter;
import io.github.flinkdirty.entry.RawRecord;
import io.github.flinkdirty.failure.BadRecordException;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.dataformat.csv.CsvSchema;
import org.apache.flink.types.Row;

/** Where the named columns stand in a file's rows. */
final class CsvLayout implements Serializable {

    private static final long serialVersionUID = 1L;

    private final char delimiter;
    private final int width;
    private final List<Column> columns;
    private final int[] indexes;

    /** Finds the columns in the header, ignoring case and outer spaces. */
    CsvLayout(char delimiter, String headerRow, List<Column> columns) {
        this.delimiter = delimiter;
        this.columns = columns;
        List<String> header =
                split(headerRow).stream().map(String::strip).collect(Collectors.toList());
        this.width = header.size();
        this.indexes = columns.stream().mapToInt(column -> indexIn(header, column.name)).toArray();
    }

    List<Column> columns() {
        return columns;
    }

    /** Throws a {@link BadRecordException} for a ragged row or a bad value. */
    ParsedRow parse(RawRecord raw) {
        List<String> fields = split(decode(requireNonNull(raw.getValue())));
        if (fields.size() != width) {
            throw new BadRecordException(
                    "The row has " + fields.size() + " fields, and the header " + width);
        }
        ParsedRow row = new ParsedRow();
        row.source = raw;
        row.values = new Row(columns.size());
        for (int i = 0; i < indexes.length; i++) {
            row.values.setField(i, columns.get(i).parse(fields.get(indexes[i])));
        }
        return row;
    }

    static CsvSchema dialect(char delimiter) {
        return CsvSchema.emptySchema().withColumnSeparator(delimiter);
    }

    static String decode(byte[] row) {
        if (row.length > CsvSplitter.MAX_RECORD_BYTES) {
            throw new BadRecordException("The row is longer than 16 MiB");
        }
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(row)).toString();
        } catch (CharacterCodingException e) {
            throw new BadRecordException("The row is not UTF-8", null, e);
        }
    }

    private List<String> split(String row) {
        try {
            return CsvSplitter.cells(row, dialect(delimiter));
        } catch (IOException e) {
            throw new BadRecordException("The row's quotes are unbalanced", null, e);
        }
    }

    private static int indexIn(List<String> header, String name) {
        int[] found =
                IntStream.range(0, header.size())
                        .filter(i -> header.get(i).equalsIgnoreCase(name))
                        .toArray();
        checkArgument(
                found.length > 0,
                "The header has no column '%s'. Columns found: %s. Is there a title above the"
                        + " header, or another --delimiter?",
                name,
                shown(header));
        checkArgument(found.length == 1, "The header has the column '%s' more than once.", name);
        return found[0];
    }

    private static String shown(List<String> header) {
        return header.stream()
                .limit(100)
                .map(
                        name ->
                                "'"
                                        + name.substring(0, Math.min(name.length(), 200))
                                                .replace("\t", "\\t")
                                                .replaceAll("\\p{C}", "?")
                                        + "'")
                .collect(Collectors.joining(", "));
    }
}
