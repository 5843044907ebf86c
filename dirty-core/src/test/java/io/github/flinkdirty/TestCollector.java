package io.github.flinkdirty;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.entry.DirtyDataEntry;
import java.util.List;
import org.apache.flink.configuration.ConfigOptions;

/** The collector of type {@code test}, which writes to a {@link TestStore}. */
public final class TestCollector extends DirtyDataCollector {

    private TestStore store;

    @Override
    protected String type() {
        return "test";
    }

    @Override
    protected void init(DirtyConfig config) {
        store =
                TestStore.BY_ID.get(
                        config.get(
                                ConfigOptions.key("dirty-data.test.id")
                                        .stringType()
                                        .noDefaultValue()));
    }

    @Override
    protected void open() throws Exception {
        store.opens.incrementAndGet();
        store.onOpen.run();
    }

    @Override
    protected void consume(DirtyDataEntry entry) throws Exception {
        store.beforeStoring.accept(entry);
        store.entries.add(entry);
    }

    @Override
    protected void consume(List<DirtyDataEntry> batch) throws Exception {
        if (!store.atomicBatches) {
            super.consume(batch);
            return;
        }
        for (DirtyDataEntry entry : batch) {
            store.beforeStoring.accept(entry);
        }
        store.entries.addAll(batch);
    }

    @Override
    protected void close() {
        store.closes.incrementAndGet();
        store.onClose.run();
    }
}
