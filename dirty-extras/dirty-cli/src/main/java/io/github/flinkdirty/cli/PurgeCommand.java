package io.github.flinkdirty.cli;

import io.github.flinkdirty.cli.internal.output.Json;
import io.github.flinkdirty.cli.internal.output.Words;
import io.github.flinkdirty.store.EntryFilter;
import io.github.flinkdirty.store.EntryStore;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

@Command(name = "purge", description = "Deletes old entries in small chunks, beside running jobs.")
final class PurgeCommand extends StoreCommand {

    @Option(
            names = "--older-than",
            required = true,
            paramLabel = "AGE",
            description = "Such as 30d or 12h, or a time as for --since.")
    private String olderThan = "";

    @Mixin private Filters filters = new Filters();

    @Option(names = "--dry-run", description = "Counts, and changes nothing.")
    private boolean dryRun;

    @Option(names = "--json", description = "Writes JSON instead of text.")
    private boolean json;

    private Instant before = Instant.EPOCH;

    @Override
    void checkOptions() {
        if (olderThan.strip().matches("\\d+ ?m")) {
            throw new IllegalArgumentException(
                    "--older-than "
                            + olderThan
                            + " could mean minutes or months, and a purge cannot be undone. Write"
                            + " min, or days: 90d.");
        }
        try {
            before = new Moments().convert(olderThan);
        } catch (TypeConversionException e) {
            throw new IllegalArgumentException("--older-than: " + e.getMessage(), e);
        }
    }

    @Override
    void run(EntryStore store, Terminal terminal) throws IOException {
        EntryFilter filter = filters.toFilter();
        Instant until = filter.getUntil().filter(before::isAfter).orElse(before);
        EntryStore.Purged purged = store.purge(filter.until(until), dryRun, terminal::progress);
        if (json) {
            Json.write(
                    new TreeMap<>(
                            Map.of(
                                    "before",
                                    Words.iso(until),
                                    "deleted",
                                    purged.getCount(),
                                    "open",
                                    purged.getOpenCount(),
                                    "dryRun",
                                    dryRun)),
                    terminal.out);
        } else {
            terminal.print(
                    (dryRun ? "Would delete " : "Deleted ")
                            + Words.entries(purged.getCount())
                            + (" from before " + Words.time(until) + " UTC, ")
                            + (purged.getOpenCount() + " of them open.\n"));
        }
    }
}
