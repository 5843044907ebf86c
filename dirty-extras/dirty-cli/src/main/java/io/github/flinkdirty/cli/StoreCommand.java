package io.github.flinkdirty.cli;

import io.github.flinkdirty.cli.internal.store.Store;
import io.github.flinkdirty.mysql.internal.Tables;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParentCommand;

/** A command that works on one open table. */
abstract class StoreCommand implements Callable<Integer> {

    private static final int MAX_LIMIT = 1000;

    @ParentCommand
    @SuppressWarnings("NullAway.Init") // picocli sets it.
    private Main main;

    @Override
    public final Integer call() throws SQLException, IOException {
        checkOptions();
        try (Connection connection = main.database.connect(main.terminal)) {
            Tables tables = main.database.tables(connection);
            run(
                    Store.open(connection, tables, () -> main.database.connect(main.terminal)),
                    tables.database() + "." + tables.name(),
                    main.terminal);
        }
        return ExitCode.OK;
    }

    /** Throws an {@link IllegalArgumentException} for a wrong call, before any connection. */
    void checkOptions() {}

    abstract void run(Store store, String tableName, Terminal terminal)
            throws SQLException, IOException;

    static void checkLimit(int limit) {
        if (limit < 1 || limit > MAX_LIMIT) {
            throw new IllegalArgumentException(
                    "--limit must be from 1 to " + MAX_LIMIT + ". For more, use export.");
        }
    }
}
