package io.github.flinkdirty.sql.internal.file;

import io.github.flinkdirty.failure.NoRestartException;
import io.github.flinkdirty.internal.text.Lines;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.StringEscapeUtils;
import org.apache.flink.annotation.Internal;
import org.apache.flink.connector.file.src.reader.StreamFormat;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.dataformat.csv.CsvSchema;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * How the files of a table are cut into records. A record is read as a row of its exact bytes and
 * the number of its first line; a row without bytes stands for nothing.
 */
@Internal
public final class FileLayout implements Serializable {

    private static final long serialVersionUID = 1L;

    private final String table;
    private final List<String> columns;
    private final boolean skipHeader;

    /** Null if each line is a record. */
    private final @Nullable CsvSchema dialect;

    /**
     * @param columns those that the files hold
     * @param formatOptions without a prefix, and already checked by the format
     */
    public FileLayout(
            String table,
            List<String> columns,
            String format,
            Map<String, String> formatOptions,
            boolean skipHeader) {
        this.table = table;
        this.columns = List.copyOf(columns);
        this.skipHeader = skipHeader;
        this.dialect = format.equals("csv") ? dialectOf(formatOptions) : null;
    }

    /** Refuses a format whose files cannot be cut. */
    public static void requireRecords(String format) {
        if (Set.of("parquet", "orc", "avro").contains(format)) {
            throw new ValidationException(
                    "The bulk format '"
                            + format
                            + "' is not supported: its files cannot be read"
                            + " a line at a time, so a bad row cannot be set aside.");
        }
    }

    /** Whether an empty line may be a row: the empty cell of a table's only column. */
    public boolean readsEmptyLines() {
        return dialect != null && columns.size() == 1 && !dialect.allowsComments();
    }

    StreamFormat.Reader<RowData> open(InputStream file) throws IOException {
        if (dialect == null) {
            return new LineReader(file, skipHeader);
        }
        try {
            return new CsvReader(file, dialect, skipHeader, this::requireColumnOrder);
        } catch (CharConversionException e) {
            throw refusal(e.getMessage());
        }
    }

    /**
     * Cells are read by position. So a header with other names is fine, and one that has the
     * table's names in other places is not.
     */
    private void requireColumnOrder(List<String> firstRecord) {
        int known = 0;
        int misplaced = 0;
        for (int i = 0; i < firstRecord.size(); i++) {
            String name = firstRecord.get(i).strip();
            if (columns.stream().anyMatch(name::equalsIgnoreCase)) {
                known++;
                misplaced += i < columns.size() && columns.get(i).equalsIgnoreCase(name) ? 0 : 1;
            }
        }
        // A header that is not declared is known by having nothing but the table's names.
        boolean isHeader = skipHeader || (known == firstRecord.size() && known == columns.size());
        if (isHeader && misplaced >= 2) {
            throw refusal(
                    "Its header has the columns "
                            + shown(firstRecord)
                            + ", and the table has them in another order: "
                            + shown(columns)
                            + ". Declare them in the order of the file.");
        }
    }

    /** For a reader that has no way to call a record dirty, but by giving it to a schema. */
    byte[] requireWhole(byte[] record) {
        if (record.length > Lines.MAX_BYTES) {
            throw refusal(
                    "It has a line of more than 16 MiB, which only the connector 'dirty' can set"
                            + " aside.");
        }
        return record;
    }

    private NoRestartException refusal(@Nullable String reason) {
        return new NoRestartException(
                "A file of the table '" + table + "' cannot be read. " + reason);
    }

    private static String shown(List<String> names) {
        String text = names.toString().replaceAll("\\p{C}", "?");
        return text.length() <= 4000 ? text : text.substring(0, 4000) + "...[cut]";
    }

    /** As Flink's CSV format reads these options. */
    private static CsvSchema dialectOf(Map<String, String> options) {
        CsvSchema.Builder dialect = CsvSchema.builder();
        String delimiter = options.getOrDefault("field-delimiter", ",");
        dialect.setColumnSeparator(StringEscapeUtils.unescapeJava(delimiter).charAt(0));
        dialect.setQuoteChar(options.getOrDefault("quote-character", "\"").charAt(0));
        if (Boolean.parseBoolean(options.get("disable-quote-character"))) {
            dialect.disableQuoteChar();
        }
        String escape = options.get("escape-character");
        if (escape != null) {
            dialect.setEscapeChar(escape.charAt(0));
        }
        return dialect.setAllowComments(Boolean.parseBoolean(options.get("allow-comments")))
                .build();
    }
}
