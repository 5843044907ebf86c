package io.github.flinkdirty.sql.internal.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.src.util.CheckpointedPosition;
import org.apache.flink.connector.file.src.util.RecordAndPosition;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParsedFilesTest {

    private final ParsedFiles format =
            new ParsedFiles(
                    new FileLayout("t", List.of("a", "b"), "csv", Map.of(), false), new Texts());

    @TempDir Path folder;

    @Test
    void goesOnFromItsOwnPositionAndFromAReleasedOne() throws IOException {
        Path file = Files.writeString(folder.resolve("a.csv"), "1,\"a\nb\"\n2,c\n3,d\n");
        long size = Files.size(file);
        FileSourceSplit split =
                new FileSourceSplit(
                        "0", new org.apache.flink.core.fs.Path(file.toUri()), 0, size, 0, size);

        try (BulkFormat.Reader<RowData> reader = format.createReader(new Configuration(), split)) {
            RecordAndPosition<RowData> first = reader.readBatch().next();
            assertThat(first.getRecord().getString(0)).hasToString("1,\"a\nb\"");
            assertThat(next(split, first.getOffset(), first.getRecordSkipCount())).isEqualTo("2,c");
        }
        assertThat(next(split, CheckpointedPosition.NO_OFFSET, 2)).isEqualTo("2,c");
    }

    private String next(FileSourceSplit split, long offset, long rows) throws IOException {
        FileSourceSplit begun =
                split.updateWithCheckpointedPosition(new CheckpointedPosition(offset, rows));
        try (BulkFormat.Reader<RowData> reader = format.restoreReader(new Configuration(), begun)) {
            return reader.readBatch().next().getRecord().getString(0).toString();
        }
    }

    private static final class Texts extends AbstractDeserializationSchema<RowData> {
        private static final long serialVersionUID = 1L;

        @Override
        public RowData deserialize(byte[] record) {
            return GenericRowData.of(StringData.fromBytes(record));
        }
    }
}
