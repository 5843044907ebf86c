package io.github.flinkdirty.examples;

import io.github.flinkdirty.DirtyDataCollector;
import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.entry.DirtyDataEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;

/** Shows how to write a collector: it keeps each record's exact bytes, and nothing else. */
public final class PayloadCollector extends DirtyDataCollector {

    private static final ConfigOption<String> FOLDER =
            ConfigOptions.key("dirty-data.payloads.folder").stringType().noDefaultValue();

    private Path folder = Path.of("");

    @Override
    protected String type() {
        return "payloads";
    }

    @Override
    protected void init(DirtyConfig config) {
        folder = Path.of(config.get(FOLDER));
    }

    @Override
    protected void open() throws IOException {
        Files.createDirectories(folder);
    }

    @Override
    protected void consume(DirtyDataEntry entry) throws IOException {
        Path file = Files.createTempFile(folder, entry.getJobId() + "-", ".record");
        Files.write(file, entry.getPayload(), StandardOpenOption.WRITE, StandardOpenOption.SYNC);
    }
}
