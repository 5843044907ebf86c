package io.github.flinkdirty.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.failure.BadRecordException;
import io.github.flinkdirty.guard.DirtyData;
import io.github.flinkdirty.testing.Options;
import io.github.flinkdirty.testing.Target;
import io.github.flinkdirty.testing.Target.Kind;
import io.github.flinkdirty.testing.TestDatabase;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TimeZone;
import java.util.TreeMap;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The statements that the sink writes for a table, on each server and driver. */
@Timeout(120)
class JdbcTableTest {

    /** It would blame the row for any error that the sink leaves to it. It never connects. */
    private static final DirtyData DIRTY =
            DirtyData.from(
                            DirtyConfig.from(
                                    Options.of(
                                            "output-type",
                                            "mysql",
                                            "jdbc.url",
                                            "jdbc:mysql://127.0.0.1:1/none")))
                    .withClassifier(error -> true);

    /** The version is not the last column, as MySQL assigns from left to right. */
    private static final JdbcTable<Row> VERSIONED =
            table("t", "id", "v", "s")
                    .key("id")
                    .version("v")
                    .deleteIf(JdbcTableTest::isDelete)
                    .build();

    @ParameterizedTest
    @EnumSource
    void changeThatIsOlderThanTheStoredRowChangesNothing(Kind kind) throws Exception {
        try (Target target = new Target(kind)) {
            target.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, v BIGINT, s VARCHAR(3))",
                    "INSERT INTO t VALUES (2, 5, 'old'), (3, 5, 'old'), (4, NULL, 'old'), (5, NULL,"
                            + " 'old')");
            Row rejected = Row.of(1, 1L, "too long");
            assertThat(write(target, VERSIONED, rejected, Row.of(1, 2L, "new")).dirty())
                    .containsExactly(1);
            target.execute(
                    kind == Kind.POSTGRESQL
                            ? "ALTER TABLE t ALTER s TYPE TEXT"
                            : "ALTER TABLE t MODIFY s TEXT");

            Rows.Written second =
                    write(
                            target,
                            VERSIONED,
                            rejected,
                            delete(2, 4L),
                            delete(3, 5L),
                            Row.of(4, -1L, "any"),
                            delete(5, 0L),
                            Row.of(2, null, "no"),
                            delete(1, null));

            assertThat(target.rows("SELECT * FROM t ORDER BY id"))
                    .containsExactly("1|2|new", "2|5|old", "4|-1|any");
            assertThat(second.dirty()).containsExactly(2, 1);
            assertThat(second.errors())
                    .allSatisfy(
                            error -> {
                                assertThat(error).hasMessageContaining("no version");
                                assertThat(((BadRecordException) error).getField()).hasValue("v");
                            });
        }
    }

    @ParameterizedTest
    @EnumSource
    void changesInAnyOrderGiveWhatTheRuleSays(Kind kind) throws Exception {
        try (Target target = new Target(kind)) {
            target.execute("CREATE TABLE t (id INT PRIMARY KEY, v BIGINT, s VARCHAR(9))");
            Random random = new Random(17);
            Map<Integer, Row> model = new TreeMap<>();
            for (int batch = 0; batch < 4; batch++) {
                List<Row> changes = new ArrayList<>();
                for (int n = 0; n < 80; n++) {
                    int id = random.nextInt(30);
                    // Beyond what a double tells apart.
                    long version = Long.MAX_VALUE - random.nextInt(8);
                    Row change =
                            random.nextInt(5) == 0
                                    ? delete(id, version)
                                    : Row.of(id, version, batch + "-" + n);
                    changes.add(change);
                    if (!model.containsKey(id) || model.get(id).<Long>getFieldAs(1) <= version) {
                        model.compute(id, (key, stored) -> isDelete(change) ? null : change);
                    }
                }

                assertThat(write(target, VERSIONED, changes.toArray(Row[]::new)).dirty()).isEmpty();
                assertThat(target.rows("SELECT * FROM t ORDER BY id"))
                        .isEqualTo(
                                model.values().stream()
                                        .map(
                                                row ->
                                                        row.getField(0)
                                                                + "|"
                                                                + row.getField(1)
                                                                + "|"
                                                                + row.getField(2))
                                        .toList());
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void rowThatCollidesWithAnotherIsDirtyWhateverItsVersion(Kind kind) throws Exception {
        try (Target target = new Target(kind)) {
            target.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, v BIGINT, s VARCHAR(3) UNIQUE)",
                    "INSERT INTO t VALUES (1, 5, 'a')");

            assertThat(
                            write(
                                            target,
                                            VERSIONED,
                                            Row.of(2, 4L, "a"),
                                            Row.of(3, 6L, "a"),
                                            Row.of(4, 1L, "b"))
                                    .dirty())
                    .containsExactly(2, 3);
            assertThat(target.rows("SELECT * FROM t ORDER BY id"))
                    .containsExactly("1|5|a", "4|1|b");
        }
    }

    @ParameterizedTest
    @EnumSource(names = "POSTGRESQL", mode = EnumSource.Mode.EXCLUDE)
    void deleteOfANumberSparesItsNeighbourInAnyColumn(Kind kind) throws Exception {
        JdbcTable<Row> table =
                table("t", "id", "v", "s").key("id").deleteIf(JdbcTableTest::isDelete).build();
        try (Target target = new Target(kind)) {
            // Without an index the server compares each row, which safe updates would forbid.
            IsolatingJdbcSink<Row> sink =
                    IsolatingJdbcSink.<Row>builder(
                                    DIRTY, target.url() + "&sessionVariables=sql_safe_updates=0")
                            .table(table)
                            .build();
            for (String type :
                    List.of(
                            "VARCHAR(20) PRIMARY KEY",
                            "BIGINT PRIMARY KEY",
                            "DECIMAL(20) PRIMARY KEY",
                            "VARCHAR(20)",
                            "BIGINT",
                            "DECIMAL(20)")) {
                for (Object key :
                        List.of(1234567890123456789L, new BigDecimal("1234567890123456789"))) {
                    target.execute(
                            "DROP TABLE IF EXISTS t",
                            "CREATE TABLE t (id " + type + ", v INT, s TEXT)",
                            "INSERT INTO t (id) VALUES (1234567890123456789),"
                                    + " (1234567890123456790)");
                    Row gone = delete(0, 1L);
                    gone.setField(0, key);

                    assertThat(Rows.write(sink, gone).errors()).isEmpty();

                    assertThat(target.rows("SELECT id FROM t"))
                            .as(type + " by " + key.getClass())
                            .containsExactly("1234567890123456790");
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void versionThatItsColumnWouldRoundIsDirty(Kind kind) throws Exception {
        LocalDateTime noon = LocalDateTime.parse("2024-02-29T12:00");
        try (Target target = new Target(kind)) {
            for (Row column :
                    List.of(
                            Row.of(
                                    target.localTime(0),
                                    noon,
                                    noon.plusSeconds(1),
                                    noon.withNano(600_000_000)),
                            Row.of(
                                    target.localTime(3),
                                    noon,
                                    noon.withNano(1_000_000),
                                    noon.withNano(1_600_000)),
                            Row.of(
                                    target.localTime(6),
                                    noon,
                                    noon.withNano(1_000),
                                    noon.withNano(1_600)),
                            Row.of(
                                    "DATE",
                                    noon.toLocalDate(),
                                    noon.toLocalDate().plusDays(1),
                                    noon),
                            Row.of(
                                    "DECIMAL(5, 1)",
                                    9,
                                    new BigDecimal("10.10"),
                                    new BigDecimal("10.16")),
                            Row.of("INT", 9, new BigDecimal("1E+1"), new BigDecimal("10.6")))) {
                target.execute(
                        "DROP TABLE IF EXISTS t",
                        "CREATE TABLE t (id INT PRIMARY KEY, v "
                                + column.getField(0)
                                + ", s TEXT)");
                Object older = column.getField(1);
                Object newer = column.getField(2);

                assertThat(
                                write(
                                                target,
                                                VERSIONED,
                                                Row.of(1, newer, "new"),
                                                Row.of(1, older, "old"),
                                                delete(1, older),
                                                Row.of(2, newer, "new"),
                                                delete(2, newer),
                                                Row.of(3, column.getField(3), "fine"))
                                        .errors())
                        .as("%s", column)
                        .singleElement()
                        .asString()
                        .contains("finer than its column");
                assertThat(target.rows("SELECT id, s FROM t"))
                        .as("%s", column)
                        .containsExactly("1|new");
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void versionWithoutAnOrderFailsTheTask(Kind kind) throws Exception {
        try (Target target = new Target(kind)) {
            target.execute("CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9), s TEXT)");

            assertThatThrownBy(() -> write(target, VERSIONED, Row.of(1, 9L, "a")))
                    .message()
                    .containsIgnoringCase("'v' is VARCHAR in the database");
            assertThatThrownBy(() -> write(target, VERSIONED, Row.of(1, "9", "a")))
                    .hasMessageContaining("'v' gets a java.lang.String");
            assertThatThrownBy(
                            () ->
                                    write(
                                            target,
                                            table("t", "id", "v").build(),
                                            Row.of(1, Instant.EPOCH)))
                    .hasMessageContaining("Add it with instant()");
        }
    }

    /** In Berlin, 02:30 came twice on 27 October 2024 and not at all on 31 March. */
    @ParameterizedTest
    @EnumSource
    void timesDependOnNoZone(Kind kind) throws Exception {
        Instant first = Instant.parse("2024-10-27T00:30:00.000456Z");
        Instant second = Instant.parse("2024-10-27T01:30:00.000456Z");
        JdbcTable<Row> table =
                table("t", "id", "wall", "d", "clock")
                        .instant("v", row -> row.getFieldAs(4))
                        .instant("plain", row -> row.getFieldAs(4))
                        .key("id")
                        .version("v")
                        .build();
        TimeZone usual = TimeZone.getDefault();
        try (Target target = new Target(kind)) {
            target.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, wall %s, d DATE, clock TIME(3), v %s, plain %s)"
                            .formatted(
                                    target.localTime(3), target.instant(6), target.localTime(6)));
            TimeZone.setDefault(TimeZone.getTimeZone("Europe/Berlin"));

            write(
                    target,
                    table,
                    Row.of(
                            1,
                            LocalDateTime.parse("2024-03-31T02:30:00.123"),
                            LocalDate.parse("0987-06-05"),
                            LocalTime.parse("23:59:58.501"),
                            second),
                    Row.of(1, null, null, null, first),
                    Row.of(2, null, null, null, first));

            assertThat(
                            target.rows(
                                    "SELECT CONCAT_WS('|', id, wall, d, clock, v, plain) FROM t"
                                            + " ORDER BY id"))
                    .map(row -> row.replace("+00", ""))
                    .containsExactly(
                            "1|2024-03-31 02:30:00.123|0987-06-05|23:59:58.501|2024-10-27"
                                    + " 01:30:00.000456|2024-10-27 01:30:00.000456",
                            "2|2024-10-27 00:30:00.000456|2024-10-27 00:30:00.000456");
        } finally {
            TimeZone.setDefault(usual);
        }
    }

    @Test
    void postgresTakesASchemaAnyNameAndTextForAnyType() throws Exception {
        try (Target target = new Target(Kind.POSTGRESQL)) {
            target.execute(
                    "CREATE SCHEMA \"Other\"",
                    "CREATE TABLE \"Other\".\"a\"\"b?\" (\"Id %s\" UUID PRIMARY KEY, \"select\""
                            + " JSONB)",
                    "CREATE TABLE pairs (a INT, b INT, PRIMARY KEY (a, b))");
            String id = "123e4567-e89b-12d3-a456-426614174000";

            assertThat(
                            write(
                                            target,
                                            table("Other.a\"b?", "Id %s", "select")
                                                    .key("Id %s")
                                                    .build(),
                                            Row.of(id, "[1]"),
                                            Row.of("no uuid", "1"),
                                            Row.of(id, "[2]"))
                                    .dirty())
                    .containsExactly("no uuid");
            assertThat(
                            write(
                                            target,
                                            table("pairs", "a", "b").key("a", "b").build(),
                                            Row.of(1, 2),
                                            Row.of(1, 2))
                                    .dirty())
                    .isEmpty();

            assertThat(target.rows("SELECT * FROM \"Other\".\"a\"\"b?\""))
                    .containsExactly(id + "|[2]");
            assertThat(target.rows("SELECT * FROM pairs")).containsExactly("1|2");
        }
    }

    @Test
    void passwordIsReadFromAVariableWhereTheSinkConnects() throws Exception {
        try (TestDatabase db = TestDatabase.create()) {
            db.urlWithOrdinaryAccount();
            db.execute(
                    "CREATE TABLE t (id INT)",
                    "ALTER USER " + db.name() + " IDENTIFIED BY '" + System.getenv("HOME") + "'");
            IsolatingJdbcSink.Builder<Row> sink =
                    IsolatingJdbcSink.<Row>builder(DIRTY, db.url()).table(table("t", "id").build());

            Rows.write(sink.credentialsFromEnv(db.name(), "HOME").build(), Row.of(1));
            IsolatingJdbcSink<Row> mixedUp = sink.credentialsFromEnv(db.name(), "s3cr3t").build();

            assertThat(db.rows("SELECT * FROM t")).containsExactly("1");
            assertThatThrownBy(() -> Rows.write(mixedUp, Row.of(2)))
                    .hasMessageContaining("is not set")
                    .hasMessageNotContaining("s3cr3t");
        }
    }

    @Test
    void tableThatMakesNoSenseIsRefused() {
        assertThatThrownBy(() -> table("t").build()).hasMessageContaining("needs a column");
        assertThatThrownBy(() -> table("t", "a", "a")).hasMessageContaining("'a' is given twice");
        assertThatThrownBy(() -> table("t", "a").key("b").build())
                .hasMessage("'b' is not among the columns [a].");
        assertThatThrownBy(() -> table("t", "a").deleteIf(row -> true).build())
                .hasMessage("A delete needs a key.");
    }

    private static JdbcTable.Builder<Row> table(String name, String... columns) {
        JdbcTable.Builder<Row> table = JdbcTable.builder(name);
        for (int i = 0; i < columns.length; i++) {
            int position = i;
            table.column(columns[i], row -> row.getField(position));
        }
        return table;
    }

    private static Row delete(int id, Object version) {
        return Row.ofKind(RowKind.DELETE, id, version);
    }

    private static boolean isDelete(Row row) {
        return row.getKind() == RowKind.DELETE;
    }

    private static Rows.Written write(Target target, JdbcTable<Row> table, Row... rows)
            throws Exception {
        return Rows.write(
                IsolatingJdbcSink.<Row>builder(DIRTY, target.url()).table(table).build(), rows);
    }
}
