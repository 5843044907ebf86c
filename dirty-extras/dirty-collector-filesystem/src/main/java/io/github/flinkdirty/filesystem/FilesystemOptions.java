package io.github.flinkdirty.filesystem;

import static org.apache.flink.configuration.ConfigOptions.key;

import io.github.flinkdirty.config.DirtyConfig;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.IllegalConfigurationException;
import org.apache.flink.configuration.MemorySize;

/**
 * The options of the collector {@code filesystem}.
 *
 * <pre>{@code
 * DirtyConfig.builder()
 *         .set(DirtyOptions.OUTPUT_TYPE, "filesystem")
 *         .set(FilesystemOptions.PATH, "s3://bucket/dirty")
 *         .build();
 * }</pre>
 */
@PublicEvolving
public final class FilesystemOptions {

    /** The folder: a local path, or a URI of any of Flink's file systems. */
    public static final ConfigOption<String> PATH =
            key("dirty-data.filesystem.path")
                    .stringType()
                    .noDefaultValue()
                    .withDescription(
                            "The folder: a local path, or a URI of any of Flink's file systems.");

    /** The size from which a file takes no more batches. */
    public static final ConfigOption<MemorySize> ROLL_SIZE =
            key("dirty-data.filesystem.roll-size")
                    .memoryType()
                    .defaultValue(MemorySize.parse("256kb"))
                    .withDescription(
                            "The size from which a file takes no more batches. Until then, each"
                                    + " batch writes it anew.");

    private FilesystemOptions() {}

    static StoreFolder folder(DirtyConfig config) {
        try {
            return new StoreFolder(Locations.parse(config.get(PATH)));
        } catch (IllegalArgumentException e) {
            throw new IllegalConfigurationException(PATH.key() + ": " + e.getMessage(), e);
        }
    }

    static long rollBytes(DirtyConfig config) {
        MemorySize size;
        try {
            size = config.get(ROLL_SIZE);
        } catch (IllegalArgumentException e) {
            throw new IllegalConfigurationException(
                    ROLL_SIZE.key() + " takes a size such as 256kb.", e);
        }
        if (size.getBytes() < 1024 || size.getBytes() > SegmentWriter.MAX_FILE_BYTES) {
            throw new IllegalConfigurationException(
                    ROLL_SIZE.key() + " must be from 1 kb to 4 mb, and is " + size + ".");
        }
        return size.getBytes();
    }
}
