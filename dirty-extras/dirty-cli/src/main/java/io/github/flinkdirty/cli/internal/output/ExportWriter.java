package io.github.flinkdirty.cli.internal.output;

import io.github.flinkdirty.store.EntryStore.Detail;
import io.github.flinkdirty.store.StoredEntry;
import java.io.Flushable;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonGenerator;

/** Writes entries one by one, and keeps none. */
public interface ExportWriter extends Flushable {

    void write(StoredEntry entry) throws IOException;

    /** Exact: a payload that is not UTF-8 is in Base64. */
    static ExportWriter jsonLines(OutputStream out, Detail detail) throws IOException {
        JsonGenerator json = Json.lines(out);
        return new ExportWriter() {
            @Override
            public void write(StoredEntry entry) throws IOException {
                Json.writeValue(Documents.of(entry, detail), json);
                json.writeRaw('\n');
            }

            @Override
            public void flush() throws IOException {
                json.flush();
            }
        };
    }

    /** For spreadsheets, and so not exact. */
    static ExportWriter csv(OutputStream out, Detail detail) throws IOException {
        return new CsvExport(out, detail);
    }
}
