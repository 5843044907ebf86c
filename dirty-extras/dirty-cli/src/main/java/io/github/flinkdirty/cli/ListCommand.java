package io.github.flinkdirty.cli;

import io.github.flinkdirty.cli.internal.output.Documents;
import io.github.flinkdirty.cli.internal.output.EntryText;
import io.github.flinkdirty.cli.internal.output.Json;
import io.github.flinkdirty.store.EntryStore;
import io.github.flinkdirty.store.EntryStore.Detail;
import io.github.flinkdirty.store.StoredEntry;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "list", description = "Lists the newest entries.")
final class ListCommand extends StoreCommand {

    @Mixin private Filters filters = new Filters();

    @Option(names = "--limit", paramLabel = "N", description = "Default: 20.")
    private int limit = 20;

    @Option(names = "--json", description = "Writes JSON instead of text.")
    private boolean json;

    @Override
    void checkOptions() {
        checkLimit(limit);
    }

    @Override
    void run(EntryStore store, Terminal terminal) throws IOException {
        List<StoredEntry> found = store.newest(filters.toFilter(), limit + 1);
        List<StoredEntry> shown = found.subList(0, Math.min(limit, found.size()));
        if (json) {
            Json.write(
                    shown.stream()
                            .map(entry -> Documents.of(entry, Detail.PREVIEW))
                            .collect(Collectors.toList()),
                    terminal.out);
        } else {
            StringBuilder text = new StringBuilder();
            EntryText.writeList(shown, text);
            terminal.print(text);
        }
        if (found.size() > limit) {
            terminal.say("There are older entries. Raise --limit, or use export.");
        }
    }
}
