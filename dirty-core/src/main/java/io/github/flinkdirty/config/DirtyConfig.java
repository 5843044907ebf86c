package io.github.flinkdirty.config;

import io.github.flinkdirty.internal.flink.FlinkInternals;
import io.github.flinkdirty.internal.flink.FlinkVersions;
import io.github.flinkdirty.internal.flink.RunKeys;
import io.github.flinkdirty.text.Secrets;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.IllegalConfigurationException;
import org.apache.flink.configuration.ReadableConfig;

/**
 * A validated, immutable set of {@link DirtyOptions} values.
 *
 * <p>Build it where the job is built, so that a misspelt key or a bad value is refused before the
 * job is submitted. Keys outside {@code dirty-data.} and {@code chunjun.dirty-data.} are ignored.
 * Values are trimmed, and an empty value is unset. On a Flink older than 1.19, building it throws
 * an {@link UnsupportedOperationException}.
 *
 * <pre>{@code
 * DirtyConfig fromFlink = DirtyConfig.from(env.getConfiguration());
 * DirtyConfig inCode = DirtyConfig.builder().set(DirtyOptions.MAX_ROWS, 1000L).build();
 * }</pre>
 */
@PublicEvolving
public final class DirtyConfig implements Serializable {

    private static final long serialVersionUID = 1L;

    private final Configuration values;
    private final String submissionId = UUID.randomUUID().toString();

    private DirtyConfig(Configuration values) {
        this.values = values;
    }

    /** Starts with every option at its default. */
    public static Builder builder() {
        return new Builder();
    }

    /** Reads a Flink configuration, such as {@code env.getConfiguration()}. */
    public static DirtyConfig from(ReadableConfig configuration) {
        FlinkVersions.check();
        return from(FlinkInternals.toMap(configuration));
    }

    /** Reads a map, such as the global job parameters or a {@code ParameterTool}'s. */
    public static DirtyConfig from(Map<String, String> options) {
        FlinkVersions.check();
        return new DirtyConfig(OptionParser.parse(options));
    }

    /** Reads properties, their defaults and values that are not strings included. */
    public static DirtyConfig from(Properties properties) {
        Map<String, String> options = new HashMap<>();
        properties
                .stringPropertyNames()
                .forEach(key -> options.put(key, properties.getProperty(key)));
        properties.forEach((key, value) -> options.put(key.toString(), value.toString()));
        return from(options);
    }

    /**
     * Returns the value of an option that has a default, ours or a plug-in's.
     *
     * @throws IllegalConfigurationException if it has neither a value nor a default
     */
    public <T> T get(ConfigOption<T> option) {
        return getOptional(option)
                .orElseThrow(
                        () -> new IllegalConfigurationException(option.key() + " is required."));
    }

    /** Returns the value of an option, else its default, else nothing. */
    public <T> Optional<T> getOptional(ConfigOption<T> option) {
        return Optional.ofNullable(values.get(option));
    }

    /** The types in {@link DirtyOptions#OUTPUT_TYPE}, in lower case and without aliases. */
    public List<String> getOutputTypes() {
        return OptionParser.typesIn(get(DirtyOptions.OUTPUT_TYPE));
    }

    /** Those of them that are in {@link DirtyOptions#BEST_EFFORT}. */
    public List<String> getBestEffortTypes() {
        return OptionParser.typesIn(getOptional(DirtyOptions.BEST_EFFORT).orElse(""));
    }

    /**
     * Checks that each key under {@code dirty-data.TYPE.} is one of the options. The library calls
     * it with those that a collector declares.
     *
     * @throws IllegalConfigurationException naming the key, and the option that is nearest to it
     */
    public void requireDeclared(String type, Collection<ConfigOption<?>> options) {
        new TreeSet<>(values.keySet())
                .forEach(key -> OptionParser.requireDeclared(key, type, options));
    }

    /** Lists the options that are set, without passwords. */
    @Override
    public String toString() {
        Map<String, String> shown = new TreeMap<>(values.toMap());
        shown.remove(RunKeys.SUBMISSION_ID.key());
        shown.replaceAll(Secrets::redactOption);
        return "DirtyConfig" + shown;
    }

    /** The id counts only once the config has been shipped: then all subtasks have the same. */
    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
        in.defaultReadObject();
        values.set(RunKeys.SUBMISSION_ID, submissionId);
    }

    /** Sets options one by one. */
    public static final class Builder {

        private final Configuration values = new Configuration();

        private Builder() {}

        /** Sets an option, ours or a plug-in's. */
        public <T> Builder set(ConfigOption<T> option, T value) {
            values.set(option, value);
            return this;
        }

        /**
         * Validates the options.
         *
         * @throws IllegalConfigurationException naming the key that is unknown or has a bad value
         */
        public DirtyConfig build() {
            return from(values);
        }
    }
}
