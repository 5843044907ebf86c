package io.github.flinkdirty.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdirty.DirtyDataCollector;
import io.github.flinkdirty.DirtyManager;
import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.testing.LogCapture;
import io.github.flinkdirty.testing.Options;
import io.github.flinkdirty.testing.Tasks;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LogDirtyDataCollectorTest {

    private final LogCapture log = new LogCapture();

    @AfterEach
    void stopCapturing() {
        log.close();
    }

    @ParameterizedTest
    @CsvSource({"100, 100", "1, 10000", "0, 0", "-1, 0"})
    void logsExactlyEveryNthEntry(String interval, int expected) {
        Exception cause = new NumberFormatException();
        try (DirtyManager manager = manager("log.print-interval", interval)) {
            for (int i = 1; i <= 10_000; i++) {
                manager.collect("row " + i, cause, null);
            }
        }
        List<String> blocks = log.containing("WARN dirty record #");
        assertThat(blocks).hasSize(expected);
        for (int i = 0; i < expected; i++) {
            assertThat(blocks.get(i).lines())
                    .contains("    record:   row " + (i + 1) * Integer.parseInt(interval));
            assertThat(blocks.get(i).contains("\tat "))
                    .as("only the first block has the trace")
                    .isEqualTo(i == 0);
        }
    }

    @Test
    void noValueCanForgeALine() {
        String forged = "x\n12:00 ERROR forged\r\u001B[2J\u2028\u0085\u202E {} ${jndi}";
        try (DirtyManager manager = manager()) {
            manager.collect(forged, new IllegalArgumentException(forged), forged, forged, forged);
        }
        assertThat(log.containing("forged"))
                .hasSize(2)
                .allSatisfy(
                        event -> {
                            assertThat(event)
                                    .doesNotContain("\r", "\u001B", "\u2028", "\u0085", "\u202E")
                                    .contains(
                                            "x\\n"
                                                    + "12:00 ERROR forged\\r"
                                                    + "\\u001B[2J\\u2028\\u0085\\u202E {} ${jndi}");
                            assertThat(event.lines().skip(1))
                                    .allMatch(
                                            line ->
                                                    line.startsWith("    ")
                                                            || line.startsWith("\t"));
                        });
    }

    private static DirtyManager manager(String... pairs) {
        Map<String, String> options = Options.of(pairs);
        options.putAll(Options.of("output-type", "Default", "max-rows", "-1"));
        return new DirtyManager(DirtyConfig.from(options), Tasks.context("parse"));
    }

    /** A user's collector of the same type. */
    public static final class Own extends DirtyDataCollector {
        @Override
        protected String type() {
            return "log";
        }

        @Override
        protected void init(DirtyConfig config) {
            throw new IllegalStateException("The user's own was chosen.");
        }

        @Override
        protected void consume(DirtyDataEntry entry) {}
    }

    @Test
    void aUsersCollectorOfTheSameTypeWins(@TempDir Path jar) throws IOException {
        Files.writeString(
                Files.createDirectories(jar.resolve("META-INF/services"))
                        .resolve(DirtyDataCollector.class.getName()),
                Own.class.getName());
        try (URLClassLoader userCode =
                        new URLClassLoader(
                                new URL[] {jar.toUri().toURL()}, getClass().getClassLoader());
                TemporaryClassLoaderContext unused = TemporaryClassLoaderContext.of(userCode)) {
            assertThatThrownBy(() -> DirtyManager.checkCollector(DirtyConfig.builder().build()))
                    .hasMessage("The user's own was chosen.");
        }
    }
}
