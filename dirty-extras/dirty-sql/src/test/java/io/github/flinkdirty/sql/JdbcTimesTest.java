package io.github.flinkdirty.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdirty.testing.TestDatabase;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Dates and times reach the table of the connector {@code dirty-jdbc} as they are. */
@Timeout(180)
class JdbcTimesTest {

    @RegisterExtension final SqlSession sql = new SqlSession();

    @ParameterizedTest(name = "on MariaDB: {0}")
    @ValueSource(booleans = {false, true})
    void fractionsAreKeptAlsoInAKey(boolean mariaDb) throws Exception {
        try (TestDatabase target =
                mariaDb ? TestDatabase.createOnMariaDb() : TestDatabase.create()) {
            target.execute(
                    "CREATE TABLE times (k DATETIME(3) PRIMARY KEY, micros TIMESTAMP(6) NULL,"
                            + " clock TIME(3), d DATE)");
            sql.execute(
                    """
                    CREATE TABLE times (k TIMESTAMP(3), micros TIMESTAMP(6), clock TIME(3), d DATE,
                      PRIMARY KEY (k) NOT ENFORCED)
                    WITH ('connector' = 'dirty-jdbc', 'url' = '%s', 'table-name' = 'times')
                    """,
                    target.urlWithAccount());

            sql.run(
                    """
                    INSERT INTO times VALUES
                      (TIMESTAMP '2024-03-31 02:30:00.123', TIMESTAMP '2024-01-31 02:30:00.000456',
                       TIME '23:59:58.5', DATE '0987-06-05'),
                      (TIMESTAMP '2024-03-31 02:30:00', TIMESTAMP '2024-01-31 00:00:00',
                       TIME '00:00:00', DATE '9999-12-31')
                    """);

            assertThat(
                            target.rows(
                                    "SELECT CONCAT_WS('|', k, micros, clock, d) FROM times ORDER BY"
                                            + " k"))
                    .containsExactly(
                            "2024-03-31 02:30:00.000|2024-01-31"
                                    + " 00:00:00.000000|00:00:00.000|9999-12-31",
                            "2024-03-31 02:30:00.123|2024-01-31"
                                    + " 02:30:00.000456|23:59:58.500|0987-06-05");
        }
    }
}
