package io.github.flinkdirty.internal.limit;

import io.github.flinkdirty.failure.DirtyHandlingException;
import io.github.flinkdirty.failure.NoRestartException;
import io.github.flinkdirty.internal.limit.Answer.Verdict;
import io.github.flinkdirty.internal.limit.Report.Purpose;
import io.github.flinkdirty.internal.text.Causes;
import java.io.IOException;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A subtask's counts and lease, and its side of the talk with the ledger. It has no thread and
 * never waits, so any order of events can be played to it. Not thread-safe.
 */
final class LedgerClient {

    /** The way to a ledger. */
    interface Channel {
        Answer send(Report report) throws IOException;
    }

    private static final Logger LOG = LoggerFactory.getLogger(LedgerClient.class);

    private static final int LEASE_GROWTH = 4;

    private final Member member;
    private final Limits limits;
    private final Channel channel;
    private final LongSupplier cleanSinceOpen;
    private final LongSupplier wallClock;
    private final long restoredClean;
    private final SlidingWindow window;

    private long epoch;
    private long dirty;
    private long lease;
    private long dirtyAtLastTick;
    private long dirtyAtTickBefore;
    private boolean owesReport;
    private Tally reportedTotal = Tally.ZERO;
    private Tally reportedWindow = Tally.ZERO;
    private long othersDirty;

    LedgerClient(
            Member member,
            Limits limits,
            Channel channel,
            Counts restored,
            long epoch,
            LongSupplier cleanSinceOpen,
            LongSupplier wallClock) {
        this.member = member;
        this.limits = limits;
        this.channel = channel;
        this.cleanSinceOpen = cleanSinceOpen;
        this.wallClock = wallClock;
        this.epoch = epoch;
        this.dirty = restored.total.dirty;
        this.dirtyAtLastTick = dirty;
        this.dirtyAtTickBefore = dirty;
        this.restoredClean = restored.total.seen - dirty;
        this.window = new SlidingWindow(limits.windowMillis, restored, wallClock.getAsLong());
    }

    /** Counts a dirty record if that needs no call: there is no count limit, or a lease. */
    boolean admitLocally() {
        if (limits.maxRows >= 0) {
            if (lease == 0) {
                return false;
            }
            lease--;
        }
        dirty++;
        return true;
    }

    /** Counts the record at which the job stops. */
    void countFatal() {
        dirty++;
    }

    /** Reports if the ledger's picture is out of date, and so returns an unused lease. */
    Optional<Answer> tick() {
        dirtyAtTickBefore = dirtyAtLastTick;
        dirtyAtLastTick = dirty;
        Tally total = total();
        boolean changed =
                limits.hasPeriodicLimit()
                        ? !window.sample(total, wallClock.getAsLong()).equals(reportedWindow)
                                || !total.equals(reportedTotal)
                        : lease > 0 || dirty > reportedTotal.dirty;
        return changed || owesReport ? Optional.of(send(Purpose.UPDATE)) : Optional.empty();
    }

    Answer send(Purpose purpose) {
        Tally total = total();
        Tally recent = window.sample(total, wallClock.getAsLong());
        // A trickle asks for one record at a time; a flood for more each time it runs out.
        long wanted = Math.max(1, LEASE_GROWTH * (dirty - dirtyAtTickBefore));
        lease = 0;
        owesReport = true;
        Answer answer;
        try {
            answer =
                    channel.send(
                            new Report(
                                    purpose,
                                    member,
                                    limits,
                                    epoch,
                                    total,
                                    recent,
                                    window.validMillis(),
                                    wanted));
        } catch (IOException e) {
            if (Causes.find(e, InterruptedException.class).isPresent()) {
                Thread.currentThread().interrupt();
            }
            throw new DirtyHandlingException(
                    "Could not reach the JobManager to count dirty records.", e);
        }
        LOG.debug(
                "Ledger call {} with {} dirty: {}, lease {}.",
                purpose,
                total,
                answer.verdict,
                answer.lease);
        if (answer.verdict == Verdict.CONFLICT) {
            throw new NoRestartException(answer.reason);
        } else if (answer.verdict == Verdict.FENCED) {
            throw new DirtyHandlingException(
                    "A newer attempt has taken this one's place in operator '"
                            + member.operatorName
                            + "'.",
                    null);
        }
        owesReport = answer.verdict == Verdict.ASK_AGAIN;
        reportedTotal = total;
        reportedWindow = recent;
        lease = answer.lease;
        othersDirty = answer.total - dirty;
        return answer;
    }

    Counts snapshot(long checkpointId) {
        epoch = checkpointId;
        window.sample(total(), wallClock.getAsLong());
        return window.snapshot();
    }

    long dirty() {
        return dirty;
    }

    /** What the other subtasks of the budget had reported at the last call. */
    long othersDirty() {
        return othersDirty;
    }

    private Tally total() {
        return new Tally(restoredClean + cleanSinceOpen.getAsLong() + dirty, dirty);
    }
}
