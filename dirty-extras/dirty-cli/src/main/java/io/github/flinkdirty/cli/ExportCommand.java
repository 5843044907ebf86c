package io.github.flinkdirty.cli;

import io.github.flinkdirty.cli.internal.output.ExportWriter;
import io.github.flinkdirty.cli.internal.output.Words;
import io.github.flinkdirty.store.EntryStore;
import io.github.flinkdirty.store.EntryStore.Cursor;
import io.github.flinkdirty.store.EntryStore.Detail;
import io.github.flinkdirty.store.StoredEntry;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "export", description = "Streams entries with their payloads as JSON Lines or CSV.")
final class ExportCommand extends StoreCommand {

    enum Format {
        JSONL,
        CSV
    }

    @Mixin private Filters filters = new Filters();

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "jsonl or csv. Default: csv for a FILE that ends in .csv, else jsonl.")
    private @Nullable Format format;

    @Option(names = "--json", description = "The same as --format jsonl.")
    private boolean json;

    @Option(names = "--traces", description = "Adds each entry's stack trace.")
    private boolean traces;

    @Mixin private Destination destination = new Destination();

    private long exported;

    @Override
    void checkOptions() {
        if (json && format == Format.CSV) {
            throw new IllegalArgumentException("Give --json or --format csv, not both.");
        }
    }

    @Override
    void run(EntryStore store, Terminal terminal) throws IOException {
        Detail detail = traces ? Detail.EVERYTHING : Detail.PAYLOAD;
        boolean csv =
                format == null ? !json && destination.hasExtension(".csv") : format == Format.CSV;
        destination.write(
                terminal,
                out -> {
                    ExportWriter writer =
                            csv
                                    ? ExportWriter.csv(out, detail)
                                    : ExportWriter.jsonLines(out, detail);
                    try (Cursor cursor = store.scan(filters.toFilter(), detail, null)) {
                        for (var page = cursor.nextPage();
                                page.isPresent();
                                page = cursor.nextPage()) {
                            for (StoredEntry entry : page.get()) {
                                writer.write(entry);
                                terminal.progress(++exported);
                            }
                        }
                    }
                    writer.flush();
                });
        terminal.say("Exported " + Words.entries(exported) + ".");
    }
}
