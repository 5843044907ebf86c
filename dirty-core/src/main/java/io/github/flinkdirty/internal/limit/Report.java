package io.github.flinkdirty.internal.limit;

import java.io.Serializable;

/**
 * What a subtask tells the ledger. Counts are absolute, so a lost or repeated report does no harm.
 * Every report gives up the lease that the subtask held.
 */
final class Report implements Serializable {

    private static final long serialVersionUID = 1L;

    enum Purpose {
        OPEN,
        /** Asks to admit a dirty record, and for a lease on more. */
        ACQUIRE,
        UPDATE,
        END_OF_INPUT,
        CLOSE
    }

    final Purpose purpose;
    final Member member;
    final Limits limits;

    /** The last checkpoint that the subtask took or was restored from. */
    final long epoch;

    final Tally total;
    final Tally window;
    final long windowValidMillis;
    final long wanted;

    Report(
            Purpose purpose,
            Member member,
            Limits limits,
            long epoch,
            Tally total,
            Tally window,
            long windowValidMillis,
            long wanted) {
        this.purpose = purpose;
        this.member = member;
        this.limits = limits;
        this.epoch = epoch;
        this.total = total;
        this.window = window;
        this.windowValidMillis = windowValidMillis;
        this.wanted = wanted;
    }
}
