package io.github.flinkdirty;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.entry.DirtyDataEntry;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;

/** The collector of type {@code test}, which writes to a {@link TestStore}. */
public class TestCollector extends DirtyDataCollector {

    /** The same under another type, with its options declared. */
    public static final class Second extends TestCollector {
        @Override
        protected String type() {
            return "second";
        }

        @Override
        protected Set<ConfigOption<?>> options() {
            return Set.of(
                    ConfigOptions.key("dirty-data.second.id").stringType().noDefaultValue(),
                    ConfigOptions.key("dirty-data.second.more").mapType().defaultValue(Map.of()));
        }
    }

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
                                ConfigOptions.key("dirty-data." + type() + ".id")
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
            if (store.rejects.test(entry)) {
                reject(entry, new IllegalArgumentException("too ugly"));
            }
        }
        store.entries.addAll(batch.stream().filter(store.rejects.negate()).toList());
    }

    @Override
    protected void close() {
        store.closes.incrementAndGet();
        store.onClose.run();
    }
}
