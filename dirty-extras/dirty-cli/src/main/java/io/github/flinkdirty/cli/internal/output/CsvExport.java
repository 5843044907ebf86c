package io.github.flinkdirty.cli.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.store.EntryStore.Detail;
import io.github.flinkdirty.store.StoredEntry;
import io.github.flinkdirty.text.Texts;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.util.List;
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
        StoredEntry blank = StoredEntry.builder("", DirtyDataEntry.builder().build()).build();
        csv.printRecord(Documents.of(blank, detail).keySet());
    }

    @Override
    public void write(StoredEntry entry) throws IOException {
        for (Object value : Documents.of(entry, detail).values()) {
            Object cell = value instanceof List ? Json.compact(value) : value;
            csv.print(cell instanceof String ? inert((String) cell) : cell);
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
