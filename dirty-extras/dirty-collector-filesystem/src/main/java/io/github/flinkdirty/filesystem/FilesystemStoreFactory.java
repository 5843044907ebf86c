package io.github.flinkdirty.filesystem;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.store.EntryStore;
import io.github.flinkdirty.store.EntryStoreFactory;
import java.io.IOException;
import java.util.Map;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.util.UserCodeClassLoader;

/** Lets {@link EntryStore#open} and a replay read a folder. A local one needs no Flink. */
@PublicEvolving
public final class FilesystemStoreFactory implements EntryStoreFactory {

    /** For {@link java.util.ServiceLoader}. */
    public FilesystemStoreFactory() {}

    @Override
    public String type() {
        return FilesystemDirtyDataCollector.TYPE;
    }

    @Override
    public String urlForm() {
        return "file:///DIR";
    }

    @Override
    public boolean accepts(String url) {
        return Locations.isPathOrUri(url);
    }

    @Override
    public EntryStore open(String url, Map<String, String> options) throws IOException {
        if (options.containsKey("table")) {
            throw new IllegalArgumentException("A folder has no tables. Leave the table out.");
        }
        return new FilesystemStore(new StoreFolder(Locations.parse(url)));
    }

    @Override
    public EntryStore open(DirtyConfig config, UserCodeClassLoader userCode) throws IOException {
        return new FilesystemStore(FilesystemOptions.folder(config));
    }

    @Override
    public void check(DirtyConfig config) {
        FilesystemOptions.folder(config);
    }
}
