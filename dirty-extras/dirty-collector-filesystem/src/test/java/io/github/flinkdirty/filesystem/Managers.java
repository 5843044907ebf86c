package io.github.flinkdirty.filesystem;

import io.github.flinkdirty.DirtyManager;
import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.testing.Tasks;
import java.util.HashMap;
import java.util.Map;

/** Managers that write to a folder. */
final class Managers {

    private Managers() {}

    /**
     * With no limit, unless the options set one. They come as key and value, without the prefix.
     */
    static DirtyManager open(Object path, String... more) {
        Map<String, String> options = new HashMap<>(options(path));
        options.put("dirty-data.max-rows", "-1");
        for (int i = 0; i < more.length; i += 2) {
            options.put("dirty-data." + more[i], more[i + 1]);
        }
        DirtyManager manager = new DirtyManager(DirtyConfig.from(options), Tasks.context("parse"));
        manager.execute();
        return manager;
    }

    static Map<String, String> options(Object path) {
        return Map.of(
                "dirty-data.output-type",
                "filesystem",
                "dirty-data.filesystem.path",
                path.toString());
    }
}
