package io.github.flinkdirty.internal.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.entry.Envelope;
import io.github.flinkdirty.history.Writer;
import io.github.flinkdirty.internal.mask.Masking;
import io.github.flinkdirty.testing.Options;
import io.github.flinkdirty.testing.Programs;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class FastThrowTest {

    /** In a JVM of its own, because the tests' JVM runs without the compiler that does this. */
    @Test
    void exceptionThatTheJitHasEmptiedNamesTheFlag() {
        String output =
                Programs.run(
                        Programs.java(),
                        "-Xbatch",
                        "-XX:-TieredCompilation",
                        "--add-opens=java.base/java.lang=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"),
                        FastThrowTest.class.getName());

        assertThat(output)
                .contains("java.lang.NullPointerException: <the JVM omits message and trace")
                .contains("-XX:-OmitStackTraceInFastThrow");
    }

    @Test
    void otherExceptionsWithoutMessageOrTraceDoNot() {
        Exception stackless = new IllegalStateException();
        stackless.setStackTrace(new StackTraceElement[0]);

        assertThat(messageOf(stackless, null)).isEqualTo("java.lang.IllegalStateException");
        assertThat(messageOf(new NullPointerException(), null))
                .isEqualTo("java.lang.NullPointerException");
    }

    /** The note is ours and quotes nothing, so it must outlast even the strictest masking. */
    public static void main(String[] unused) {
        NullPointerException error = lengthOf(null);
        for (int i = 0; i < 1_000_000 && error.getMessage() != null; i++) {
            error = lengthOf(null);
        }
        DirtyConfig strict = DirtyConfig.from(Options.of("mask.withhold-payload", "true"));
        System.out.println(messageOf(error, Masking.of(strict)));
    }

    private static NullPointerException lengthOf(String text) {
        try {
            throw new AssertionError(text.length());
        } catch (NullPointerException e) {
            return e;
        }
    }

    private static String messageOf(Exception error, Masking masking) {
        return new EntryAssembler(Writer.builder(Instant.EPOCH).build(), masking)
                .assemble(new PendingEntry(Payload.NONE, Envelope.NONE, error, null, null, null))
                .getMessage();
    }
}
