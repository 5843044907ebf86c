package io.github.flinkdirty.filesystem;

import static io.github.flinkdirty.filesystem.EntryId.NUMBER;
import static io.github.flinkdirty.filesystem.EntryId.WRITER;

import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.store.EntryFilter;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name of a file of entries. It holds those of one writer's sequence numbers from {@link
 * #first} to {@link #last} that were stored and are not purged.
 *
 * <p>Files with the same writer and first number are versions of one segment, and the {@linkplain
 * #BY_VERSION highest} counts. No entry is lost as long as a file is deleted only if a higher
 * version exists, or all its entries are purged.
 */
final class Segment {

    /** The longer one, and of equal lengths the one that was purged more often. */
    static final Comparator<Segment> BY_VERSION =
            Comparator.<Segment>comparingLong(segment -> segment.last)
                    .thenComparingLong(segment -> segment.purges)
                    .thenComparing(segment -> segment.name);

    private static final Pattern NAME =
            Pattern.compile(
                    String.format(
                            "%s_%2$s-%2$s_%2$s-%2$s(?:_p%2$s-[0-9a-f]{32})?\\.jsonl",
                            WRITER, NUMBER));

    final String writer;
    final long first;
    final long last;
    final long firstMillis;
    final long lastMillis;

    private final long purges;
    private final String name;

    private Segment(Matcher parts) {
        name = parts.group();
        writer = parts.group(1);
        first = Long.parseLong(parts.group(2));
        last = Long.parseLong(parts.group(3));
        firstMillis = Long.parseLong(parts.group(4));
        lastMillis = Long.parseLong(parts.group(5));
        purges = parts.group(6) == null ? 0 : Long.parseLong(parts.group(6));
    }

    /** Nothing for a file that is not ours. */
    static Optional<Segment> parse(String name) {
        Matcher parts = NAME.matcher(name);
        return parts.matches() ? Optional.of(new Segment(parts)) : Optional.empty();
    }

    static Segment of(String writer, List<DirtyDataEntry> entries) {
        return named(writer, entries.get(0).getSequence(), lastOf(entries), timesOf(entries), "");
    }

    /** The version that has these entries too. */
    Segment extendedBy(List<DirtyDataEntry> entries) {
        LongSummaryStatistics times = timesOf(entries);
        times.accept(firstMillis);
        times.accept(lastMillis);
        return named(writer, first, lastOf(entries), times, "");
    }

    /** The version that has only these entries. The digest keeps two purges at once apart. */
    Segment reducedTo(List<DirtyDataEntry> entries, byte[] content) {
        String ending = "_p" + (purges + 1) + "-" + StoreFolder.digest(content);
        return named(writer, first, last, timesOf(entries), ending);
    }

    String file() {
        return StoreFolder.ENTRIES + "/" + name;
    }

    /** Whether it can hold an entry of the filter's times. */
    boolean overlaps(EntryFilter filter) {
        return filter.getSince().map(since -> lastMillis >= since.toEpochMilli()).orElse(true)
                && filter.getUntil().map(until -> firstMillis < until.toEpochMilli()).orElse(true);
    }

    private static Segment named(
            String writer, long first, long last, LongSummaryStatistics times, String ending) {
        String name =
                String.format(
                        Locale.ROOT,
                        "%s_%010d-%010d_%d-%d%s.jsonl",
                        writer,
                        first,
                        last,
                        times.getMin(),
                        times.getMax(),
                        ending);
        return parse(name).orElseThrow(() -> new IllegalArgumentException("Bad name: " + name));
    }

    private static long lastOf(List<DirtyDataEntry> entries) {
        return entries.get(entries.size() - 1).getSequence();
    }

    private static LongSummaryStatistics timesOf(List<DirtyDataEntry> entries) {
        return entries.stream()
                .mapToLong(entry -> entry.getCreateTime().toEpochMilli())
                .summaryStatistics();
    }
}
