package io.github.flinkdirty.store;

import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.store.StoredEntry.Status;
import java.io.Serializable;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.flink.annotation.PublicEvolving;
import org.jspecify.annotations.Nullable;

/**
 * Selects the entries that meet all its conditions. Immutable. Names are compared without regard to
 * case, and a null argument takes the condition away.
 */
@PublicEvolving
public final class EntryFilter implements Serializable {

    /** Selects every entry. */
    public static final EntryFilter ALL = new EntryFilter();

    private static final long serialVersionUID = 1L;
    private static final Pattern FINGERPRINT = Pattern.compile("\\p{XDigit}{16}");

    private @Nullable String job;
    private @Nullable String operator;
    private @Nullable String stage;
    private @Nullable String field;
    private @Nullable String cause;
    private @Nullable Status status;
    private @Nullable Instant since;
    private @Nullable Instant until;

    private EntryFilter() {}

    /** Only the job with this id, or the jobs of this name. */
    public EntryFilter withJob(@Nullable String job) {
        return with(next -> next.job = job);
    }

    /**
     * Only the operator with this name, with or without the {@code : Writer} that Flink gives a
     * sink.
     */
    public EntryFilter withOperator(@Nullable String operator) {
        return with(next -> next.operator = operator);
    }

    /** Only this stage, such as {@code parse} or {@code sink}. */
    public EntryFilter withStage(@Nullable String stage) {
        return with(next -> next.stage = stage);
    }

    /** Only the entries that blame this field. */
    public EntryFilter withField(@Nullable String field) {
        return with(next -> next.field = field);
    }

    /**
     * Only this cause: a class name, with or without its package, or a fingerprint's 16 hex digits.
     */
    public EntryFilter withCause(@Nullable String cause) {
        return with(next -> next.cause = cause);
    }

    /** Only the entries with this status. */
    public EntryFilter withStatus(@Nullable Status status) {
        return with(next -> next.status = status);
    }

    /** Only the entries collected at this time or later. */
    public EntryFilter since(@Nullable Instant since) {
        return with(next -> next.since = since);
    }

    /** Only the entries collected before this time. */
    public EntryFilter until(@Nullable Instant until) {
        return with(next -> next.until = until);
    }

    /** See {@link #withJob}. */
    public Optional<String> getJob() {
        return Optional.ofNullable(job);
    }

    /** See {@link #withOperator}. */
    public Optional<String> getOperator() {
        return Optional.ofNullable(operator);
    }

    /** See {@link #withStage}. */
    public Optional<String> getStage() {
        return Optional.ofNullable(stage);
    }

    /** See {@link #withField}. */
    public Optional<String> getField() {
        return Optional.ofNullable(field);
    }

    /** See {@link #withCause}. */
    public Optional<String> getCause() {
        return Optional.ofNullable(cause);
    }

    /** See {@link #withStatus}. */
    public Optional<Status> getStatus() {
        return Optional.ofNullable(status);
    }

    /** See {@link #since}. */
    public Optional<Instant> getSince() {
        return Optional.ofNullable(since);
    }

    /** See {@link #until}. */
    public Optional<Instant> getUntil() {
        return Optional.ofNullable(until);
    }

    /** The cause, if it was given as a fingerprint. */
    public OptionalLong getFingerprint() {
        return cause != null && FINGERPRINT.matcher(cause).matches()
                ? OptionalLong.of(Long.parseUnsignedLong(cause, 16))
                : OptionalLong.empty();
    }

    /** Whether the entry meets all conditions. It may be superseded. */
    public boolean matches(StoredEntry stored) {
        DirtyDataEntry entry = stored.getEntry();
        long millis = entry.getCreateTime().toEpochMilli();
        return matchesOrigin(entry.getJobId(), entry.getJobName(), entry.getOperatorName())
                && is(stage, entry.getStage())
                && is(field, entry.getFieldName())
                && (status == null || status == stored.getStatus())
                && (since == null || millis >= since.toEpochMilli())
                && (until == null || millis < until.toEpochMilli())
                && (cause == null || matchesCause(stored));
    }

    /** Whether a writer's job and operator meet the conditions on them. */
    public boolean matchesOrigin(String jobId, String jobName, String operatorName) {
        return (is(job, jobId) || is(job, jobName))
                && (is(operator, operatorName) || is(operator + ": Writer", operatorName));
    }

    private boolean matchesCause(StoredEntry stored) {
        if (getFingerprint().isPresent()) {
            return getFingerprint().equals(stored.getFingerprint());
        }
        String name = stored.getEntry().getCause().getExceptionClass();
        return is(cause, name)
                || is(cause, name.substring(name.lastIndexOf('.') + 1))
                || is(cause, name.substring(name.lastIndexOf('$') + 1));
    }

    private static boolean is(@Nullable String wanted, @Nullable String value) {
        return wanted == null || wanted.equalsIgnoreCase(value);
    }

    private EntryFilter with(Consumer<EntryFilter> change) {
        EntryFilter next = new EntryFilter();
        next.job = job;
        next.operator = operator;
        next.stage = stage;
        next.field = field;
        next.cause = cause;
        next.status = status;
        next.since = since;
        next.until = until;
        change.accept(next);
        return next;
    }
}
