package io.github.flinkdirty.cli.internal.summary;

import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Equal steps of a round length, which begin at round times in UTC. */
public final class Timeline {

    private static final List<Duration> STEPS =
            Stream.of(
                            "PT1S", "PT2S", "PT5S", "PT15S", "PT30S", "PT1M", "PT2M", "PT5M",
                            "PT15M", "PT30M", "PT1H", "PT2H", "PT3H", "PT6H", "PT12H", "P1D", "P2D",
                            "P7D")
                    .map(Duration::parse)
                    .collect(Collectors.toList());

    public final long startMillis;
    public final long stepMillis;
    public final int steps;

    private Timeline(long first, long last, long stepMillis) {
        this.startMillis = first / stepMillis * stepMillis;
        this.stepMillis = stepMillis;
        this.steps = (int) (last / stepMillis - first / stepMillis + 1);
    }

    /** The finest one with at most so many steps. An empty range gets one step. */
    public static Timeline covering(long first, long last, int maxSteps) {
        long from = first <= last ? first : 0;
        long to = first <= last ? last : 0;
        long step = 0;
        for (int i = 0; step == 0 || to / step - from / step >= maxSteps; i++) {
            step = i < STEPS.size() ? STEPS.get(i).toMillis() : 2 * step;
        }
        return new Timeline(from, to, step);
    }

    /** An entry that arrived after the range was read counts in the last step. */
    int stepOf(long millis) {
        return (int) Math.max(0, Math.min(steps - 1, (millis - startMillis) / stepMillis));
    }

    public long startOf(int step) {
        return startMillis + step * stepMillis;
    }
}
