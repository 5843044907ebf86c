package io.github.flinkdirty.sql.internal.file;

import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.impl.StreamFormatAdapter;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.src.reader.StreamFormat;
import org.apache.flink.connector.file.src.util.CheckpointedPosition;
import org.apache.flink.connector.file.table.DeserializationSchemaAdapter;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.InstantiationUtil;
import org.apache.flink.util.SimpleUserCodeClassLoader;
import org.apache.flink.util.UserCodeClassLoader;
import org.jspecify.annotations.Nullable;

/**
 * Gives the records of each file to a guarded schema.
 *
 * <p>A checkpoint of format version 1 may hold a part of a file, or a position that counts the rows
 * of single lines. Such a split is finished as it was begun, by Flink's reader of lines. Positions
 * that are taken here differ from those by having an offset, which is always 0.
 */
@Internal
public final class ParsedFiles implements BulkFormat<RowData, FileSourceSplit> {

    private static final long serialVersionUID = 1L;

    private final BulkFormat<RowData, FileSourceSplit> records;
    private final BulkFormat<RowData, FileSourceSplit> lines;

    public ParsedFiles(FileLayout layout, DeserializationSchema<RowData> schema) {
        this.records = new StreamFormatAdapter<>(new Records(layout, schema));
        this.lines = new DeserializationSchemaAdapter(schema);
    }

    @Override
    public BulkFormat.Reader<RowData> createReader(Configuration config, FileSourceSplit split)
            throws IOException {
        boolean part = split.offset() > 0 || split.length() < split.fileSize();
        return (part ? lines : records).createReader(config, split);
    }

    @Override
    public BulkFormat.Reader<RowData> restoreReader(Configuration config, FileSourceSplit split)
            throws IOException {
        long offset = split.getReaderPosition().orElseThrow().getOffset();
        return (offset == CheckpointedPosition.NO_OFFSET ? lines : records)
                .restoreReader(config, split);
    }

    @Override
    public boolean isSplittable() {
        return false;
    }

    @Override
    public TypeInformation<RowData> getProducedType() {
        return records.getProducedType();
    }

    private static final class Records implements StreamFormat<RowData> {
        private static final long serialVersionUID = 1L;

        private final FileLayout layout;
        private final DeserializationSchema<RowData> schema;

        Records(FileLayout layout, DeserializationSchema<RowData> schema) {
            this.layout = layout;
            this.schema = schema;
        }

        @Override
        public StreamFormat.Reader<RowData> createReader(
                Configuration config, FSDataInputStream file, long length, long end)
                throws IOException {
            DeserializationSchema<RowData> copy;
            try {
                copy =
                        InstantiationUtil.clone(
                                schema, Thread.currentThread().getContextClassLoader());
                copy.open(new NoTask());
            } catch (Exception e) {
                throw new IOException(e);
            }
            return new Rows(layout, layout.open(file), copy);
        }

        @Override
        public StreamFormat.Reader<RowData> restoreReader(
                Configuration config, FSDataInputStream file, long offset, long length, long end)
                throws IOException {
            return createReader(config, file, length, end);
        }

        @Override
        public boolean isSplittable() {
            return false;
        }

        @Override
        public TypeInformation<RowData> getProducedType() {
            return schema.getProducedType();
        }
    }

    private static final class Rows implements StreamFormat.Reader<RowData> {
        private final FileLayout layout;
        private final StreamFormat.Reader<RowData> records;
        private final DeserializationSchema<RowData> schema;
        private long count;

        Rows(
                FileLayout layout,
                StreamFormat.Reader<RowData> records,
                DeserializationSchema<RowData> schema) {
            this.layout = layout;
            this.records = records;
            this.schema = schema;
        }

        @Override
        public @Nullable RowData read() throws IOException {
            for (RowData record = records.read(); record != null; record = records.read()) {
                RowData row =
                        record.isNullAt(0)
                                ? null
                                : schema.deserialize(layout.requireWhole(record.getBinary(0)));
                if (row != null) {
                    count++;
                    return row;
                }
            }
            return null;
        }

        @Override
        public CheckpointedPosition getCheckpointedPosition() {
            return new CheckpointedPosition(0, count);
        }

        @Override
        public void close() throws IOException {
            records.close();
        }
    }

    /** A file format is told nothing of its task. */
    private static final class NoTask implements DeserializationSchema.InitializationContext {
        @Override
        public MetricGroup getMetricGroup() {
            return new UnregisteredMetricsGroup();
        }

        @Override
        public UserCodeClassLoader getUserCodeClassLoader() {
            return SimpleUserCodeClassLoader.create(Thread.currentThread().getContextClassLoader());
        }
    }
}
