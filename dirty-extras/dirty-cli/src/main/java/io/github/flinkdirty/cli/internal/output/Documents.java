package io.github.flinkdirty.cli.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.flinkdirty.cli.internal.store.Detail;
import io.github.flinkdirty.cli.internal.store.Entry;
import io.github.flinkdirty.cli.internal.store.Store;
import io.github.flinkdirty.cli.internal.summary.Failure;
import io.github.flinkdirty.cli.internal.summary.Stop;
import io.github.flinkdirty.cli.internal.summary.Summary;
import io.github.flinkdirty.cli.internal.summary.Tally;
import io.github.flinkdirty.mysql.internal.read.Condition;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The fields that scripts get, in JSON and as CSV columns. Their names are a public interface. */
public final class Documents {

    private static final int PREVIEW_BYTES = 200;

    private Documents() {}

    public static Map<String, @Nullable Object> of(Entry entry, Detail detail) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>(32);
        fields.put("id", entry.id);
        fields.put("time", Words.iso(entry.createdMillis));
        fields.put("jobId", entry.jobId);
        fields.put("jobName", entry.jobName);
        fields.put("operator", entry.operator);
        fields.put("subtask", entry.subtask);
        fields.put("stage", entry.stage);
        fields.put("position", entry.position);
        fields.put("field", entry.field);
        fields.put("cause", entry.cause);
        fields.put("fingerprint", entry.fingerprint);
        fields.put("message", entry.message);
        fields.put("status", entry.status);
        fields.put("failedReplays", entry.failedReplays);
        fields.put("fatal", entry.fatal);
        fields.put("payloadKind", entry.payloadKind);
        fields.put("payloadSize", entry.payloadSize);
        fields.put("cut", entry.isCut());
        if (detail == Detail.PREVIEW) {
            fields.put("preview", entry.content(PREVIEW_BYTES));
            return fields;
        }
        String text = new String(entry.payload, UTF_8);
        boolean isText = Arrays.equals(text.getBytes(UTF_8), entry.payload);
        fields.put("payloadEncoding", isText ? "utf-8" : "base64");
        fields.put("payload", isText ? text : Base64.getEncoder().encodeToString(entry.payload));
        if (detail == Detail.EVERYTHING) {
            fields.put("trace", entry.trace);
        }
        return fields;
    }

    /** With at most {@code limit} elements in each list. */
    public static Map<String, @Nullable Object> of(Summary summary, Store store, int limit)
            throws SQLException {
        List<Object> stops = new ArrayList<>();
        for (Stop stop : summary.stops(limit)) {
            Map<String, @Nullable Object> fields = job(stop.jobId, stop.jobName);
            fields.put("reason", stop.reason);
            fields.put("entry", stop.entry == null ? null : sample(store, stop.entry));
            stops.add(fields);
        }
        List<Object> jobs = new ArrayList<>();
        for (Map.Entry<String, Tally> job : summary.jobs(limit)) {
            jobs.add(
                    counts(
                            job(job.getKey(), summary.jobName(job.getKey())),
                            "count",
                            job.getValue()));
        }
        List<Object> groups = new ArrayList<>();
        List<Map.Entry<Failure, Tally>> failures = summary.failures(limit);
        for (Map.Entry<Failure, Tally> row : failures) {
            Map<String, @Nullable Object> fields = new LinkedHashMap<>();
            fields.put("operator", row.getKey().operator);
            fields.put("stage", row.getKey().stage);
            fields.put("field", row.getKey().field);
            fields.put("cause", row.getKey().cause);
            counts(fields, "count", row.getValue());
            fields.put("latest", sample(store, row.getValue().samples().get(0)));
            groups.add(fields);
        }

        Map<String, @Nullable Object> document =
                counts(new LinkedHashMap<>(), "total", summary.all);
        document.put(
                "timelineStart",
                summary.all.total == 0 ? null : Words.iso(summary.timeline.startMillis));
        document.put("timelineStepMillis", summary.timeline.stepMillis);
        document.put("limitsReached", stops);
        document.put("jobs", jobs);
        document.put("groups", groups);
        document.put("notInGroups", summary.notIn(failures));
        return document;
    }

    private static Map<String, @Nullable Object> job(String id, String name) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("jobId", id);
        fields.put("jobName", name);
        return fields;
    }

    private static Map<String, @Nullable Object> counts(
            Map<String, @Nullable Object> fields, String sumName, Tally tally) {
        fields.put(sumName, tally.total);
        fields.put("open", tally.open);
        fields.put("replayed", tally.replayed);
        fields.put("discarded", tally.discarded);
        fields.put("firstSeen", tally.total == 0 ? null : Words.iso(tally.firstMillis));
        fields.put("lastSeen", tally.total == 0 ? null : Words.iso(tally.lastMillis));
        fields.put("timeline", Arrays.stream(tally.perStep).boxed().collect(Collectors.toList()));
        return fields;
    }

    private static @Nullable Object sample(Store store, Condition pointer) throws SQLException {
        return store.sample(pointer).map(entry -> of(entry, Detail.PREVIEW)).orElse(null);
    }
}
