package io.github.flinkdirty.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.flinkdirty.cli.internal.output.Documents;
import io.github.flinkdirty.cli.internal.output.EntryText;
import io.github.flinkdirty.cli.internal.output.Json;
import io.github.flinkdirty.cli.internal.store.Detail;
import io.github.flinkdirty.cli.internal.store.Entry;
import io.github.flinkdirty.cli.internal.store.Store;
import java.io.IOException;
import java.sql.SQLException;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "show",
        description = "Shows one entry with its position, message, payload and trace.")
final class ShowCommand extends StoreCommand {

    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cf}\\uFFFD&&[^\\n\\t]]");

    @Parameters(paramLabel = "ID", description = "As list and summary give it.")
    private String id = "";

    @Option(
            names = "--raw",
            description = "Writes the exact bytes of the payload, and nothing else.")
    private boolean raw;

    @Option(names = "--json", description = "Writes JSON instead of text.")
    private boolean json;

    @Override
    void checkOptions() {
        if (raw && json) {
            throw new IllegalArgumentException("Give --raw or --json, not both.");
        }
    }

    @Override
    void run(Store store, String tableName, Terminal terminal) throws SQLException, IOException {
        Entry entry =
                store.find(id.strip(), Detail.EVERYTHING)
                        .orElseThrow(
                                () -> new SQLException(tableName + " has no entry " + id + "."));
        if (raw) {
            writeRaw(entry, terminal);
        } else if (json) {
            Json.write(Documents.of(entry, Detail.EVERYTHING), terminal.out);
        } else {
            StringBuilder text = new StringBuilder();
            EntryText.writeOne(entry, text);
            terminal.print(text);
        }
    }

    private static void writeRaw(Entry entry, Terminal terminal) throws IOException {
        if (entry.payloadKind.equals("withheld")) {
            throw new IOException("Masking has withheld the payload of " + entry.id + ".");
        } else if (terminal.isInteractive
                && CONTROL.matcher(new String(entry.payload, UTF_8)).find()) {
            throw new IllegalArgumentException(
                    "The payload has bytes that a terminal would obey. Redirect --raw to a file or"
                            + " a pipe.");
        }
        terminal.out.write(entry.payload);
        if (entry.isCut()) {
            terminal.say(
                    "These are the first "
                            + entry.storedSize
                            + " of "
                            + entry.payloadSize
                            + " bytes.");
        } else if (entry.payloadKind.equals("masked")) {
            terminal.say("Masking has changed this payload.");
        }
    }
}
