package io.github.flinkdirty.cli.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.flinkdirty.cli.internal.store.Detail;
import io.github.flinkdirty.cli.internal.store.Entry;
import io.github.flinkdirty.text.Texts;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;

/** RFC 4180 with a header, one line to an entry, and no cell that a spreadsheet would run. */
final class CsvExport implements ExportWriter {

    /** Also after a semicolon, where a spreadsheet in much of Europe starts a new cell. */
    private static final Pattern FORMULA =
            Pattern.compile("(^|;)(?=[\\h\"]{0,999}+[=+\\-@＝＋－＠\\h\"])");

    private final CSVPrinter csv;
    private final Detail detail;

    CsvExport(OutputStream out, Detail detail) throws IOException {
        this.csv =
                new CSVPrinter(
                        new BufferedWriter(new OutputStreamWriter(out, UTF_8)), CSVFormat.RFC4180);
        this.detail = detail;
        csv.printRecord(Documents.of(new Entry(), detail).keySet());
    }

    @Override
    public void accept(Entry entry) throws IOException {
        for (Object value : Documents.of(entry, detail).values()) {
            csv.print(value instanceof String ? inert((String) value) : value);
        }
        csv.println();
    }

    @Override
    public void flush() throws IOException {
        csv.flush();
    }

    private static String inert(String text) {
        return FORMULA.matcher(Texts.oneLine(text)).replaceAll("$1'");
    }
}
