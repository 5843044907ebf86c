package io.github.flinkdirty.sql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdirty.testing.Outputs;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the stock formats change silently, and what {@code dirty.strict} makes of it. */
@Timeout(180)
class StrictTest {

    private static final String COLUMNS =
            "ok BOOLEAN, n INT, price DECIMAL(4, 2), f FLOAT, d DATE, t TIME, ts TIMESTAMP(3), code"
                    + " VARCHAR(3)";

    @RegisterExtension final SqlSession sql = new SqlSession();

    @TempDir Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"json", "debezium-json", "canal-json", "maxwell-json"})
    void jsonValuesThatWouldChangeAreDirty(String format) throws Exception {
        Cases cases = new Cases();
        cases.good(
                "{'ok':true,'n':1.0,'price':99.990,'f':0.1,'d':'2024-02-29','t':'10:00:01.000','ts':'2024-02-29"
                    + " 10:00:00.123000','code':'é漢😀'}",
                "{'ok':'FALSE','n':'2','price':'-0.5','f':'0e-60','unknown':1.5,'code':null}");
        cases.changed("ok", "{'ok':'banana'}", "{'ok':1}", "{'ok':''}");
        cases.changed("n", "{'n':1.7}", "{'n':15e-1}", "{'n':1,'n':2}");
        cases.changed("price", "{'price':1.239}", "{'price':12345.6}", "{'price':'1e2'}");
        cases.changed("f", "{'f':1e39}", "{'f':1e-60}");
        cases.changed("t", "{'t':'10:00:01.5'}");
        cases.changed("ts", "{'ts':'2023-02-30 10:00:00'}", "{'ts':'2023-02-01 10:00:00.1234'}");
        cases.changed("code", "{'code':'abcd'}");
        String envelope =
                switch (format) {
                    case "debezium-json" -> "{'op':'c','after':%s}";
                    case "canal-json" -> "{'type':'INSERT','data':[%s]}";
                    case "maxwell-json" -> "{'type':'insert','data':%s}";
                    default -> "%s";
                };
        cases.lines.replaceAll(line -> envelope.formatted(line).replace('\'', '"'));
        assertStrict(format, cases, UTF_8);
    }

    @Test
    void csvValuesThatWouldChangeAreDirty() throws Exception {
        Cases cases = new Cases();
        String good = "true,1,99.99,0.1,2024-2-29,10:00:01,2024-02-29 10:00:00.123,abc";
        cases.good(good);
        cases.changed("ok", good.replace("true", "yes"), good.replace("true", ""));
        cases.changed("price", good.replace("99.99", "99.995"), good.replace("99.99", "100"));
        cases.changed("d", good.replace("2024-2-29", "2023-02-30"));
        cases.changed("t", good.replace("10:00:01", "10:00:01.25"));
        cases.changed("ts", good.replace("2024-02-29", "2023-02-29"));
        // Two Chinese characters in GBK, which Flink's parser takes for two others.
        cases.changed("null", good.replace("abc", "\u00c1\u00aa\u00cd\u00a8"));
        assertStrict("csv", cases, ISO_8859_1);
    }

    @Test
    void avroValuesThatWouldChangeAreDirty() throws Exception {
        try (Topic topic = new Topic(1)) {
            // 7, 99.99, "a"; then 999 for the TINYINT, 100.00, and a string that is not UTF-8.
            topic.sendAll(
                    0,
                    Stream.of("0e04270f0261", "ce0f04270f0261", "0e0427100261", "0e04270f02ff")
                            .map(HexFormat.of()::parseHex)
                            .toList());
            sql.execute(
                    """
                    CREATE TABLE t (n TINYINT NOT NULL, price DECIMAL(4, 2) NOT NULL, code STRING NOT NULL) WITH (
                      'connector' = 'kafka', 'format' = 'dirty', 'dirty.format' = 'avro', 'dirty.strict' = 'true', %s)
                    """,
                    topic.boundedOptions());

            assertThat(sql.query("SELECT * FROM t")).containsExactly("+I[7, 99.99, a]");
            assertThat(sql.db.rows("SELECT field_name FROM dirty_data ORDER BY seq"))
                    .containsExactly("n", "price", "code");
        }
    }

    /** The first is read token by token, and the second through a tree. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"json | %s", "debezium-json | {\"op\":\"c\",\"after\":%s}"})
    void containerInPlaceOfAScalarIsDirtyEvenIfNotStrict(String format, String envelope)
            throws Exception {
        Stream<String> rows =
                Stream.of(
                        "{'ok':{'b':7},'b':42}",
                        "{'ok':[true],'b':42}",
                        "{'b':{'b':7}}",
                        "{'t':['10:00:00']}",
                        "{'price':'1e99999999'}",
                        "{'price':1e99999999}",
                        "{'text':" + "[".repeat(20_000) + "]".repeat(20_000) + "}",
                        "{'b':1}}",
                        "{'b':1} {'b':2} {'b':3}",
                        "{'ok':true,'text':{'b':[7]},'b':42,'digest':'1e99999999','unknown':{'b':7}}"
                            + " ");
        Files.write(
                folder.resolve("a.json"),
                rows.map(row -> envelope.formatted(row.replace('\'', '"'))).toList());
        sql.execute(
                """
                CREATE TABLE t (ok BOOLEAN, b INT, t TIME, price DECIMAL(4, 2), text STRING, digest STRING)
                WITH ('connector' = 'dirty', 'dirty.connector' = 'filesystem', 'path' = '%s', 'format' = '%s')
                """,
                folder, format);

        assertThat(sql.query("SELECT ok, b, text FROM t"))
                .containsExactly("+I[true, 42, {\"b\":[7]}]");
        assertThat(
                        sql.db.rows(
                                "SELECT REPLACE(field_name, 'after.', '') FROM dirty_data ORDER BY"
                                        + " seq"))
                .hasSize(9)
                .startsWith("ok", "ok", "b", "t", "price", "price");
    }

    /** Without the option, every row is what stock Flink makes of it. */
    private void assertStrict(String format, Cases cases, Charset charset) throws Exception {
        Files.write(folder.resolve("a.txt"), cases.lines, charset);
        String table = "CREATE TABLE %s (%s) WITH ('path' = '%s', 'format' = '%s', %s)";
        String dirty = "'connector' = 'dirty', 'dirty.connector' = 'filesystem'";
        sql.settings.setString("parallelism.default", "1");
        sql.execute(table, "stock", COLUMNS, folder, format, "'connector' = 'filesystem'");
        sql.execute(table, "lenient", COLUMNS, folder, format, dirty);
        sql.execute(table, "exact", COLUMNS, folder, format, dirty + ", 'dirty.strict' = 'true'");
        Outputs stock = sql.outputsOf("SELECT * FROM stock");
        Outputs lenient = sql.outputsOf("SELECT * FROM lenient");
        Outputs exact = sql.outputsOf("SELECT * FROM exact");

        sql.countsOf(sql.start());

        assertThat(lenient.list()).hasSameSizeAs(cases.lines).isEqualTo(stock.list());
        assertThat(exact.list())
                .isEqualTo(stock.list().subList(0, cases.lines.size() - cases.fields.size()));
        assertThat(sql.db.rows("SELECT field_name FROM dirty_data ORDER BY seq"))
                .isEqualTo(cases.fields);
    }

    /** The good lines come first. */
    private static final class Cases {
        final List<String> lines = new ArrayList<>();
        final List<String> fields = new ArrayList<>();

        void good(String... good) {
            lines.addAll(List.of(good));
        }

        void changed(String field, String... changed) {
            lines.addAll(List.of(changed));
            fields.addAll(Collections.nCopies(changed.length, field));
        }
    }
}
