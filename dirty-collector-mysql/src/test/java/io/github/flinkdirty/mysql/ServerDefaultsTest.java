package io.github.flinkdirty.mysql;

import static io.github.flinkdirty.mysql.Managers.BAD;
import static io.github.flinkdirty.mysql.Managers.assertEachOnce;
import static io.github.flinkdirty.mysql.Managers.collect;
import static io.github.flinkdirty.mysql.Managers.open;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdirty.DirtyManager;
import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.mysql.internal.MysqlOptions;
import io.github.flinkdirty.mysql.internal.SharedPool;
import io.github.flinkdirty.mysql.internal.Sql;
import io.github.flinkdirty.mysql.replay.Replay;
import io.github.flinkdirty.testing.Options;
import io.github.flinkdirty.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * All tests of this module meet a server with hostile defaults. These add what the others' account
 * is spared, which is {@code init_connect}, and MariaDB, and what a URL can ask for.
 */
class ServerDefaultsTest {

    private static final String TEXT = "it's \"é中😀\" \\n";

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "false | ",
                "false | useConfigs=maxPerformance&useServerPrepStmts=false",
                "false | connectionCollation=latin1_bin&characterSetResults=ISO-8859-1&maxRows=1",
                "true  | ",
                "true  | sessionVariables=sql_mode='ORACLE,EMPTY_STRING_IS_NULL'",
            })
    void entriesAreCommittedUnchangedAndAllFound(boolean mariaDb, String parameters)
            throws Exception {
        try (TestDatabase db = mariaDb ? TestDatabase.createOnMariaDb() : TestDatabase.create()) {
            Map<String, String> options = options(db, parameters == null ? "" : parameters);
            for (String operator : new String[] {"first", "second"}) {
                try (DirtyManager manager = open(operator, options)) {
                    manager.collect(TEXT, BAD, TEXT, "parse", TEXT);
                    manager.collect("", BAD, "");
                    manager.flush();
                    assertThat(
                                    db.rows(
                                            "SELECT dirty_data, field_name FROM dirty_data WHERE"
                                                    + (" operator_name = '" + operator + "'")
                                                    + " ORDER BY seq"))
                            .containsExactly(TEXT + "|" + TEXT, "|");
                }
            }
            assertThat(Replay.of(DirtyConfig.from(options), "TestJob").preview())
                    .hasToString("4 to replay; left out: 0 cut, 0 masked");
            assertThat(
                            db.rows(
                                    "SELECT DISTINCT engine FROM information_schema.tables WHERE"
                                            + " table_schema = DATABASE() AND engine IS NOT NULL"))
                    .containsExactly("InnoDB");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdbc:mysql://%s", "jdbc:mysql:loadbalance://%s,%<s"})
    void eachCommitLeavesTheSettingsInPlace(String form) {
        try (TestDatabase db = TestDatabase.create()) {
            ChunJunTableTest.createTable(db, "utf8mb4");
            Map<String, String> options = options(db, "");
            String[] url = options.get("dirty-data.jdbc.url").split("/", 4);
            // The driver opens connections of its own for a URL with several hosts.
            options.put("dirty-data.jdbc.url", String.format(form, url[2]) + "/" + url[3]);
            options.put("dirty-data.retry-time", "0");
            try (DirtyManager manager = open("parse", options)) {
                for (int i = 0; i < 10; i++) {
                    collect(manager, i, i + 1);
                    manager.flush();
                }
            }
            assertEachOnce(db, 10);
            assertThat(db.count("dirty_data WHERE create_time < NOW() + INTERVAL 1 HOUR"))
                    .isEqualTo(10);
        }
    }

    @Test
    void urlKeepsItsOwnVariablesAndCannotChangeOurs() throws SQLException {
        try (TestDatabase db = TestDatabase.create()) {
            DirtyConfig config =
                    DirtyConfig.from(
                            options(
                                    db,
                                    "sessionVariables=@team='a%2Bb',autocommit=0&useAffectedRows=true"));
            try (SharedPool pool = new MysqlOptions(config).openPool()) {
                String query = "SELECT CONCAT(@team, ' ', @@autocommit + 0)";
                assertThat(pool.<List<String>>call(c -> Sql.query(c, query, r -> r.getString(1))))
                        .containsExactly("a+b 1");
                db.execute("CREATE TABLE t AS SELECT 1 AS n");
                assertThat(pool.<Integer>call(c -> Sql.update(c, "UPDATE t SET n = 1"))).isOne();
                assertThat(pool.call(Connection::getTransactionIsolation))
                        .isEqualTo(Connection.TRANSACTION_REPEATABLE_READ);
            }
        }
    }

    private static Map<String, String> options(TestDatabase db, String parameters) {
        return Options.of(
                "output-type", "mysql", "jdbc.url", db.urlWithOrdinaryAccount() + "&" + parameters);
    }
}
