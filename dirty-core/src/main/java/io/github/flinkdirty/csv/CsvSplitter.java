package io.github.flinkdirty.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.flinkdirty.internal.text.Lines;
import io.github.flinkdirty.internal.text.Lines.Line;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.CharConversionException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonParser;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonToken;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.dataformat.csv.CsvFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.dataformat.csv.CsvSchema;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a UTF-8 file into CSV records, each with its exact bytes, so that a bad one can be set
 * aside. The parser is that of Flink's own CSV format. Lines end in LF, CRLF or CR; a byte-order
 * mark and comments are left out.
 *
 * <p>A quote that is not closed within {@link #MAX_RECORD_BYTES}, or before a quote that opens a
 * cell of a later line, costs only its own line. Any other stray quote on a later line closes it,
 * and the lines up to there are one record.
 */
@PublicEvolving
public final class CsvSplitter implements Closeable {

    /** Of a longer line, one byte more than this is kept, by which it is known to be too long. */
    public static final int MAX_RECORD_BYTES = Lines.MAX_BYTES;

    private static final CsvFactory PARSERS = new CsvFactory();
    private static final String UTF_8_MARK = "\u00ef\u00bb\u00bf";

    /** The first four bytes, as Latin-1: a byte-order mark, or two ASCII characters. */
    private static final Pattern UTF_16 =
            Pattern.compile(
                    "(?s)\u00ff\u00fe.*|\u00fe\u00ff.*|([^\\x00]\\x00){2}|(\\x00[^\\x00]){2}");

    private final InputStream file;
    private final Lines lines;
    private final CsvSchema dialect;

    /** The lines that have been read in search of a closing quote, from the next record's first. */
    private final ArrayDeque<Line> ahead = new ArrayDeque<>();

    private long line;
    private long nextLine = 1;

    /** No quote that is open before this line gets closed; a second search would be quadratic. */
    private long unclosedBefore;

    /**
     * Starts at the top of a file.
     *
     * @param dialect its separator, quote, escape and comments count, and not its columns
     * @throws CharConversionException if the file is in UTF-16
     */
    public CsvSplitter(InputStream file, CsvSchema dialect) throws IOException {
        this.file = new BufferedInputStream(file);
        this.file.mark(4);
        String head = new String(this.file.readNBytes(4), ISO_8859_1);
        if (UTF_16.matcher(head).matches()) {
            throw new CharConversionException("The file is in UTF-16. Save it as UTF-8.");
        }
        this.file.reset();
        this.file.readNBytes(head.startsWith(UTF_8_MARK) ? UTF_8_MARK.length() : 0);
        this.lines = new Lines(this.file, true);
        this.dialect = dialect.withoutColumns().withoutHeader();
    }

    /** The next record without its line end, or null at the end. An empty line has no bytes. */
    public byte @Nullable [] next() throws IOException {
        while (!ahead.isEmpty() || readAhead() != null) {
            String first = new String(ahead.getFirst().bytes, UTF_8);
            if (!dialect.allowsComments() || !isComment(first)) {
                boolean plain =
                        first.indexOf(dialect.getQuoteChar()) < 0
                                && first.indexOf(dialect.getEscapeChar()) < 0;
                return take(plain ? 1 : linesOfRecord());
            }
            take(1);
        }
        return null;
    }

    /** The line on which the record that {@link #next} has last returned starts, from 1. */
    public long getLine() {
        return line;
    }

    /**
     * The cells of one record.
     *
     * @throws IOException if its quotes are unbalanced
     */
    public static List<String> cells(String record, CsvSchema dialect) throws IOException {
        List<String> cells = new ArrayList<>();
        try (JsonParser parser = PARSERS.createParser(record)) {
            parser.setSchema(dialect.withoutColumns().withoutHeader());
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token.isScalarValue()) {
                    cells.add(parser.getText());
                }
            }
        }
        return cells;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private int linesOfRecord() throws IOException {
        LineByLine input = new LineByLine();
        try (JsonParser parser = PARSERS.createParser(input)) {
            parser.setSchema(dialect);
            parser.nextToken();
            // The parser looks at the next line before it reports the end of a record.
            int count = 1;
            for (JsonToken cell = parser.nextToken();
                    cell != null && cell.isScalarValue();
                    cell = parser.nextToken()) {
                count = input.count;
            }
            return count;
        } catch (IOException | RuntimeException malformed) {
            if (input.failure != null) {
                throw input.failure;
            }
            if (input.exhausted || opensCell(input.text)) {
                unclosedBefore = Math.max(unclosedBefore, nextLine + input.count - 1);
                return 1;
            }
            return input.count;
        }
    }

    /** Whether the first quote of a line stands where a cell starts. */
    private boolean opensCell(String text) {
        int quote = text.indexOf(dialect.getQuoteChar());
        return quote == 0 || (quote > 0 && text.charAt(quote - 1) == dialect.getColumnSeparator());
    }

    private byte[] take(int count) {
        line = nextLine;
        nextLine += count;
        Line last = ahead.removeFirst();
        if (count == 1) {
            return last.bytes;
        }
        ByteArrayOutputStream record = new ByteArrayOutputStream();
        record.writeBytes(last.bytes);
        for (int i = 1; i < count; i++) {
            record.writeBytes(last.ending.getBytes(UTF_8));
            last = ahead.removeFirst();
            record.writeBytes(last.bytes);
        }
        return record.toByteArray();
    }

    private @Nullable Line readAhead() throws IOException {
        Line next = lines.next();
        if (next != null) {
            ahead.addLast(next);
        }
        return next;
    }

    /** As the parser has it: a hash after nothing but spaces. */
    private static boolean isComment(String line) {
        int first = 0;
        while (line.startsWith(" ", first)) {
            first++;
        }
        return line.startsWith("#", first);
    }

    /** Gives the parser a line only when it asks, so that it is known where a cell ends. */
    private final class LineByLine extends Reader {
        private @Nullable Iterator<Line> known = ahead.iterator();
        private long bytes;
        private int given;

        String text = "";
        int count;
        boolean exhausted;

        /** Of the file, which must not be taken for the parser's. */
        @Nullable IOException failure;

        @Override
        public int read(char[] target, int offset, int length) throws IOException {
            if (given == text.length() && !advance()) {
                exhausted = true;
                return -1;
            }
            int size = Math.min(length, text.length() - given);
            text.getChars(given, given + size, target, offset);
            given += size;
            return size;
        }

        private boolean advance() throws IOException {
            if (count > 0 && nextLine < unclosedBefore) {
                return false;
            }
            Line next;
            if (known != null && known.hasNext()) {
                next = known.next();
            } else {
                known = null;
                try {
                    next = readAhead();
                } catch (IOException e) {
                    failure = e;
                    throw e;
                }
            }
            // A line weighs something even if it is empty, as it is held as an object.
            bytes += next == null ? 0 : Math.max(next.bytes.length + 1, count == 0 ? 0 : 16);
            if (next == null || (count > 0 && bytes > MAX_RECORD_BYTES)) {
                return false;
            }
            text = new String(next.bytes, UTF_8) + "\n";
            given = 0;
            count++;
            return true;
        }

        @Override
        public void close() {}
    }
}
