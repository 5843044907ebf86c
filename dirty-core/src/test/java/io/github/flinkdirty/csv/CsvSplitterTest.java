package io.github.flinkdirty.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.dataformat.csv.CsvSchema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class CsvSplitterTest {

    @Test
    void recordsKeepTheirBytesAndTheirFirstLine() throws IOException {
        assertThat(split("\uFEFFa,\"b\r\n\rc\"\"\"\r\n\n5\" disk,d\re"))
                .containsExactly("1:a,\"b\r\n\rc\"\"\"", "4:", "5:5\" disk,d", "6:e");
    }

    @Test
    void quoteThatNeverClosesCostsItsLine() throws IOException {
        assertThat(split("1,\"open\n2,b\n")).containsExactly("1:1,\"open", "2:2,b");
        assertThat(split("1,\"open\n2,b\n3,\"c\nd\"\n4,e"))
                .containsExactly("1:1,\"open", "2:2,b", "3:3,\"c\nd\"", "5:4,e");
    }

    /** Taken a line at a time, it would give the row (12, Main St). */
    @Test
    void strayQuoteInACellOfSeveralLinesMakesOneRecord() throws IOException {
        String record = "1,\"Ship to:\n12,Main St\nthe \"big\" house\"";
        assertThat(split(record + "\n2,b")).containsExactly("1:" + record, "4:2,b");
    }

    @Test
    void closingQuoteIsLookedForOnlyWithinTheBound() throws IOException {
        String line = "x".repeat(1 << 20) + "\n";
        assertThat(split("\"" + line.repeat(15) + "\"\nnext")).hasSize(2);
        assertThat(split("\"" + line.repeat(17) + "\"")).hasSize(18);
    }

    /** Each of these lines opens a quote, both alone and inside one. */
    @Test
    void fileIsNotSearchedAgainForEachOpenQuote() throws IOException {
        assertThat(split("a\",\"b\n".repeat(40_000))).hasSize(40_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16", "x-UTF-16LE-BOM", "UTF-16LE", "UTF-16BE"})
    void utf16IsRefusedByName(String charset) {
        InputStream file = new ByteArrayInputStream("id,name".getBytes(Charset.forName(charset)));
        assertThatThrownBy(() -> new CsvSplitter(file, CsvSchema.emptySchema()))
                .hasMessageContaining("UTF-16");
    }

    @Test
    void failureOfTheFileIsNotTakenForAnOpenQuote() throws IOException {
        InputStream broken = InputStream.nullInputStream();
        broken.close();
        InputStream file =
                new SequenceInputStream(
                        new ByteArrayInputStream("1,\"a\nb".getBytes(UTF_8)), broken);
        CsvSplitter records = new CsvSplitter(file, CsvSchema.emptySchema());

        assertThatThrownBy(records::next).hasMessageContaining("Stream closed");
    }

    private static List<String> split(String text) throws IOException {
        List<String> records = new ArrayList<>();
        try (CsvSplitter splitter =
                new CsvSplitter(
                        new ByteArrayInputStream(text.getBytes(UTF_8)), CsvSchema.emptySchema())) {
            for (byte[] record = splitter.next(); record != null; record = splitter.next()) {
                records.add(splitter.getLine() + ":" + new String(record, UTF_8));
            }
        }
        return records;
    }
}
