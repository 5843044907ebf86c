package io.github.flinkdirty;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.config.DirtyOptions;
import io.github.flinkdirty.internal.delivery.Plugin;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.flink.configuration.IllegalConfigurationException;

/** Finds the collectors that the options ask for. */
final class CollectorLookup {

    /** By name, because the core does not depend on them. */
    private static final Map<String, String> OUR_COLLECTORS =
            Map.of(
                    "log",
                    "io.github.flinkdirty.log.LogDirtyDataCollector",
                    "mysql",
                    "io.github.flinkdirty.mysql.MysqlDirtyDataCollector",
                    "filesystem",
                    "io.github.flinkdirty.filesystem.FilesystemDirtyDataCollector",
                    "kafka",
                    "io.github.flinkdirty.deadletter.KafkaDirtyDataCollector");

    private static final String MERGE_SERVICE_FILES =
            "merge the files in META-INF/services: give the maven-shade-plugin a"
                    + " ServicesResourceTransformer, or call mergeServiceFiles() in Gradle.";

    private CollectorLookup() {}

    /** Returns a new, initialized collector for each output type. */
    static List<Plugin> find(DirtyConfig config, ClassLoader userCode) {
        Map<String, List<DirtyDataCollector>> byType = loadByType(userCode);
        List<Plugin> collectors = new ArrayList<>();
        for (String type : config.getOutputTypes()) {
            DirtyDataCollector collector = choose(type, byType, userCode);
            if (!collector.options().isEmpty()) {
                config.requireDeclared(type, collector.options());
            }
            collector.init(config);
            collectors.add(collector.new AsPlugin());
        }
        return collectors;
    }

    private static DirtyDataCollector choose(
            String type, Map<String, List<DirtyDataCollector>> byType, ClassLoader userCode) {
        List<DirtyDataCollector> matches = new ArrayList<>(byType.getOrDefault(type, List.of()));
        if (matches.size() > 1) {
            // A user's plug-in keeps its type when a later release brings a collector of that name.
            matches.removeIf(match -> match.getClass().getName().equals(OUR_COLLECTORS.get(type)));
        }
        if (matches.isEmpty()) {
            throw new IllegalConfigurationException(
                    "No collector has the %s '%s'. Types found: %s. %s",
                    DirtyOptions.OUTPUT_TYPE.key(), type, byType.keySet(), remedy(type, userCode));
        }
        if (matches.size() > 1) {
            throw new IllegalConfigurationException(
                    "Several collectors have the type '%s': %s. Types found: %s. Keep the"
                            + " dependency of only one.",
                    type,
                    matches.stream()
                            .map(match -> match.getClass().getName())
                            .collect(Collectors.toList()),
                    byType.keySet());
        }

        return matches.get(0);
    }

    private static Map<String, List<DirtyDataCollector>> loadByType(ClassLoader userCode) {
        Map<String, List<DirtyDataCollector>> byType = new TreeMap<>();
        try {
            for (DirtyDataCollector collector :
                    ServiceLoader.load(DirtyDataCollector.class, userCode)) {
                byType.computeIfAbsent(
                                collector.type().toLowerCase(Locale.ROOT),
                                unused -> new ArrayList<>())
                        .add(collector);
            }
        } catch (ServiceConfigurationError e) {
            throw new IllegalConfigurationException(
                    "A listed collector cannot be loaded: "
                            + e.getMessage()
                            + ". If flink-dirty is both in the job's jar and in Flink's lib folder,"
                            + " keep it in one of them.",
                    e);
        }
        return byType;
    }

    private static String remedy(String type, ClassLoader userCode) {
        String className = OUR_COLLECTORS.get(type);
        if (className == null) {
            return "Add the dependency that has the plug-in; ours are"
                    + " io.github.flinkdirty:dirty-collector-TYPE, for the types "
                    + new TreeSet<>(OUR_COLLECTORS.keySet())
                    + ". If it is there, and the job's jar is shaded, "
                    + MERGE_SERVICE_FILES;
        }
        return userCode.getResource(className.replace('.', '/') + ".class") == null
                ? "Choose one of them, or add the dependency io.github.flinkdirty:dirty-collector-"
                        + type
                        + "."
                : "Its class is there, but shading has dropped the file that lists it. When you"
                        + " build the job's jar, "
                        + MERGE_SERVICE_FILES;
    }
}
