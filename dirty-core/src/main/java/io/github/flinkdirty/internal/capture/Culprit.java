package io.github.flinkdirty.internal.capture;

import io.github.flinkdirty.failure.BadRecordException;
import io.github.flinkdirty.internal.blame.SqlErrors;
import io.github.flinkdirty.internal.text.Causes;
import java.sql.SQLException;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The record and field of an entry. A {@link BadRecordException} has the last word on both. */
@Internal
public final class Culprit {

    private Culprit() {}

    public static @Nullable Object record(Throwable error, @Nullable Object current) {
        return Causes.find(error, BadRecordException.class)
                .flatMap(BadRecordException::getRecord)
                .orElse(current);
    }

    public static @Nullable String field(Throwable error, @Nullable String known) {
        return Causes.find(error, BadRecordException.class)
                .flatMap(BadRecordException::getField)
                .or(() -> Optional.ofNullable(known))
                .or(() -> Causes.find(error, SQLException.class).flatMap(SqlErrors::column))
                .orElse(null);
    }
}
