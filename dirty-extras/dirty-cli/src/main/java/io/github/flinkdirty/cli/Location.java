package io.github.flinkdirty.cli;

import io.github.flinkdirty.store.EntryStore;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** Where the entries are. The options may stand before or after the command's name. */
final class Location {

    @Option(
            names = "--url",
            scope = ScopeType.INHERIT,
            paramLabel = "URL",
            description = "jdbc:mysql://HOST:PORT/DATABASE or file:///DIR. Default: DIRTY_URL.")
    private @Nullable String url;

    @Option(
            names = "--user",
            scope = ScopeType.INHERIT,
            paramLabel = "NAME",
            description = "Default: DIRTY_USER, else the one in the URL.")
    private @Nullable String user;

    @Option(
            names = "--table",
            scope = ScopeType.INHERIT,
            paramLabel = "NAME",
            description =
                    "The job's dirty-data.jdbc.table, or DATABASE.TABLE. Default: dirty_data.")
    private @Nullable String table;

    EntryStore open(Terminal terminal) throws IOException {
        String chosen =
                Optional.ofNullable(url)
                        .or(() -> terminal.variable("DIRTY_URL"))
                        .orElseThrow(
                                () ->
                                        new IllegalArgumentException(
                                                "Give --url jdbc:mysql://HOST:PORT/DATABASE or"
                                                        + " file:///DIR, or set DIRTY_URL."))
                        .strip();
        Map<String, String> options = new HashMap<>();
        Optional.ofNullable(user)
                .or(() -> terminal.variable("DIRTY_USER"))
                .ifPresent(name -> options.put("user", name));
        terminal.variable("DIRTY_PASSWORD").ifPresent(secret -> options.put("password", secret));
        Optional.ofNullable(table).ifPresent(name -> options.put("table", name.strip()));
        return EntryStore.open(chosen, options);
    }
}
