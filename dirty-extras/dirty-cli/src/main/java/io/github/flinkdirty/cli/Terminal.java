package io.github.flinkdirty.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.flinkdirty.cli.internal.output.Words;
import io.github.flinkdirty.text.Secrets;
import io.github.flinkdirty.text.Texts;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * The streams and variables of the process. Results go to one stream, and all else to the other.
 */
final class Terminal {

    private static final long PROGRESS_NANOS = TimeUnit.SECONDS.toNanos(2);

    final OutputStream out;
    final PrintWriter err;
    final boolean isInteractive;
    private final Map<String, String> environment;
    private long lastProgress;

    Terminal(
            OutputStream out,
            OutputStream err,
            Map<String, String> environment,
            boolean isInteractive) {
        this.out = out;
        this.err = new PrintWriter(new OutputStreamWriter(err, UTF_8), true);
        this.environment = environment;
        this.isInteractive = isInteractive;
    }

    static Terminal ofThisProcess() {
        // Not System.out, which hides a full disk and a closed pipe.
        return new Terminal(
                new FileOutputStream(FileDescriptor.out),
                System.err,
                System.getenv(),
                hasTerminal());
    }

    Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
    }

    void print(CharSequence result) throws IOException {
        out.write(result.toString().getBytes(UTF_8));
    }

    /** One line of diagnosis. It may quote arguments or stored text, so it is made harmless. */
    void say(String message) {
        err.println(Texts.oneLine(Secrets.redactUrls(message)));
    }

    /** Says how far the work has come, at most every two seconds. */
    void progress(long entries) {
        if (lastProgress == 0) {
            lastProgress = System.nanoTime();
        } else if (System.nanoTime() - lastProgress > PROGRESS_NANOS) {
            lastProgress = System.nanoTime();
            say(Words.entries(entries) + " so far");
        }
    }

    /** From Java 22 on, a redirected process may have a console too, which says that it is none. */
    @SuppressWarnings("SystemConsoleNull")
    private static boolean hasTerminal() {
        Console console = System.console();
        try {
            return console != null
                    && (Boolean) Console.class.getMethod("isTerminal").invoke(console);
        } catch (ReflectiveOperationException beforeJava22) {
            return true;
        }
    }
}
