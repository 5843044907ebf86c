package io.github.flinkdirty.sql.internal.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.flink.connector.file.src.reader.StreamFormat;
import org.apache.flink.table.data.RowData;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvReaderTest {

    /**
     * A restore skips as many rows as its checkpoint has counted. Format version 1 counted lines,
     * but for the header and for comments, and by that count the last line is the fifth.
     */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "h\n1\n\n# note\n \n2\nlast",
                "h\n\"a\r\nb\n  # no note\nc\"\n2\nlast",
                "\"two\nlines\"\n1\n2\n3\nlast",
                "\uFEFF# note\nh\n1\n2\n3\nlast"
            })
    void rowsAreCountedAsInReleasedCheckpoints(String text) throws IOException {
        FileLayout layout =
                new FileLayout("t", List.of("s"), "csv", Map.of("allow-comments", "true"), true);
        try (StreamFormat.Reader<RowData> reader =
                layout.open(new ByteArrayInputStream(text.getBytes(UTF_8)))) {
            for (int skipped = 0; skipped < 4; skipped++) {
                reader.read();
            }

            assertThat(reader.read().getBinary(0)).asString(UTF_8).isEqualTo("last");
            assertThat(reader.read()).isNull();
        }
    }
}
