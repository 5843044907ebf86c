package io.github.flinkdirty.cli.internal.summary;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One way in which records fail. The cause is a class, not a trace: the same fault is reached by
 * several call paths, such as a full batch and a checkpoint.
 */
public final class Failure {

    public final String operator;
    public final @Nullable String stage;
    public final @Nullable String field;
    public final String cause;

    public Failure(String operator, @Nullable String stage, @Nullable String field, String cause) {
        this.operator = operator;
        this.stage = stage;
        this.field = field;
        this.cause = cause;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Failure && parts().equals(((Failure) other).parts());
    }

    @Override
    public int hashCode() {
        return parts().hashCode();
    }

    private List<@Nullable String> parts() {
        return Arrays.asList(operator, stage, field, cause);
    }
}
