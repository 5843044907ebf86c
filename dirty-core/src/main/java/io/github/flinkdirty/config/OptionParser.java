package io.github.flinkdirty.config;

import static io.github.flinkdirty.config.DirtyOptions.*;
import static io.github.flinkdirty.config.DirtyOptions.BEST_EFFORT;

import io.github.flinkdirty.text.Secrets;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.FallbackKey;
import org.apache.flink.configuration.IllegalConfigurationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns options as people type them into one canonical, checked configuration. */
final class OptionParser {

    private static final Logger LOG = LoggerFactory.getLogger(DirtyConfig.class);

    private static final String CHUNJUN = "chunjun.";
    private static final Map<String, String> TYPE_ALIASES =
            Map.of("default", "log", "jdbc", "mysql");

    /** Also matches near misses such as {@code dirty_data.}, which must not pass in silence. */
    private static final Pattern MEANT_FOR_US = Pattern.compile("(?i)(chunjun.)?dirty.?data\\..*");

    private OptionParser() {}

    static Configuration parse(Map<String, String> options) {
        Map<String, String> ours = select(options);
        if (ours.containsKey(JDBC_URL.key()) && !ours.containsKey(OUTPUT_TYPE.key())) {
            throw new IllegalConfigurationException(
                    "%s is set, but %s is not, so entries would only be logged. Set it to mysql, or"
                            + " to log if that is what you want.",
                    JDBC_URL.key(), OUTPUT_TYPE.key());
        }
        List<String> types =
                typesIn(ours.getOrDefault(OUTPUT_TYPE.key(), OUTPUT_TYPE.defaultValue()));
        if (types.isEmpty()) {
            throw new IllegalConfigurationException("%s names no type.", OUTPUT_TYPE.key());
        }
        ours.put(OUTPUT_TYPE.key(), String.join(",", types));
        checkBestEffort(typesIn(ours.getOrDefault(BEST_EFFORT.key(), "")), types);
        for (String key : ours.keySet()) {
            requireKnown(key, types);
        }

        Configuration values = Configuration.fromMap(ours);
        OptionChecks.check(values);
        if (!values.contains(MAX_ROWS)
                && (values.contains(MAX_RATIO) || values.contains(WINDOW_SIZE))) {
            values.set(MAX_ROWS, -1L);
        }
        if (values.contains(DIR)) {
            LOG.info("{} is ignored: collectors are found on the class path.", DIR.key());
        }
        return values;
    }

    /** Also reads a list as Flink prints it: {@code a;b} or {@code [a, b]}. */
    static List<String> typesIn(String list) {
        return Arrays.stream(
                        list.toLowerCase(Locale.ROOT).replaceAll("[\\[\\]'\"]", "").split("[,;]"))
                .map(String::strip)
                .filter(type -> !type.isEmpty())
                .map(type -> TYPE_ALIASES.getOrDefault(type, type))
                .distinct()
                .collect(Collectors.toUnmodifiableList());
    }

    /** Refuses a key under the collector's prefix that is none of its options. */
    static void requireDeclared(String key, String type, Collection<ConfigOption<?>> declared) {
        if (key.startsWith(PREFIX + type + ".")
                && declared.stream().noneMatch(option -> takes(option, key))) {
            throw unknown(key, "", declared);
        }
    }

    private static boolean takes(ConfigOption<?> option, String key) {
        for (FallbackKey alias : option.fallbackKeys()) {
            if (alias.getKey().equals(key)) {
                return true;
            }
        }
        return option.key().equals(key)
                || (option.defaultValue() instanceof Map && key.startsWith(option.key() + "."));
    }

    private static void checkBestEffort(List<String> bestEffort, List<String> types) {
        if (!types.containsAll(bestEffort)) {
            throw new IllegalConfigurationException(
                    "%s is %s. Expected some of the types in %s, which are %s.",
                    BEST_EFFORT.key(), bestEffort, OUTPUT_TYPE.key(), types);
        } else if (bestEffort.containsAll(types)) {
            throw new IllegalConfigurationException(
                    "%s names every collector, so an outage would lose entries without a trace. Add"
                            + " another to %s, such as log.",
                    BEST_EFFORT.key(), OUTPUT_TYPE.key());
        }
    }

    private static Map<String, String> select(Map<String, String> options) {
        Map<String, String> ours = new TreeMap<>();
        for (Map.Entry<String, String> option : options.entrySet()) {
            String key = option.getKey().strip();
            String value = option.getValue() == null ? "" : option.getValue().strip();
            if (value.isEmpty() || !MEANT_FOR_US.matcher(key).matches()) {
                continue;
            }
            key = key.startsWith(CHUNJUN) ? key.substring(CHUNJUN.length()) : key;
            String other = ours.put(key, value);
            if (other != null && !other.equals(value)) {
                throw new IllegalConfigurationException(
                        "%s is set twice, to '%s' and '%s'. Keep one, with or without the prefix"
                                + " '%s'.",
                        key,
                        Secrets.redactOption(key, other),
                        Secrets.redactOption(key, value),
                        CHUNJUN);
            }
        }
        return ours;
    }

    /** A plug-in's options are judged by {@link #requireDeclared}, once the plug-in is found. */
    private static void requireKnown(String key, List<String> types) {
        boolean plugInOption =
                types.stream()
                        .anyMatch(
                                type ->
                                        !TYPE_ALIASES.containsValue(type)
                                                && key.startsWith(PREFIX + type + "."));
        if (!plugInOption && ALL.stream().noneMatch(option -> option.key().equals(key))) {
            String group = key.substring(0, key.indexOf('.', PREFIX.length()) + 1);
            throw unknown(
                    key,
                    ALL.stream().anyMatch(option -> option.key().startsWith(group))
                            ? ""
                            : " If it is a collector's, add that collector to "
                                    + OUTPUT_TYPE.key()
                                    + ".",
                    ALL);
        }
    }

    private static IllegalConfigurationException unknown(
            String key, String hint, Collection<ConfigOption<?>> options) {
        String nearest =
                options.stream()
                        .map(ConfigOption::key)
                        .min(
                                Comparator.comparingInt(
                                        known ->
                                                known.startsWith(key)
                                                        ? 0
                                                        : editDistance(key, known)))
                        .orElseThrow();
        return new IllegalConfigurationException(
                "Unknown option %s.%s Did you mean %s?", key, hint, nearest);
    }

    private static int editDistance(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= to.length(); j++) {
                int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
