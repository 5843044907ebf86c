package io.github.flinkdirty.cli;

import io.github.flinkdirty.cli.internal.output.Json;
import io.github.flinkdirty.cli.internal.output.Words;
import io.github.flinkdirty.store.EntryStore;
import io.github.flinkdirty.store.EntryStore.Detail;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "discard",
        description = "Marks open entries as discarded: they stay, but are not replayed.")
final class DiscardCommand extends StoreCommand {

    @Parameters(paramLabel = "ID", description = "Default: all that the filters select.")
    private List<String> ids = new ArrayList<>();

    @Mixin private Filters filters = new Filters();

    @Option(names = "--all", description = "Needed when neither an id nor a filter is given.")
    private boolean all;

    @Option(names = "--dry-run", description = "Counts, and changes nothing.")
    private boolean dryRun;

    @Option(names = "--json", description = "Writes JSON instead of text.")
    private boolean json;

    @Override
    void checkOptions() {
        if (!all && ids.isEmpty() && filters.describe().isEmpty()) {
            throw new IllegalArgumentException(
                    "Say which entries to discard: ids, a filter, or --all.");
        }
    }

    @Override
    void run(EntryStore store, Terminal terminal) throws IOException {
        for (String id : ids) {
            if (store.find(id, Detail.OUTLINE).isEmpty()) {
                throw new IOException("There is no entry " + id + ". Nothing was discarded.");
            }
        }
        long count = store.discard(filters.toFilter(), ids, dryRun, terminal::progress);
        if (json) {
            Json.write(new TreeMap<>(Map.of("discarded", count, "dryRun", dryRun)), terminal.out);
        } else {
            terminal.print(
                    (dryRun ? "Would discard " : "Discarded ") + Words.entries(count) + ".\n");
        }
    }
}
