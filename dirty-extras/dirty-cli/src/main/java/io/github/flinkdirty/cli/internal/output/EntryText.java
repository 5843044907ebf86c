package io.github.flinkdirty.cli.internal.output;

import io.github.flinkdirty.cli.internal.store.Entry;
import io.github.flinkdirty.text.Texts;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Entries for a terminal. */
public final class EntryText {

    private static final int LISTED_BYTES = 60;
    private static final int SHOWN_BYTES = 16 << 10;

    private EntryText() {}

    public static void writeList(List<Entry> entries, Appendable out) throws IOException {
        if (entries.isEmpty()) {
            out.append("No entries.\n");
            return;
        }
        TextTable table =
                new TextTable(
                        "ID", "TIME (UTC)", "STATUS", "POSITION", "FIELD", "CAUSE", "PAYLOAD");
        for (Entry entry : entries) {
            table.add(
                    entry.id,
                    Words.time(entry.createdMillis),
                    status(entry),
                    entry.position,
                    entry.field,
                    Words.withoutPackages(entry.cause),
                    entry.content(LISTED_BYTES));
        }
        table.writeTo(out);
    }

    public static void writeOne(Entry entry, Appendable out) throws IOException {
        line(out, "id", entry.id);
        line(
                out,
                "status",
                status(entry)
                        + (entry.failedReplays > 0
                                ? "; failed replays: " + entry.failedReplays
                                : ""));
        line(out, "time", Words.iso(entry.createdMillis));
        line(out, "job", entry.jobName + " (" + entry.jobId + ")");
        line(
                out,
                "operator",
                entry.operator + (entry.subtask == null ? "" : ", subtask " + entry.subtask));
        line(out, "stage", entry.stage);
        line(out, "position", entry.position);
        line(out, "field", entry.field);
        line(
                out,
                "cause",
                entry.cause + (entry.fingerprint == null ? "" : " (" + entry.fingerprint + ")"));
        line(out, "message", entry.message);
        line(out, "payload", entry.content(SHOWN_BYTES));
        line(out, "size", size(entry));
        if (entry.trace != null && !entry.trace.isBlank()) {
            out.append("trace:\n");
            for (String frame : entry.trace.strip().split("\r?\n", -1)) {
                out.append(frame.startsWith("Caused by") ? "  " : "    ")
                        .append(Texts.oneLine(frame.strip()))
                        .append('\n');
            }
        }
    }

    private static String status(Entry entry) {
        return entry.status + (entry.fatal ? ", fatal" : "");
    }

    private static String size(Entry entry) {
        return entry.payloadSize
                + " bytes, kind "
                + entry.payloadKind
                + (entry.isCut() ? "; the first " + entry.storedSize + " were stored" : "")
                + (entry.storedSize > SHOWN_BYTES ? "; --raw writes all that was stored" : "");
    }

    private static void line(Appendable out, String label, @Nullable String value)
            throws IOException {
        if (value != null) {
            out.append(String.format("%-10s%s\n", label + ":", Texts.oneLine(value)));
        }
    }
}
