package io.github.flinkdirty.internal.delivery;

import io.github.flinkdirty.entry.Cause;
import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.text.Texts;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Logs each cause once, without payload or message: a message may quote the record. */
final class NewCauses implements Consumer<DirtyDataEntry> {

    private static final int MAX_CAUSES_LOGGED = 1000;

    private final Set<Long> logged = new HashSet<>();
    private @Nullable Cause last;

    @Override
    @SuppressWarnings("ReferenceEquality") // Only a shortcut past the set.
    public void accept(DirtyDataEntry entry) {
        Cause cause = entry.getCause();
        if (cause == last || logged.size() >= MAX_CAUSES_LOGGED) {
            return;
        }
        last = cause;
        if (logged.add(cause.getFingerprint())) {
            Pipeline.LOG.warn(
                    "New cause of dirty data in '{}': {}{}{}{}",
                    Texts.oneLine(entry.getOperatorName()),
                    cause,
                    entry.getFieldName() == null
                            ? ""
                            : ", field " + Texts.oneLine(entry.getFieldName()),
                    entry.getPosition() == null
                            ? ""
                            : ", first at " + Texts.oneLine(entry.getPosition()),
                    logged.size() == MAX_CAUSES_LOGGED ? ". Further causes are not logged." : "");
        }
    }
}
