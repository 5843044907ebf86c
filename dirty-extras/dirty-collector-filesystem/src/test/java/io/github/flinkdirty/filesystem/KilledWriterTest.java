package io.github.flinkdirty.filesystem;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdirty.DirtyManager;
import io.github.flinkdirty.entry.EntryJson;
import io.github.flinkdirty.store.EntryStore;
import io.github.flinkdirty.testing.Programs;
import java.io.BufferedReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class KilledWriterTest {

    /** Collects without end, and prints the number of the last row after each checkpoint. */
    static final class Flood {

        private Flood() {}

        public static void main(String[] args) {
            DirtyManager manager = Managers.open(args[0], "batch-size", "50");
            Exception error = new NumberFormatException();
            for (int row = 1; !System.out.checkError(); row++) {
                manager.collect("row " + row, error, null);
                if (row % 500 == 0) {
                    manager.flush();
                    System.out.println("durable " + row);
                }
            }
        }
    }

    @Test
    @Timeout(120)
    void aProcessKilledInAFloodLeavesWholeLinesAndAllThatWasDurable(@TempDir Path folder)
            throws Exception {
        Process flood =
                new ProcessBuilder(
                                Programs.java(),
                                "-XX:TieredStopAtLevel=1",
                                "-cp",
                                System.getProperty("java.class.path"),
                                Flood.class.getName(),
                                folder.toString())
                        .redirectErrorStream(true)
                        .start();
        try (BufferedReader output = flood.inputReader(UTF_8)) {
            assertThat(output.lines().anyMatch("durable 5000"::equals)).isTrue();
            // So that the kill comes while a file is being written.
            while (flood.isAlive() && folder.resolve(".tmp").toFile().list().length == 0) {
                Thread.onSpinWait();
            }
            flood.toHandle().destroyForcibly();
            assertThat(flood.waitFor()).isEqualTo(128 + 9);
        } finally {
            flood.destroyForcibly();
        }

        List<String> rows = Site.rows(EntryStore.open(folder.toString(), Map.of()));
        assertThat(rows).hasSizeGreaterThanOrEqualTo(5000).isEqualTo(Site.rows(1, rows.size()));
        for (String name : folder.resolve("entries").toFile().list()) {
            for (String line : Files.readAllLines(folder.resolve("entries").resolve(name))) {
                assertThat(EntryJson.fromJson(line.getBytes(UTF_8)).getDirtyContent())
                        .startsWith("row ");
            }
        }
    }
}
