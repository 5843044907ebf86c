package io.github.flinkdirty;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.testing.Options;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.apache.flink.util.function.ThrowingConsumer;
import org.apache.flink.util.function.ThrowingRunnable;

/** Where a {@link TestCollector} puts its entries, and the faults that it acts out. */
public final class TestStore {

    static final Map<String, TestStore> BY_ID = new ConcurrentHashMap<>();

    public final List<DirtyDataEntry> entries = Collections.synchronizedList(new ArrayList<>());
    public final AtomicInteger opens = new AtomicInteger();
    public final AtomicInteger closes = new AtomicInteger();
    public volatile ThrowingRunnable<Exception> onOpen = () -> {};
    public volatile Runnable onClose = () -> {};
    public volatile ThrowingConsumer<DirtyDataEntry, Exception> beforeStoring = entry -> {};

    /** Which entries of an atomic batch are rejected without an exception. */
    public volatile Predicate<DirtyDataEntry> rejects = entry -> false;

    /** Whether batches are stored as a whole or not at all, as a database would. */
    public volatile boolean atomicBatches;

    final String id = UUID.randomUUID().toString();

    public TestStore() {
        BY_ID.put(id, this);
    }

    /** Options that lead here, with no limit unless the pairs of short key and value set one. */
    public DirtyConfig config(String... pairs) {
        Map<String, String> options =
                Options.of("output-type", "test", "test.id", id, "max-rows", "-1");
        options.putAll(Options.of(pairs));
        return DirtyConfig.from(options);
    }

    public List<String> contents() {
        return List.copyOf(entries).stream().map(DirtyDataEntry::getDirtyContent).toList();
    }
}
