package io.github.flinkdirty.cli.internal.output;

import io.github.flinkdirty.cli.internal.store.Entry;
import io.github.flinkdirty.cli.internal.store.Store;
import io.github.flinkdirty.cli.internal.summary.Failure;
import io.github.flinkdirty.cli.internal.summary.Stop;
import io.github.flinkdirty.cli.internal.summary.Summary;
import io.github.flinkdirty.cli.internal.summary.Tally;
import io.github.flinkdirty.text.Texts;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A summary for a terminal. */
public final class SummaryText {

    private static final String BARS = "▁▂▃▄▅▆▇█";

    private SummaryText() {}

    /** Shows at most {@code limit} rows of each table. */
    public static void write(Summary summary, Store store, int limit, Appendable out)
            throws IOException, SQLException {
        Tally all = summary.all;
        if (all.total == 0) {
            out.append("No entries.\n");
        } else {
            out.append(Words.entries(all.total) + ": " + all.open + " open, ")
                    .append(all.replayed + " replayed, " + all.discarded + " discarded. ")
                    .append("Times are UTC.\n");
        }
        for (Stop stop : summary.stops(limit)) {
            writeStop(stop, store, out);
        }
        if (all.total > 0) {
            writeJobs(summary, limit, out);
            writeFailures(summary, store, limit, out);
        }
    }

    private static void writeStop(Stop stop, Store store, Appendable out)
            throws IOException, SQLException {
        out.append(
                "\nJob "
                        + Texts.oneLine(stop.jobName + " (" + stop.jobId)
                        + ") died on its limit.\n");
        if (stop.reason != null) {
            out.append("  " + Texts.oneLine(stop.reason) + "\n");
        }
        Optional<Entry> fatal = stop.entry == null ? Optional.empty() : store.sample(stop.entry);
        if (fatal.isPresent()) {
            Entry entry = fatal.get();
            out.append(
                            "  The fatal entry is "
                                    + entry.id
                                    + ", of "
                                    + Words.time(entry.createdMillis))
                    .append(entry.position == null ? "" : ", at " + Texts.oneLine(entry.position))
                    .append(".\n");
        }
    }

    private static void writeJobs(Summary summary, int limit, Appendable out) throws IOException {
        TextTable table = new TextTable("COUNT", "OPEN", "JOB", "NAME", "FIRST", "LAST");
        List<Map.Entry<String, Tally>> jobs = summary.jobs(limit);
        for (Map.Entry<String, Tally> job : jobs) {
            Tally tally = job.getValue();
            table.add(
                    tally.total,
                    tally.open,
                    job.getKey(),
                    summary.jobName(job.getKey()),
                    Words.time(tally.firstMillis),
                    Words.time(tally.lastMillis));
        }
        table.writeTo(out.append('\n'));
        writeRest(summary.notIn(jobs), "jobs", out);
    }

    private static void writeFailures(Summary summary, Store store, int limit, Appendable out)
            throws IOException, SQLException {
        String timeline = "PER " + Words.span(summary.timeline.stepMillis);
        TextTable table =
                new TextTable(
                        "COUNT",
                        "OPEN",
                        "OPERATOR",
                        "STAGE",
                        "FIELD",
                        "CAUSE",
                        "FIRST",
                        "LAST",
                        timeline);
        TextTable samples = new TextTable("LATEST", "FIELD", "MESSAGE");
        List<Map.Entry<Failure, Tally>> failures = summary.failures(limit);
        for (Map.Entry<Failure, Tally> row : failures) {
            Failure failure = row.getKey();
            Tally tally = row.getValue();
            table.add(
                    tally.total,
                    tally.open,
                    failure.operator,
                    failure.stage,
                    failure.field,
                    Words.withoutPackages(failure.cause),
                    Words.time(tally.firstMillis),
                    Words.time(tally.lastMillis),
                    bars(tally));
            store.sample(tally.samples().get(0))
                    .ifPresent(
                            entry -> samples.add(entry.id, entry.field, Words.gist(entry.message)));
        }
        table.writeTo(out.append('\n'));
        writeRest(summary.notIn(failures), "causes", out);
        samples.writeTo(out.append('\n'));
    }

    private static void writeRest(long entries, String of, Appendable out) throws IOException {
        if (entries > 0) {
            out.append(
                    "... and "
                            + Words.entries(entries)
                            + " of other "
                            + of
                            + ". Raise --limit, or filter.\n");
        }
    }

    /** Each row is scaled to its own peak. A dot is a step without entries. */
    private static String bars(Tally tally) {
        long peak = tally.peak();
        StringBuilder bars = new StringBuilder();
        for (long count : tally.perStep) {
            bars.append(count == 0 ? '·' : BARS.charAt((int) ((count * BARS.length() - 1) / peak)));
        }
        return bars.toString();
    }
}
