package io.github.flinkdirty.deadletter.internal;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The parts of a position that a Kafka source has given: {@code TOPIC-PARTITION@OFFSET}. */
@Internal
public final class TopicPosition {

    private static final Pattern FORM = Pattern.compile("([a-zA-Z0-9._-]+)-(\\d{1,9})@(\\d{1,18})");

    public final String topic;
    public final int partition;
    public final long offset;

    public TopicPosition(String topic, int partition, long offset) {
        this.topic = topic;
        this.partition = partition;
        this.offset = offset;
    }

    /** Empty for any other position, such as a line of a file. */
    public static Optional<TopicPosition> parse(@Nullable String position) {
        return Optional.ofNullable(position)
                .map(FORM::matcher)
                .filter(Matcher::matches)
                .map(
                        parts ->
                                new TopicPosition(
                                        parts.group(1),
                                        Integer.parseInt(parts.group(2)),
                                        Long.parseLong(parts.group(3))));
    }
}
