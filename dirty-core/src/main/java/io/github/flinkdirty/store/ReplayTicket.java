package io.github.flinkdirty.store;

import io.github.flinkdirty.entry.DirtyDataEntry;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.annotation.PublicEvolving;
import org.jspecify.annotations.Nullable;

/**
 * An entry as a replay has read it. Immutable.
 *
 * <p>If the record fails again, the collector finds this in {@link DirtyDataEntry#getReplayTicket}.
 * If its store has an entry with this id and time, it gives that entry the new error, raises its
 * failed replays to at least one more than the ticket's, and opens it unless it was discarded.
 * Otherwise it stores a new entry.
 */
@PublicEvolving
public final class ReplayTicket {

    private static final Pattern FORM = Pattern.compile("([\\w-]{1,200})/(\\d{1,9})/(\\d{1,18})");

    private final String id;
    private final int failedReplays;
    private final long createMillis;

    /** Takes what the getters return. */
    public ReplayTicket(String id, int failedReplays, Instant createTime) {
        this.id = id;
        this.failedReplays = failedReplays;
        this.createMillis = createTime.toEpochMilli();
    }

    /** Reads what {@link #toString} wrote. Any other text, and null, gives nothing. */
    public static Optional<ReplayTicket> parse(@Nullable String text) {
        return Optional.ofNullable(text)
                .map(FORM::matcher)
                .filter(Matcher::matches)
                .map(
                        form ->
                                new ReplayTicket(
                                        form.group(1),
                                        Integer.parseInt(form.group(2)),
                                        Instant.ofEpochMilli(Long.parseLong(form.group(3)))));
    }

    /** See {@link StoredEntry#getId}. It may be that of another store. */
    public String getId() {
        return id;
    }

    /** How often the entry had failed again when it was read. */
    public int getFailedReplays() {
        return failedReplays;
    }

    /** Tells the entry from one that has the same id in another store. */
    public Instant getCreateTime() {
        return Instant.ofEpochMilli(createMillis);
    }

    /** The form in which it travels with the record, such as {@code 3-17/0/1772332200000}. */
    @Override
    public String toString() {
        return id + "/" + failedReplays + "/" + createMillis;
    }
}
