package io.github.flinkdirty.sql.internal;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.config.DirtyOptions;
import io.github.flinkdirty.guard.DirtyData;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.util.TemporaryClassLoaderContext;

/** Sorts the options of a table by whom they are for. */
@Internal
public final class TableOptions {

    /** The prefixes of the options that {@link DirtyConfig} reads. */
    public static final List<String> DIRTY_DATA_PREFIXES =
            List.of("dirty-data.", "chunjun.dirty-data.");

    private TableOptions() {}

    /** The session's {@code dirty-data.*} options, overridden by those among the table's. */
    public static DirtyData dirtyData(
            DynamicTableFactory.Context context, Map<String, String> tableOptions) {
        Map<String, String> merged = new HashMap<>(context.getConfiguration().toMap());
        // Flink's name for the operator has a number that changes with each statement.
        merged.remove("chunjun." + DirtyOptions.OPERATOR_NAME.key());
        merged.put(DirtyOptions.OPERATOR_NAME.key(), context.getObjectIdentifier().getObjectName());
        for (String prefix : DIRTY_DATA_PREFIXES) {
            // The table wins whichever of the two spellings each side has used.
            for (String name : under(prefix, tableOptions).keySet()) {
                DIRTY_DATA_PREFIXES.forEach(spelling -> merged.remove(spelling + name));
            }
        }
        merged.putAll(tableOptions);
        // After ADD JAR, only the table's class loader sees the collectors.
        try (TemporaryClassLoaderContext ignored =
                TemporaryClassLoaderContext.of(context.getClassLoader())) {
            return DirtyData.from(DirtyConfig.from(merged));
        }
    }

    /** The options whose keys start with the prefix, without it. */
    public static Map<String, String> under(String prefix, Map<String, String> options) {
        Map<String, String> selected = new HashMap<>();
        options.forEach(
                (key, value) -> {
                    if (key.startsWith(prefix)) {
                        selected.put(key.substring(prefix.length()), value);
                    }
                });
        return selected;
    }

    /** The options whose keys start with none of the prefixes, in a map that may be changed. */
    public static Map<String, String> without(List<String> prefixes, Map<String, String> options) {
        Map<String, String> rest = new HashMap<>(options);
        rest.keySet().removeIf(key -> prefixes.stream().anyMatch(key::startsWith));
        return rest;
    }
}
