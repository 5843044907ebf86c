package io.github.flinkdirty.mysql.internal.read;

import static java.util.stream.Collectors.toList;

import io.github.flinkdirty.mysql.internal.EntryKey;
import io.github.flinkdirty.store.EntryFilter;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * The parts of the entry table's key that are still to be read: one range for each writer.
 *
 * <p>Time has no index, but it rises with the key, so a binary search finds its place. Small
 * writers share a statement, so that thousands of them cost a few.
 */
final class KeyRanges {

    /** Reading so few entries is cheaper than searching them. */
    private static final int SEARCH_ABOVE = 100;

    private static final int MAX_WRITERS_PER_STATEMENT = 10_000;

    private final Deque<Range> ranges = new ArrayDeque<>();

    private KeyRanges() {}

    /** What may lie within the filter's times, in the order of the given writers. */
    static KeyRanges of(Database db, List<WriterEnds> writers, EntryFilter filter)
            throws IOException {
        KeyRanges all = new KeyRanges();
        for (WriterEnds writer : writers) {
            long from = writer.firstSeq;
            long end = writer.lastSeq + 1;
            if (filter.getSince().isPresent()) {
                long since = filter.getSince().get().toEpochMilli() - writer.slackMillis();
                from = firstSeqFrom(db, writer, since, from);
            }
            if (filter.getUntil().isPresent()) {
                long until = filter.getUntil().get().toEpochMilli() + writer.slackMillis();
                end = firstSeqFrom(db, writer, until, end);
            }
            if (writer.hasEntries() && from < end) {
                all.ranges.add(new Range(writer, from, end - 1));
            }
        }
        return all;
    }

    boolean isEmpty() {
        return ranges.isEmpty();
    }

    /** The writer that is read next. */
    WriterEnds nextWriter() {
        return ranges.element().writer;
    }

    /** Forgets this key and all before it. The writers must be in the order of their ids. */
    void skipThrough(EntryKey key) {
        while (!isEmpty() && nextWriter().id < key.writer) {
            ranges.remove();
        }
        if (!isEmpty() && nextWriter().id == key.writer) {
            Range first = ranges.remove();
            if (key.seq < first.to) {
                ranges.addFirst(
                        new Range(first.writer, Math.max(first.from, key.seq + 1), first.to));
            }
        }
    }

    /**
     * What one statement reads next: the first range, or as many whole writers as have at most
     * {@code maxKeys} keys together.
     */
    Span peek(long maxKeys) {
        List<Range> taken = new ArrayList<>();
        long keys = 0;
        for (Range range : ranges) {
            keys += range.to - range.from + 1;
            if (!range.isWhole() || keys > maxKeys || taken.size() == MAX_WRITERS_PER_STATEMENT) {
                break;
            }
            taken.add(range);
        }
        return new Span(taken.isEmpty() ? List.of(ranges.element()) : taken);
    }

    /** As {@link #peek}, and forgets it. */
    Span take(long maxKeys) {
        Span span = peek(maxKeys);
        span.ranges.forEach(unused -> ranges.remove());
        return span;
    }

    /** Takes everything, as conditions that each cover at most {@code maxKeys} keys. */
    List<Condition> split(long maxKeys) {
        List<Condition> parts = new ArrayList<>();
        while (!isEmpty()) {
            Span span = take(maxKeys);
            Range first = span.ranges.get(0);
            if (first.to - first.from >= maxKeys) {
                ranges.addFirst(new Range(first.writer, first.from + maxKeys, first.to));
                span =
                        new Span(
                                List.of(
                                        new Range(
                                                first.writer,
                                                first.from,
                                                first.from + maxKeys - 1)));
            }
            parts.add(span.condition());
        }
        return parts;
    }

    /** Returns {@code unsearched} where the time falls among few entries. */
    private static long firstSeqFrom(Database db, WriterEnds writer, long millis, long unsearched)
            throws IOException {
        long low = writer.firstSeq;
        long high = writer.lastSeq + 1;
        if (millis <= writer.firstMillis) {
            return low;
        } else if (millis > writer.lastMillis) {
            return high;
        } else if (high - low <= SEARCH_ABOVE) {
            return unsearched;
        }
        while (low < high) {
            long middle = (low + high) >>> 1;
            List<Long> time =
                    db.query(
                            "SELECT created_ms FROM " + db.tables.entry(),
                            Condition.of("writer_id = ? AND seq >= ?", writer.id, middle),
                            "ORDER BY seq LIMIT 1",
                            row -> row.getLong(1));
            if (time.isEmpty() || time.get(0) >= millis) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    /** A range of one writer, or several whole writers. */
    static final class Span {

        private final List<Range> ranges;

        private Span(List<Range> ranges) {
            this.ranges = ranges;
        }

        boolean isOneWriter() {
            return ranges.size() == 1;
        }

        EntryKey lastKey() {
            Range last = ranges.get(ranges.size() - 1);
            return new EntryKey(last.writer.id, last.to);
        }

        /** On {@link OwnTables#joined}. */
        Condition condition() {
            Range first = ranges.get(0);
            return isOneWriter()
                    ? Condition.of(
                            "w.id = ? AND seq BETWEEN ? AND ?",
                            first.writer.id,
                            first.from,
                            first.to)
                    : Condition.in("w.id", ranges.stream().map(r -> r.writer.id).collect(toList()));
        }
    }

    private static final class Range {

        final WriterEnds writer;
        final long from;
        final long to;

        Range(WriterEnds writer, long from, long to) {
            this.writer = writer;
            this.from = from;
            this.to = to;
        }

        boolean isWhole() {
            return from == writer.firstSeq && to == writer.lastSeq;
        }
    }
}
