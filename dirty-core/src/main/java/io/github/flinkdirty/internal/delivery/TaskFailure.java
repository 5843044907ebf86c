package io.github.flinkdirty.internal.delivery;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Keeps the first failure of any thread; every later call on a task thread throws it. */
final class TaskFailure {

    private final AtomicReference<@Nullable RuntimeException> first = new AtomicReference<>();

    void set(RuntimeException failure) {
        first.compareAndSet(null, failure);
    }

    Optional<RuntimeException> get() {
        return Optional.ofNullable(first.get());
    }

    void throwIfSet() {
        RuntimeException failure = first.get();
        if (failure != null) {
            throw failure;
        }
    }
}
