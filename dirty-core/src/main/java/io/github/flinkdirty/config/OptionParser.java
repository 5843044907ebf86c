package io.github.flinkdirty.config;

import static io.github.flinkdirty.config.DirtyOptions.*;

import io.github.flinkdirty.text.Secrets;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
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
        String type =
                ours.getOrDefault(OUTPUT_TYPE.key(), OUTPUT_TYPE.defaultValue())
                        .toLowerCase(Locale.ROOT);
        type = TYPE_ALIASES.getOrDefault(type, type);
        ours.put(OUTPUT_TYPE.key(), type);
        for (String key : ours.keySet()) {
            requireKnown(key, type);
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

    private static void requireKnown(String key, String type) {
        boolean plugInOption =
                !TYPE_ALIASES.containsValue(type) && key.startsWith(PREFIX + type + ".");
        if (plugInOption || ALL.stream().anyMatch(option -> option.key().equals(key))) {
            return;
        }
        String nearest =
                ALL.stream()
                        .map(ConfigOption::key)
                        .min(
                                Comparator.comparingInt(
                                        known ->
                                                known.startsWith(key)
                                                        ? 0
                                                        : editDistance(key, known)))
                        .orElseThrow();
        throw new IllegalConfigurationException(
                "Unknown option %s. Did you mean %s?", key, nearest);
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
