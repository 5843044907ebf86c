package io.github.flinkdirty.filesystem;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.flinkdirty.history.History;
import io.github.flinkdirty.history.Writer;
import io.github.flinkdirty.store.EntryFilter;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The records of all writers, and the history that they make. */
final class Writers {

    private static final Pattern NAME = Pattern.compile(EntryId.WRITER + "\\.json");

    final History history;

    private final Map<String, Writer> byId = new HashMap<>();

    /**
     * The segments are listed first, so that the writer of each is there. A record never changes,
     * so those of an earlier listing are not read again.
     */
    Writers(StoreFolder folder, Segments segments, @Nullable Writers earlier) throws IOException {
        for (String name : folder.list(StoreFolder.WRITERS)) {
            Matcher parts = NAME.matcher(name);
            if (!parts.matches()) {
                continue;
            }
            Writer known = earlier == null ? null : earlier.byId.get(parts.group(1));
            if (known != null) {
                byId.put(known.getId(), known);
            } else {
                folder.read(
                                StoreFolder.WRITERS + "/" + name,
                                json -> Writer.fromJson(new String(json, UTF_8)))
                        .ifPresent(writer -> byId.put(writer.getId(), writer));
            }
        }
        Map<Writer, Long> lastEntryMillis = new HashMap<>();
        byId.values().forEach(writer -> lastEntryMillis.put(writer, 0L));
        for (Segment segment : segments.all()) {
            find(segment.writer)
                    .ifPresent(
                            writer -> lastEntryMillis.merge(writer, segment.lastMillis, Math::max));
        }
        history = History.of(lastEntryMillis);
    }

    static void write(StoreFolder folder, Writer writer) throws IOException {
        folder.put(fileOf(writer), (writer.toJson() + "\n").getBytes(UTF_8));
    }

    static String fileOf(Writer writer) {
        return StoreFolder.WRITERS + "/" + writer.getId() + ".json";
    }

    Optional<Writer> find(String id) {
        return Optional.ofNullable(byId.get(id));
    }

    boolean anyMatches(EntryFilter filter) {
        return byId.keySet().stream().anyMatch(id -> mayMatch(id, filter));
    }

    /** Of a writer without a record, only its entries can tell. */
    boolean mayMatch(String id, EntryFilter filter) {
        Writer writer = byId.get(id);
        return writer == null
                || filter.matchesOrigin(
                        writer.getJobId(), writer.getJobName(), writer.getOperatorName());
    }
}
