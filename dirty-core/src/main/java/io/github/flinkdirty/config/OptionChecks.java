package io.github.flinkdirty.config;

import static io.github.flinkdirty.config.DirtyOptions.*;
import static io.github.flinkdirty.config.DirtyOptions.BATCH_FLUSH_INTERVAL;
import static io.github.flinkdirty.config.DirtyOptions.BATCH_SIZE;
import static io.github.flinkdirty.config.DirtyOptions.JDBC_BATCH_FLUSH_INTERVAL;

import io.github.flinkdirty.internal.text.FieldNames;
import io.github.flinkdirty.internal.text.Ratio;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.IllegalConfigurationException;
import org.apache.flink.configuration.MemorySize;

/** The range of each option, and the rules between options. */
final class OptionChecks {

    private static final MemorySize LARGEST_PAYLOAD = MemorySize.ofMebiBytes(256);
    private static final Duration LONGEST_TIME = Duration.ofDays(3650);

    private final Configuration values;

    private OptionChecks(Configuration values) {
        this.values = values;
    }

    static void check(Configuration values) {
        OptionChecks checks = new OptionChecks(values);
        ALL.stream().filter(checks::isTyped).forEach(checks::requireReadable);
        checks.checkRanges();
        checks.checkMasking();
        checks.checkCombinations();
    }

    /** Under its own key: a value that comes from an alias is judged under that name. */
    private boolean isTyped(ConfigOption<?> option) {
        return values.containsKey(option.key());
    }

    private void requireReadable(ConfigOption<?> option) {
        Object value;
        try {
            value = values.get(option);
        } catch (IllegalArgumentException e) {
            throw refuse(option, expectedForm(option));
        }
        if (value instanceof Duration && ((Duration) value).compareTo(LONGEST_TIME) > 0) {
            throw refuse(option, "at most " + LONGEST_TIME.toDays() + " d");
        }
    }

    private static String expectedForm(ConfigOption<?> option) {
        Object example = option.equals(WINDOW_SIZE) ? Duration.ZERO : option.defaultValue();
        if (example instanceof Duration) {
            return "a time such as 500 ms, 2 s or 1 h; a bare number is milliseconds";
        } else if (example instanceof MemorySize) {
            return "a size such as 512 kb or 16 mb; a bare number is bytes";
        } else if (example instanceof Boolean) {
            return "true or false";
        } else if (example instanceof LimitScope) {
            return "job or subtask";
        }
        return "a whole number, without separators";
    }

    private void checkRanges() {
        for (ConfigOption<String> ratio : List.of(MAX_RATIO, WINDOW_MAX_RATIO)) {
            require(
                    ratio,
                    text -> Ratio.parse(text).isPresent(),
                    "a share below 1, such as 0.01 or 1%");
        }
        for (ConfigOption<Duration> time :
                List.of(WINDOW_SIZE, LIMIT_CHECK_INTERVAL, STORE_TIMEOUT)) {
            require(time, value -> value.toMillis() > 0, "at least 1 ms");
        }
        require(MIN_SAMPLE, value -> value > 0, "at least 1");
        require(BATCH_SIZE, value -> value > 0, "at least 1");
        require(JDBC_BATCH_SIZE, value -> value > 0, "at least 1");
        require(QUEUE_SIZE, value -> value.getKibiBytes() >= 64, "at least 64 kb");
        require(
                MAX_PAYLOAD_SIZE,
                value -> value.getBytes() > 0 && value.compareTo(LARGEST_PAYLOAD) <= 0,
                "between 1 byte and " + LARGEST_PAYLOAD);
    }

    private void checkMasking() {
        require(
                MASK_FIELDS,
                list -> FieldNames.parse(list).isPresent(),
                "names separated by commas, without wildcards or spaces; card_number also masks"
                        + " 'Card Number'");
        try {
            values.getOptional(MASK_PATTERN).ifPresent(Pattern::compile);
        } catch (PatternSyntaxException e) {
            // The pattern is not quoted: it may spell out the secret.
            throw new IllegalConfigurationException(
                    "%s is not a Java regular expression: %s near index %s.",
                    MASK_PATTERN.key(), e.getDescription(), e.getIndex());
        }
    }

    private void checkCombinations() {
        if (values.contains(WINDOW_SIZE)
                != (values.contains(WINDOW_MAX_ROWS) || values.contains(WINDOW_MAX_RATIO))) {
            throw new IllegalConfigurationException(
                    "A window limit needs %s together with %s or %s.",
                    WINDOW_SIZE.key(), WINDOW_MAX_ROWS.key(), WINDOW_MAX_RATIO.key());
        }
        if (values.contains(JDBC_PASSWORD) && values.contains(JDBC_PASSWORD_ENV)) {
            throw new IllegalConfigurationException(
                    "Set %s or %s, not both.", JDBC_PASSWORD.key(), JDBC_PASSWORD_ENV.key());
        }
        requireAgreement(BATCH_SIZE, JDBC_BATCH_SIZE);
        requireAgreement(BATCH_FLUSH_INTERVAL, JDBC_BATCH_FLUSH_INTERVAL);
        Duration interval = values.get(LIMIT_CHECK_INTERVAL);
        if (values.get(LIMIT_RESTART_GRACE).compareTo(interval.multipliedBy(2)) < 0) {
            throw new IllegalConfigurationException(
                    "%s must be at least twice %s, or a live subtask would pass for a lost one.",
                    LIMIT_RESTART_GRACE.key(), LIMIT_CHECK_INTERVAL.key());
        }
    }

    private <T> void requireAgreement(ConfigOption<T> option, ConfigOption<T> alias) {
        if (!values.get(option).equals(values.get(alias))) {
            throw new IllegalConfigurationException(
                    "%s and %s are the same option, and have different values. Keep one.",
                    option.key(), alias.key());
        }
    }

    private <T> void require(ConfigOption<T> option, Predicate<T> valid, String expected) {
        if (isTyped(option) && !valid.test(values.get(option))) {
            throw refuse(option, expected);
        }
    }

    private IllegalConfigurationException refuse(ConfigOption<?> option, String expected) {
        return new IllegalConfigurationException(
                "%s is '%s'. Expected %s.",
                option.key(), values.toMap().get(option.key()), expected);
    }
}
