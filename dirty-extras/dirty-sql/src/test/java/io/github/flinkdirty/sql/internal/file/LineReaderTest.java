package io.github.flinkdirty.sql.internal.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdirty.internal.text.Lines;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.data.RowData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LineReaderTest {

    @Test
    void numbersLinesWhateverTheirEnd() throws IOException {
        assertThat(read("a\r\n\nb\rc\nd", false)).containsExactly("1:a", "2:", "3:b\rc", "4:d");
        assertThat(read("a\n", false)).containsExactly("1:a");
        assertThat(read("", true)).isEmpty();
    }

    @Test
    void headerIsTheFirstLineWithContent() throws IOException {
        assertThat(read("\n\r\nheader\na\n", true)).containsExactly("4:a");
        assertThat(read("#header\n#a\n", true)).containsExactly("2:#a");
    }

    @ParameterizedTest
    @ValueSource(ints = {8190, 8191, 8192, 8193, Lines.MAX_BYTES})
    void lineMayEndAnywhereInTheBuffer(int length) throws IOException {
        assertThat(read("x".repeat(length) + "\r\ny", false))
                .extracting(String::length)
                .containsExactly(length + 2, 3);
    }

    @Test
    void longerLineIsCutJustPastTheBound() throws IOException {
        assertThat(read("x".repeat(Lines.MAX_BYTES) + "\rmore\ny", false))
                .extracting(String::length)
                .containsExactly(Lines.MAX_BYTES + 3, 3);
    }

    private static List<String> read(String text, boolean skipHeader) throws IOException {
        List<String> lines = new ArrayList<>();
        try (LineReader reader =
                new LineReader(new ByteArrayInputStream(text.getBytes(UTF_8)), skipHeader)) {
            for (RowData row = reader.read(); row != null; row = reader.read()) {
                lines.add(row.getLong(1) + ":" + new String(row.getBinary(0), UTF_8));
            }
        }
        return lines;
    }
}
