package io.github.flinkdirty.cli;

import io.github.flinkdirty.cli.internal.output.Json;
import io.github.flinkdirty.cli.internal.output.Words;
import io.github.flinkdirty.cli.internal.store.Cleanup;
import io.github.flinkdirty.cli.internal.store.Store;
import io.github.flinkdirty.mysql.internal.read.EntryFilter;
import java.io.IOException;
import java.sql.SQLException;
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
    void run(Store store, String tableName, Terminal terminal) throws SQLException, IOException {
        EntryFilter filter = filters.toFilter();
        Instant until =
                filter.until != null && filter.until.isBefore(before) ? filter.until : before;
        filter.until = until;
        Cleanup.Outcome outcome = store.cleanup().purge(filter, dryRun, terminal::progress);
        if (json) {
            Json.write(
                    new TreeMap<>(
                            Map.of(
                                    "before",
                                    Words.iso(until.toEpochMilli()),
                                    "deleted",
                                    outcome.entries,
                                    "open",
                                    outcome.open,
                                    "dryRun",
                                    dryRun)),
                    terminal.out);
        } else {
            terminal.print(
                    (dryRun ? "Would delete " : "Deleted ")
                            + Words.entries(outcome.entries)
                            + (" from before " + Words.time(until.toEpochMilli()) + " UTC, ")
                            + (outcome.open + " of them open.\n"));
        }
    }
}
