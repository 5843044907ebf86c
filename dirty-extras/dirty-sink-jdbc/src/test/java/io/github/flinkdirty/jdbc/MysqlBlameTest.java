package io.github.flinkdirty.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.flinkdirty.failure.ErrorClassifier;
import io.github.flinkdirty.jdbc.Rows.Written;
import io.github.flinkdirty.testing.MysqlServer;
import io.github.flinkdirty.testing.TestDatabase;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which errors of MySQL and MariaDB are a row's fault. */
class MysqlBlameTest {

    private static final String PAIR = "INSERT INTO t VALUES (?, ?)";

    @AutoClose private TestDatabase db;

    static Stream<Arguments> valueThatTheServerRefusesIsDirty() {
        String point = "{\"type\":\"Point\",\"coordinates\":[1,2]}";
        String manyNumbers = IntStream.range(0, 2000).boxed().toList().toString();
        String wide =
                IntStream.range(0, 20)
                        .mapToObj(i -> "c" + i + " VARCHAR(1000) AS (v) STORED")
                        .collect(Collectors.joining(", "));
        String signal =
                "v TEXT); CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW IF NEW.v = 'no' THEN"
                        + " SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'timeout';END IF";
        String view = "v INT); CREATE VIEW w AS SELECT * FROM t WHERE v > 0 WITH CHECK OPTION";
        String array = "v JSON, KEY ((CAST(v->'$' AS UNSIGNED ARRAY))))";
        return Stream.of(
                refusal("MySQL", 1644, signal, PAIR, "yes", "no"),
                refusal("MariaDB", 1644, signal, PAIR, "yes", "no"),
                refusal(
                        "MySQL",
                        1118,
                        "v TEXT, " + wide + ") ROW_FORMAT=COMPACT CHARACTER SET latin1",
                        "INSERT INTO t (n, v) VALUES (?, ?)",
                        "x",
                        "x".repeat(1000)),
                refusal("MySQL", 1369, view, "INSERT INTO w VALUES (?, ?)", 1, -1),
                refusal("MariaDB", 1369, view, "INSERT INTO w VALUES (?, ?)", 1, -1),
                refusal("MySQL", 3751, "v TEXT, KEY ((CAST(v AS SIGNED))))", PAIR, "1", "1x"),
                refusal("MySQL", 3905, array, PAIR, "[1]", manyNumbers),
                refusal("MySQL", 3908, array, PAIR, "[1]", "[[1], {}]"),
                refusal(
                        "MySQL",
                        3643,
                        "v POINT SRID 4326)",
                        "INSERT INTO t VALUES (?, ST_SRID(POINT(1, 2), ?))",
                        4326,
                        0),
                refusal(
                        "MySQL",
                        3070,
                        "v GEOMETRY)",
                        "INSERT INTO t VALUES (?, ST_GeomFromGeoJSON(?))",
                        point,
                        "{\"type\":\"Point\"}"),
                refusal(
                        "MySQL",
                        6138,
                        "v VECTOR(2))",
                        "INSERT INTO t VALUES (?, STRING_TO_VECTOR(?))",
                        "[1,2]",
                        "[one]"),
                refusal(
                        "MariaDB",
                        1267,
                        "v INT); CREATE TABLE names (s VARCHAR(9) CHARACTER SET latin1)",
                        "INSERT INTO t VALUES (?, (SELECT COUNT(*) FROM names WHERE s = ?))",
                        "é",
                        "😀"));
    }

    private static Arguments refusal(Object... serverCodeTableSqlGoodAndBad) {
        return Arguments.of(serverCodeTableSqlGoodAndBad);
    }

    @ParameterizedTest(name = "{0} {1}")
    @MethodSource
    void valueThatTheServerRefusesIsDirty(
            String server, int code, String table, String sql, Object good, Object bad)
            throws Exception {
        connect(server);
        assumeTrue(server.equals("MariaDB") || !db.isMariaDb(), "This error is MySQL's alone.");
        assumeTrue(
                code != 6138 || !db.rows("SELECT VERSION()").get(0).startsWith("8."),
                "Vectors came with MySQL 9.");
        db.execute(("SET innodb_strict_mode = OFF; CREATE TABLE t (n INT, " + table).split("; "));

        Written result = sink(sql).write(Row.of(1, good), Row.of(2, bad), Row.of(3, good));

        assertThat(db.rows("SELECT n FROM t ORDER BY n")).containsExactly("1", "3");
        assertThat(result.dirty()).containsExactly(2);
        assertThat(((SQLException) result.errors().get(0)).getErrorCode()).isEqualTo(code);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&rewriteBatchedStatements=false", "&useServerPrepStmts=true"})
    void valueThatTheDriverCannotConvertIsDirty(String urlOption) throws Exception {
        connect("MySQL");
        db.execute("CREATE TABLE t (n INT, i INT, b BOOLEAN, d DATE)");
        int[] types = {Types.INTEGER, Types.INTEGER, Types.BOOLEAN, Types.DATE};

        Written result =
                new Rows(db.urlWithAccount() + urlOption, "INSERT INTO t VALUES (?, ?, ?, ?)")
                        .boundAs(types)
                        .write(
                                Row.of(1, "7", "true", "2024-02-29"),
                                Row.of(2, "abc", "true", "2024-02-29"),
                                Row.of(3, "7", "abc", "2024-02-29"),
                                Row.of(4, "7", "true", "abc"),
                                Row.of(5, "8", "false", "2024-03-01"));

        assertThat(db.rows("SELECT * FROM t ORDER BY n"))
                .containsExactly("1|7|1|2024-02-29", "5|8|0|2024-03-01");
        assertThat(result.dirty()).containsExactly(2, 3, 4);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "MySQL | TINYINT | 127 | t (n, v) VALUES (?, ?)",
                "MySQL | MEDIUMINT UNSIGNED | 16777215 | t VALUES (NULL, ?, ?)",
                "MySQL | INT | 2147483647 | `t` SET n = ?, v = ?",
                "MySQL | INT UNSIGNED | 4294967295 | t (id, n, v) VALUES (NULL, ?, ?)",
                "MariaDB | INT | 2147483647 | t (n, v) VALUES (?, ?)"
            })
    void usedUpCounterFailsTheTask(String server, String type, long max, String target) {
        connect(server);
        db.execute(
                "CREATE TABLE t (id " + type + " AUTO_INCREMENT PRIMARY KEY, n INT, v INT)",
                "INSERT INTO t (id) VALUES (" + max + ")");
        Rows rows = sink("INSERT INTO " + target).judgedBy(error -> true);

        assertThatThrownBy(() -> rows.write(Row.of(1, 1), Row.of(2, 2)))
                .hasMessageMatching(".*(are used up|Out of range value for column 'id').*");
        assertThat(rows.soFar().dirty()).isEmpty();
    }

    @Test
    void rowsOwnDuplicateOfTheHighestNumberIsDirty() throws Exception {
        connect("MySQL");
        db.execute(
                "CREATE TABLE t (id TINYINT AUTO_INCREMENT PRIMARY KEY, n INT UNIQUE)",
                "INSERT INTO t VALUES (1, 127)");
        assertThat(sink("INSERT INTO t (n) VALUES (?)").write(Row.of(127), Row.of(2)).dirty())
                .containsExactly(127);
        assertThat(sink(PAIR).write(Row.of(127, 3), Row.of(127, 4), Row.of(9, 5)).dirty())
                .containsExactly(127);
        assertThat(db.rows("SELECT n FROM t ORDER BY n")).containsExactly("2", "3", "5", "127");
    }

    @Test
    void columnsThatCannotBeComparedFailTheTask() {
        connect("MariaDB");
        db.execute(
                "CREATE TABLE t (n INT, a TEXT COLLATE utf8mb4_general_ci, b TEXT COLLATE"
                        + " utf8mb4_unicode_ci)");
        Rows rows = sink("UPDATE t SET n = ? WHERE a = b");
        assertThatThrownBy(() -> rows.write(Row.of(1))).hasMessageContaining("Illegal mix");
        assertThat(rows.soFar().dirty()).isEmpty();
    }

    @Test
    void classifierIsAskedAboutUnknownErrorsOnly() throws Exception {
        connect("MySQL");
        db.execute(
                "CREATE TABLE t (n INT, v INT)",
                "CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW IF NEW.v < 0 THEN SIGNAL SQLSTATE"
                        + " 'U0001'; END IF");
        Row[] rows = {Row.of(1, 1), Row.of(2, -1), Row.of(3, 1)};
        ErrorClassifier anySqlError = ErrorClassifier.causedBy(SQLException.class);

        assertThatThrownBy(() -> sink(PAIR).write(rows)).hasMessageContaining("user-defined");
        assertThat(sink(PAIR).judgedBy(anySqlError).write(rows).dirty()).isEqualTo(List.of(2));
        assertThat(db.rows("SELECT n FROM t ORDER BY n")).containsExactly("1", "3");
        assertThatThrownBy(
                        () ->
                                sink("INSERT INTO nowhere VALUES (?, ?)")
                                        .judgedBy(anySqlError)
                                        .write(rows))
                .hasMessageContaining("doesn't exist");
    }

    @Test
    void binderThatOverflowsTheStackIsDirtyOnlyIfThatIsDeclared() throws Exception {
        connect("MySQL");
        db.execute("CREATE TABLE t (n INT, v BOOLEAN)");
        Row[] rows = {Row.of(1, "ab"), Row.of(2, "ab".repeat(100_000)), Row.of(3, "c")};
        Rows matching =
                sink(PAIR)
                        .boundBy(
                                (statement, row) -> {
                                    statement.setObject(1, row.getField(0));
                                    statement.setBoolean(
                                            2, row.<String>getFieldAs(1).matches("(a|b)*"));
                                });

        assertThatThrownBy(() -> matching.write(rows)).isInstanceOf(StackOverflowError.class);
        matching.judgedBy(ErrorClassifier.standard().alsoBlaming(StackOverflowError.class));
        assertThat(matching.write(rows).dirty()).containsExactly(2);
        assertThat(db.rows("SELECT * FROM t ORDER BY n")).containsExactly("1|1", "3|0");
    }

    private void connect(String server) {
        db =
                (server.equals("MySQL") ? MysqlServer.shared() : MysqlServer.sharedMariaDb())
                        .newDatabase();
    }

    private Rows sink(String sql) {
        return new Rows(db.urlWithAccount(), sql);
    }
}
