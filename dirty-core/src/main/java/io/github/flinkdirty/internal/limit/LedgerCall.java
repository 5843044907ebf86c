package io.github.flinkdirty.internal.limit;

import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.jspecify.annotations.Nullable;

/** Carries one report to the ledger on the JobMaster, and its answer back. */
final class LedgerCall implements AggregateFunction<String, Ledger, String[]> {

    private static final long serialVersionUID = 1L;

    private final Report report;
    private transient @Nullable Answer answer;

    LedgerCall(Report report) {
        this.report = report;
    }

    @Override
    public Ledger createAccumulator() {
        return new Ledger();
    }

    @Override
    public Ledger add(String unused, Ledger ledger) {
        answer = ledger.handle(report, monotonicMillis());
        return ledger;
    }

    /**
     * The JobMaster calls this right after {@link #add}, on the same instance. Flink's operator
     * test harness never calls {@code add}, and gets an empty answer.
     */
    @Override
    public String[] getResult(Ledger ledger) {
        return answer == null ? new String[0] : answer.encode();
    }

    @Override
    public Ledger merge(Ledger first, Ledger second) {
        throw new UnsupportedOperationException("The JobMaster keeps one ledger for each budget.");
    }

    static long monotonicMillis() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }
}
