package io.github.flinkdirty.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdirty.testing.Outputs;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(180)
class FileTableTest {

    private static final String ENTRIES =
            "SELECT SUBSTRING_INDEX(position, '/', -1), field_name, dirty_data FROM dirty_data";

    @RegisterExtension final SqlSession sql = new SqlSession();

    @TempDir Path folder;

    @Test
    void csvEntriesHaveTheirFileLineAndColumn() throws Exception {
        write(
                "a.csv",
                """
                # a comment
                id,name
                1,ann
                x,bob

                3
                4,dan,extra
                5,"two
                lines"
                6,NULL
                7,gus\
                """
                        .replace("\n", "\r\n"));
        try (OutputStream zipped =
                new GZIPOutputStream(Files.newOutputStream(folder.resolve("b.csv.gz")))) {
            zipped.write("id,name\n8,hal\nid,name\n".getBytes(UTF_8));
        }
        declare(
                "id INT, file STRING METADATA FROM 'file.name', name STRING NOT NULL, loud AS"
                        + " UPPER(name)",
                "'format' = 'csv', 'csv.allow-comments' = 'true', 'csv.null-literal' = 'NULL',"
                        + " 'dirty.skip-header' = 'true'");

        assertThat(sql.query("SELECT id, loud, file FROM t"))
                .containsExactlyInAnyOrder(
                        "+I[1, ANN, a.csv]",
                        "+I[5, TWO\r\nLINES, a.csv]",
                        "+I[7, GUS, a.csv]",
                        "+I[8, HAL, b.csv.gz]");
        assertThat(sql.db.rows(ENTRIES))
                .containsExactlyInAnyOrder(
                        "a.csv:4|id|x,bob",
                        "a.csv:6|null|3",
                        "a.csv:7|null|4,dan,extra",
                        "a.csv:10|name|6,NULL",
                        "b.csv.gz:3|id|id,name");
    }

    @Test
    void nullIsDirtyAtAnyDepthAndAMessageIsAllOrNothing() throws Exception {
        write(
                "a.json",
                """
                {"id":1,"buyer":{"id":2},"tags":["a"],"prices":{"x":3}}
                {"id":null}
                {"id":3,"buyer":{}}
                {"id":4,"tags":["a",null]}
                {"id":5,"prices":{"x":null}}
                [{"id":6},{}]
                [{"id":7},{"id":8}]
                [null]
                """);
        declare(
                "id INT NOT NULL, buyer ROW<id INT NOT NULL>, tags ARRAY<STRING NOT NULL>, prices"
                        + " MAP<STRING, INT NOT NULL>",
                "'format' = 'json'");

        assertThat(sql.query("SELECT id FROM t"))
                .containsExactlyInAnyOrder("+I[1]", "+I[7]", "+I[8]");
        assertThat(sql.db.rows("SELECT field_name FROM dirty_data ORDER BY seq"))
                .containsExactly("id", "buyer.id", "tags[]", "prices[]", "id", "null");
    }

    @Test
    void watermarksDriveWindows() throws Exception {
        write(
                "a.json",
                """
                {"n":1,"ms":1000}
                {"n":2}
                {"n":4,"ms":2000}
                {"n":8,"ms":61000}
                """);
        declare(
                "n INT, ms BIGINT NOT NULL, ts AS TO_TIMESTAMP_LTZ(ms, 3), WATERMARK FOR ts AS ts",
                "'format' = 'json'");

        assertThat(
                        sql.query(
                                "SELECT SUM(n) FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL"
                                        + " '1' MINUTE)) GROUP BY window_start, window_end"))
                .containsExactlyInAnyOrder("+I[5]", "+I[8]");
        assertThat(sql.db.rows(ENTRIES)).containsExactly("a.json:2|ms|{\"n\":2}");
    }

    @ParameterizedTest
    @CsvSource({"streaming, 1", "batch, 0"})
    void missingRowtimeIsDirtyOnlyWhereWatermarksAreMade(String mode, int dirty) throws Exception {
        sql.settings.setString("execution.runtime-mode", mode);
        write("a.json", "{\"ts\":\"2024-05-01 10:00:00\"}\n{}\n");
        declare("ts TIMESTAMP(3), WATERMARK FOR ts AS ts", "'format' = 'json'");

        assertThat(sql.query("SELECT * FROM t")).hasSize(2 - dirty);
        assertThat(sql.db.count("dirty_data")).isEqualTo(dirty);
    }

    @Test
    void deleteNeedsNoRowtime() throws Exception {
        write("a.json", "{\"op\":\"d\",\"before\":{\"id\":1}}\n");
        declare(
                "id INT PRIMARY KEY NOT ENFORCED, ts TIMESTAMP(3), WATERMARK FOR ts AS ts",
                "'format' = 'debezium-json'");

        assertThat(sql.query("SELECT * FROM t")).containsExactly("-D[1, 1970-01-01T00:00]");
    }

    @Test
    void markCommentAndHeaderAreSkippedAndCellsMayHoldLines() throws Exception {
        write(
                "a.csv",
                "\uFEFF# exported\rNumber,Address\r1,\"Ship to:\n12,Main St\nthanks\"\r2,b\r");
        declare(
                "id INT, text STRING",
                "'format' = 'csv', 'csv.allow-comments' = 'true', 'dirty.skip-header' = 'true'");

        assertThat(sql.query("SELECT * FROM t"))
                .containsExactlyInAnyOrder("+I[1, Ship to:\n12,Main St\nthanks]", "+I[2, b]");
        assertThat(sql.db.count("dirty_data")).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void headerInAnotherOrderIsRefusedWithBothOrders(boolean declared) throws Exception {
        sql.restartAlways();
        write("a.csv", "id,\"Last\", first\n1,Lovelace,Ada\n");
        declare(
                "id INT, `first` STRING, `last` STRING",
                "'format' = 'csv', 'dirty.skip-header' = '" + declared + "'");
        Outputs rows = sql.outputsOf("SELECT * FROM t");

        assertThat(sql.failureOf(sql.start())).contains("[id, Last,  first]", "[id, first, last]");
        assertThat(rows.list()).isEmpty();
    }

    @Test
    void emptyLineIsARowOfATableWithOneColumnAsForStockFlink() throws Exception {
        write("a.csv", "a\n\nb\n");
        declare("s STRING", "'format' = 'csv'");
        sql.execute(
                "CREATE TABLE stock WITH ('connector' = 'filesystem', 'path' = '%s', 'format' ="
                        + " 'csv') LIKE t (EXCLUDING OPTIONS)",
                folder);

        assertThat(sql.query("SELECT * FROM t"))
                .hasSize(3)
                .containsExactlyInAnyOrderElementsOf(sql.query("SELECT * FROM stock"));
    }

    @Test
    void partitionsGiveTheirColumnsAndOnlyThoseAskedForAreRead() throws Exception {
        write("zone=eu/day=1/a.csv", "1,a\nx,b\n");
        write("zone=eu/day=2/a.csv", "2,c\n");
        write("zone=us/day=1/a.csv", "3,d\ny,e\n");
        sql.execute(
                """
                CREATE TABLE t (id INT, `day` INT, name STRING, zone STRING, file STRING METADATA FROM 'file.name')
                PARTITIONED BY (zone, `day`)
                WITH ('connector' = 'dirty', 'dirty.connector' = 'filesystem', 'path' = '%s', 'format' = 'csv')
                """,
                folder);

        assertThat(sql.query("SELECT * FROM t WHERE zone = 'eu'"))
                .containsExactlyInAnyOrder("+I[1, 1, a, eu, a.csv]", "+I[2, 2, c, eu, a.csv]");
        assertThat(sql.query("SELECT * FROM t WHERE zone = 'asia'")).isEmpty();
        assertThat(
                        sql.db.rows(
                                "SELECT SUBSTRING_INDEX(position, '/', -3), dirty_data FROM"
                                        + " dirty_data"))
                .containsExactly("zone=eu/day=1/a.csv:2|x,b");
        assertThat(sql.query("SELECT id FROM t"))
                .containsExactlyInAnyOrder("+I[1]", "+I[2]", "+I[3]");
    }

    @Test
    void lineOverTheBoundIsDirtyAndItsNeighboursAreRead() throws Exception {
        write("a.json", "{\"n\":1}\n{\"n\":2}" + " ".repeat(17 << 20) + "\n{\"n\":3}\n");
        declare("n INT", "'format' = 'json', 'dirty-data.max-payload-size' = '7'");

        assertThat(sql.query("SELECT n FROM t")).containsExactlyInAnyOrder("+I[1]", "+I[3]");
        assertThat(
                        sql.db.rows(
                                "SELECT SUBSTRING_INDEX(position, '/', -1), payload, message FROM"
                                        + " dirty_data"))
                .singleElement()
                .asString()
                .startsWith("a.json:2|{\"n\":2}|")
                .contains("longer than 16777216 bytes");
    }

    @Test
    void tableUsedTwiceInABatchJobStoresEachEntryOnce() throws Exception {
        sql.settings.setString("execution.runtime-mode", "batch");
        write("a.csv", "1,2\nx,3\n4,5\n");
        declare("a INT, b INT", "'format' = 'csv'");

        assertThat(sql.query("SELECT a FROM t WHERE b > 2 UNION ALL SELECT SUM(b) FROM t"))
                .containsExactlyInAnyOrder("+I[4]", "+I[7]");
        assertThat(sql.db.rows(ENTRIES)).containsExactly("a.csv:2|a|x,3");
    }

    @Test
    void optionsOfTheTableWinInEitherSpelling() throws Exception {
        sql.settings.setString("chunjun.dirty-data.jdbc.table", "of_session");
        sql.settings.setString("dirty-data.jdbc.database", "unset_by_the_table");
        write("a.csv", "x\ny\nz\n");
        declare(
                "a INT",
                """
                'format' = 'csv', 'chunjun.dirty-data.max-rows' = '2',
                'dirty-data.jdbc.table' = 'of_table', 'dirty-data.jdbc.database' = ''
                """);
        sql.execute("CREATE TABLE nowhere (a INT) WITH ('connector' = 'blackhole')");

        assertThat(sql.failureOf(sql.submit("INSERT INTO nowhere SELECT * FROM t")))
                .contains("NoRestartException", "max-rows");
        assertThat(sql.db.rows("SELECT dirty_data, fatal FROM of_table"))
                .containsExactlyInAnyOrder("x|0", "y|1");
    }

    @Test
    void failureOfTheQueryIsNotDirtyData() throws Exception {
        write("a.json", "{\"a\":\"x\"}\n");
        declare("a STRING", "'format' = 'json'");
        sql.execute("CREATE TABLE nowhere (a INT) WITH ('connector' = 'blackhole')");

        assertThat(sql.failureOf(sql.submit("INSERT INTO nowhere SELECT CAST(a AS INT) FROM t")))
                .contains("NumberFormatException");
        assertThat(sql.db.count("dirty_data")).isZero();
    }

    @Test
    void runsFromAPlanThatIsCompiledWithoutOptions() throws Exception {
        sql.settings.setString("table.plan.compile.catalog-objects", "SCHEMA");
        write("a.csv", "1\nx\n");
        declare("a INT, file STRING METADATA FROM 'file.name'", "'format' = 'csv'");
        sql.db.execute("CREATE TABLE target (a INT, file TEXT)");
        sql.mysqlTable("target", "a INT, file STRING", "");
        Path plan = folder.resolve(".plan.json");

        sql.execute("COMPILE PLAN '%s' FOR INSERT INTO target SELECT * FROM t", plan);

        assertThat(plan).content().doesNotContain("password");
        assertThat(sql.run("EXECUTE PLAN '" + plan + "'")).isEqualTo("read=2 written=1 dirty=1");
        assertThat(sql.db.rows("SELECT * FROM target")).containsExactly("1|a.csv");
    }

    private void declare(String columns, String options) {
        sql.execute(
                "CREATE TABLE t (%s) WITH ('connector' = 'dirty', 'dirty.connector' = 'filesystem',"
                        + " 'path' = '%s', %s)",
                columns, folder, options);
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), text);
    }
}
