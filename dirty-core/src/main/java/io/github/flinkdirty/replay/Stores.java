package io.github.flinkdirty.replay;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.config.DirtyOptions;
import io.github.flinkdirty.store.EntryStore;
import io.github.flinkdirty.store.EntryStoreFactory;
import java.io.IOException;
import org.apache.flink.configuration.IllegalConfigurationException;
import org.apache.flink.util.UserCodeClassLoader;

/** Leads from a job's options to the store that it replays from. */
final class Stores {

    private Stores() {}

    static EntryStore open(DirtyConfig config, UserCodeClassLoader userCode) throws IOException {
        return factory(config, userCode.asClassLoader()).open(config, userCode);
    }

    static EntryStoreFactory factory(DirtyConfig config, ClassLoader classLoader) {
        try {
            return EntryStoreFactory.forTypes(config.getOutputTypes(), classLoader);
        } catch (IllegalArgumentException e) {
            throw new IllegalConfigurationException(
                    "A replay reads from one of the collectors in "
                            + DirtyOptions.OUTPUT_TYPE.key()
                            + ". "
                            + e.getMessage(),
                    e);
        }
    }
}
