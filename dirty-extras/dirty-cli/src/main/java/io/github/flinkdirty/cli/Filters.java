package io.github.flinkdirty.cli;

import io.github.flinkdirty.cli.internal.output.Words;
import io.github.flinkdirty.store.EntryFilter;
import io.github.flinkdirty.store.StoredEntry.Status;
import java.time.Instant;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that select entries. An entry must meet all that are given. */
final class Filters {

    @Option(
            names = "--job",
            paramLabel = "ID|NAME",
            description = "A job's id, or all jobs of a name.")
    private @Nullable String job;

    @Option(
            names = "--operator",
            paramLabel = "NAME",
            description = "The operator that met the record.")
    private @Nullable String operator;

    @Option(names = "--stage", paramLabel = "NAME", description = "Such as parse or sink.")
    private @Nullable String stage;

    @Option(names = "--field", paramLabel = "NAME", description = "The field at fault.")
    private @Nullable String field;

    @Option(
            names = "--cause",
            paramLabel = "CLASS",
            description = "An exception class, with or without package, or a trace's fingerprint.")
    private @Nullable String cause;

    @Option(names = "--status", paramLabel = "STATUS", description = "open, replayed or discarded.")
    private @Nullable Status status;

    @Option(
            names = "--since",
            paramLabel = "TIME",
            converter = Moments.class,
            description =
                    "An age (90s, 15m, 1h, 7d), or a time in UTC (2026-03-01, '2026-03-01 02:30').")
    private @Nullable Instant since;

    @Option(
            names = "--until",
            paramLabel = "TIME",
            converter = Moments.class,
            description = "Before this time, written as for --since.")
    private @Nullable Instant until;

    EntryFilter toFilter() {
        return EntryFilter.ALL
                .withJob(job)
                .withOperator(operator)
                .withStage(stage)
                .withField(field)
                .withCause(cause)
                .withStatus(status)
                .since(since)
                .until(until);
    }

    /** Such as {@code job orders, stage sink}; empty if none is set. */
    String describe() {
        StringJoiner given = new StringJoiner(", ");
        BiConsumer<String, @Nullable String> add =
                (name, value) -> {
                    if (value != null) {
                        given.add(name + " " + value);
                    }
                };
        add.accept("job", job);
        add.accept("operator", operator);
        add.accept("stage", stage);
        add.accept("field", field);
        add.accept("cause", cause);
        add.accept("status", status == null ? null : Words.lower(status));
        add.accept("since", since == null ? null : Words.time(since));
        add.accept("until", until == null ? null : Words.time(until));
        return given.toString();
    }
}
