package io.github.flinkdirty.cli;

import io.github.flinkdirty.cli.internal.output.Documents;
import io.github.flinkdirty.cli.internal.output.EntryText;
import io.github.flinkdirty.cli.internal.output.Json;
import io.github.flinkdirty.cli.internal.store.Detail;
import io.github.flinkdirty.cli.internal.store.Entry;
import io.github.flinkdirty.cli.internal.store.Store;
import java.io.IOException;
import java.sql.SQLException;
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
    void run(Store store, String tableName, Terminal terminal) throws SQLException, IOException {
        List<Entry> found = store.newest(filters.toFilter(), limit + 1);
        List<Entry> shown = found.subList(0, Math.min(limit, found.size()));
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
