package io.github.flinkdirty.cli.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.github.flinkdirty.cli.internal.store.Entry;
import io.github.flinkdirty.cli.internal.store.Store;
import io.github.flinkdirty.cli.internal.summary.Failure;
import io.github.flinkdirty.cli.internal.summary.Stop;
import io.github.flinkdirty.cli.internal.summary.Summary;
import io.github.flinkdirty.cli.internal.summary.Tally;
import io.github.flinkdirty.mysql.internal.read.Condition;
import io.github.flinkdirty.text.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One page that needs nothing else: no script, no request, and a policy that forbids both. */
public final class HtmlReport {

    private static final int MAX_ROWS = 50;
    private static final int SAMPLE_BYTES = 1000;
    private static final int MESSAGE_CHARS = 1000;

    private final Summary summary;
    private final Store store;
    private final Html html = new Html();

    private HtmlReport(Summary summary, Store store) {
        this.summary = summary;
        this.store = store;
    }

    /** {@code scope} says which table and filters the summary is of. */
    public static String render(Summary summary, Store store, String scope, Instant now)
            throws SQLException, IOException {
        HtmlReport report = new HtmlReport(summary, store);
        report.head(scope, now);
        for (Stop stop : summary.stops(MAX_ROWS)) {
            report.stop(stop);
        }
        if (summary.all.total > 0) {
            report.html.add("<h2>Entries per {}</h2>", Words.span(summary.timeline.stepMillis));
            TimelineChart.draw(summary, report.html);
            report.failures();
            report.jobs();
            report.samples();
        }
        report.html.add("</body></html>");
        return report.html.toString();
    }

    static String title(Failure failure) {
        return Words.orDash(Words.withoutPackages(failure.cause))
                + (failure.field == null ? "" : " on " + failure.field)
                + " in "
                + failure.operator;
    }

    static String number(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    private void head(String scope, Instant now) throws IOException {
        html.add("<!DOCTYPE html><html lang=en><head><meta charset=utf-8>");
        html.add(
                "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src"
                        + " 'unsafe-inline'\">");
        html.add("<meta name=viewport content='width=device-width, initial-scale=1'>");
        html.add("<title>Dirty data: {}</title><style>", scope);
        try (InputStream css = requireNonNull(HtmlReport.class.getResourceAsStream("report.css"))) {
            html.add(new String(css.readAllBytes(), UTF_8));
        }
        html.add("</style></head><body><h1>Dirty data</h1>");
        html.add(
                "<p class=note>{}. Made {}. All times are UTC.</p>",
                scope,
                Words.time(now.toEpochMilli()));
        String figure = "<div><b>{}</b>{}</div>";
        html.add("<div class=figures>");
        html.add(figure, number(summary.all.total), "entries");
        html.add(figure, number(summary.all.open), "open");
        html.add(figure, number(summary.all.replayed), "replayed");
        html.add(figure, number(summary.all.discarded), "discarded");
        html.add("</div>");
    }

    private void stop(Stop stop) throws SQLException {
        html.add(
                "<section class=stop><h3>Job {} ({}) died on its limit</h3>",
                stop.jobName,
                stop.jobId);
        if (stop.reason != null) {
            html.add("<p>{}</p>", stop.reason);
        }
        if (stop.entry != null) {
            store.sample(stop.entry).ifPresent(this::sample);
        }
        html.add("</section>");
    }

    private void failures() {
        html.add(
                "<h2>Causes</h2><div"
                        + " class=wide><table><tr><th>Cause<th>Field<th>Operator<th>Stage");
        countHeadings();
        List<Map.Entry<Failure, Tally>> rows = summary.failures(MAX_ROWS);
        for (int rank = 0; rank < rows.size(); rank++) {
            Failure failure = rows.get(rank).getKey();
            html.add(
                    "<tr><td><i class=c{}></i><a href='#cause-{}'>{}</a><td>{}<td>{}<td>{}",
                    Math.min(rank, TimelineChart.COLOURS),
                    rank,
                    Words.withoutPackages(failure.cause),
                    failure.field,
                    failure.operator,
                    failure.stage);
            counts(rows.get(rank).getValue());
        }
        endTable(summary.notIn(rows), "causes");
    }

    private void jobs() {
        html.add("<h2>Jobs</h2><div class=wide><table><tr><th>Name<th>Id");
        countHeadings();
        List<Map.Entry<String, Tally>> rows = summary.jobs(MAX_ROWS);
        for (Map.Entry<String, Tally> job : rows) {
            html.add("<tr><td>{}<td><code>{}</code>", summary.jobName(job.getKey()), job.getKey());
            counts(job.getValue());
        }
        endTable(summary.notIn(rows), "jobs");
    }

    private void countHeadings() {
        html.add("<th class=n>Entries<th class=n>Open<th>First seen<th>Last seen");
    }

    private void counts(Tally tally) {
        html.add(
                "<td class=n>{}<td class=n>{}<td class=t>{}<td class=t>{}",
                number(tally.total),
                number(tally.open),
                Words.time(tally.firstMillis),
                Words.time(tally.lastMillis));
    }

    private void endTable(long leftOut, String of) {
        html.add("</table></div>");
        if (leftOut > 0) {
            html.add("<p class=note>And {} of other {}.</p>", Words.entries(leftOut), of);
        }
    }

    private void samples() throws SQLException {
        html.add("<h2>Recent samples</h2>");
        List<Map.Entry<Failure, Tally>> rows = summary.failures(MAX_ROWS);
        for (int rank = 0; rank < rows.size(); rank++) {
            html.add(
                    "<h3 id=cause-{}><i class=c{}></i>{}</h3>",
                    rank,
                    Math.min(rank, TimelineChart.COLOURS),
                    title(rows.get(rank).getKey()));
            for (Condition pointer : rows.get(rank).getValue().samples()) {
                store.sample(pointer).ifPresent(this::sample);
            }
        }
    }

    private void sample(Entry entry) {
        html.add(
                "<div class=sample><p class=note>Entry {} · {} · {} ·"
                        + " {}</p><p>{}</p><pre>{}</pre></div>",
                entry.id,
                Words.time(entry.createdMillis),
                entry.status,
                entry.position == null ? "no position" : entry.position,
                Texts.cut(Words.withoutPackages(entry.message), MESSAGE_CHARS),
                entry.content(SAMPLE_BYTES));
    }
}
