package io.github.flinkdirty.cli;

import io.github.flinkdirty.store.EntryStore;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParentCommand;

/** A command that works on one open store. */
abstract class StoreCommand implements Callable<Integer> {

    private static final int MAX_LIMIT = 1000;

    @ParentCommand
    @SuppressWarnings("NullAway.Init") // picocli sets it.
    private Main main;

    @Override
    public final Integer call() throws IOException {
        checkOptions();
        try (EntryStore store = main.location.open(main.terminal)) {
            run(store, main.terminal);
        }
        return ExitCode.OK;
    }

    /** Throws an {@link IllegalArgumentException} for a wrong call, before any connection. */
    void checkOptions() {}

    abstract void run(EntryStore store, Terminal terminal) throws IOException;

    static void checkLimit(int limit) {
        if (limit < 1 || limit > MAX_LIMIT) {
            throw new IllegalArgumentException(
                    "--limit must be from 1 to " + MAX_LIMIT + ". For more, use export.");
        }
    }
}
