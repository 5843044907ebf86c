package io.github.flinkdirty.internal.limit;

/** What the ledger tells a subtask. */
final class Answer {

    enum Verdict {
        GO_ON,
        /** The ledger cannot tell yet. */
        ASK_AGAIN,
        LIMIT_REACHED,
        /** The options of two operators contradict each other, or a subtask has two managers. */
        CONFLICT,
        /** A newer attempt of this subtask has taken its place. */
        FENCED
    }

    final Verdict verdict;

    /** How many dirty records the subtask may admit before it asks again. */
    final long lease;

    /** The dirty count of the whole budget, as far as it was reported. */
    final long total;

    final String reason;

    Answer(Verdict verdict, long lease, long total, String reason) {
        this.verdict = verdict;
        this.lease = lease;
        this.total = total;
        this.reason = reason;
    }

    /** JDK types only: Flink's RPC reads the result without the user's class loader. */
    String[] encode() {
        return new String[] {verdict.name(), Long.toString(lease), Long.toString(total), reason};
    }

    static Answer decode(String[] parts) {
        return new Answer(
                Verdict.valueOf(parts[0]),
                Long.parseLong(parts[1]),
                Long.parseLong(parts[2]),
                parts[3]);
    }
}
