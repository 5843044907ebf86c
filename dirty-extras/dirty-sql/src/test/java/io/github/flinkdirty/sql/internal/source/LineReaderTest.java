package io.github.flinkdirty.sql.internal.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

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
        assertThat(read("a\r\n\nb\rc\nd", false, false))
                .containsExactly("1:a", "2:", "3:b\rc", "4:d");
        assertThat(read("a\n", false, false)).containsExactly("1:a");
        assertThat(read("", true, true)).isEmpty();
    }

    @Test
    void headerIsTheFirstLineWithContent() throws IOException {
        assertThat(read("\n # note\nheader\na#\n#b\n", true, true)).containsExactly("4:a#");
        assertThat(read("#header\n#a\n", true, false)).containsExactly("2:#a");
    }

    @ParameterizedTest
    @ValueSource(ints = {8190, 8191, 8192, 8193, LineReader.MAX_LINE_BYTES})
    void lineMayEndAnywhereInTheBuffer(int length) throws IOException {
        assertThat(read("x".repeat(length) + "\r\ny", false, false))
                .extracting(String::length)
                .containsExactly(length + 2, 3);
    }

    @Test
    void longerLineIsCutJustPastTheBound() throws IOException {
        assertThat(read("x".repeat(LineReader.MAX_LINE_BYTES) + "\rmore\ny", false, false))
                .extracting(String::length)
                .containsExactly(LineReader.MAX_LINE_BYTES + 3, 3);
    }

    private static List<String> read(String text, boolean skipHeader, boolean skipComments)
            throws IOException {
        List<String> lines = new ArrayList<>();
        try (LineReader reader =
                new LineReader(
                        new ByteArrayInputStream(text.getBytes(UTF_8)), skipHeader, skipComments)) {
            for (RowData row = reader.read(); row != null; row = reader.read()) {
                lines.add(row.getLong(1) + ":" + new String(row.getBinary(0), UTF_8));
            }
        }
        return lines;
    }
}
