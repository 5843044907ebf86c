package io.github.flinkdirty.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.FlinkVersion;
import org.apache.flink.api.common.JobID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Restores a windowed job from savepoints of format version 1, one for each version of Flink. They
 * were taken by {@link #record} on the released commit, with a window open. Never change them.
 */
@Timeout(180)
class ReleasedSavepointTest {

    private static final String INSERT =
            "INSERT INTO sums SELECT MINUTE(window_start), SUM(n) FROM TABLE(TUMBLE(TABLE clicks,"
                    + " DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end";

    @RegisterExtension final SqlSession sql = new SqlSession();

    @TempDir Path folder;

    @BeforeEach
    void configure() {
        sql.settings.setString("parallelism.default", "1");
        sql.settings.setString("dirty-data.max-rows", "3");
        sql.settings.setString("table.local-time-zone", "UTC");
        sql.settings.setString("table.plan.compile.catalog-objects", "SCHEMA");
    }

    @Test
    void statementRestoresWithTheOptionThatKeepsItsPlan() throws Exception {
        try (Topic topic = topicBeforeSavepoint("statement")) {
            declare(topic, fixture("statement"), ", 'dirty.watermark-push-down' = 'false'");
            assertGoesOn(topic, sql.submit(INSERT));
        }
    }

    @Test
    void statementWithoutTheOptionIsRefused() throws Exception {
        try (Topic topic = new Topic(1)) {
            declare(topic, fixture("statement"), "");
            assertThatThrownBy(() -> sql.submit(INSERT))
                    .hasStackTraceContaining("Cannot map checkpoint/savepoint state for operator");
        }
    }

    @Test
    void compiledPlanRestoresUnchanged() throws Exception {
        try (Topic topic = topicBeforeSavepoint("plan")) {
            Path fixture = fixture("plan");
            declare(topic, fixture, "");
            assertGoesOn(topic, sql.submit("EXECUTE PLAN '" + fixture.resolve("plan.json") + "'"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"statement", "plan"})
    @EnabledIfSystemProperty(named = "record.into", matches = ".+")
    void record(String kind) throws Exception {
        Path target =
                Files.createDirectories(Path.of(System.getProperty("record.into"), name(kind)));
        try (Topic topic = topicBeforeSavepoint(kind)) {
            declare(topic, null, "");
            String compile = "COMPILE AND EXECUTE PLAN '" + target.resolve("plan.json") + "' FOR ";
            JobID job = sql.submit(kind.equals("plan") ? compile + INSERT : INSERT);
            sql.awaitRows("SELECT * FROM sums", "0|1");
            sql.awaitRows("SELECT COUNT(*) FROM dirty_data", "2");
            Path savepoint = Path.of(URI.create(sql.savepoint(job, folder)));
            Files.copy(savepoint.resolve("_metadata"), target.resolve("_metadata"));
        }
    }

    /** The open window, the offsets and the count of two bad messages are all restored. */
    private void assertGoesOn(Topic topic, JobID job) throws Exception {
        topic.send(0, "{\"n\":100,\"ms\":62000}");
        topic.send(0, "{\"n\":1000,\"ms\":121000}");
        sql.awaitRows("SELECT * FROM sums", "1|110");

        String third = topic.send(0, "third");
        assertThat(sql.failureOf(job)).contains("max-rows");
        assertThat(sql.db.rows("SELECT position FROM dirty_data")).containsExactly(third);
    }

    private static Topic topicBeforeSavepoint(String kind) throws Exception {
        Topic topic = new Topic("released-" + kind, 1);
        for (String message :
                List.of("{\"n\":1,\"ms\":1000}", "first", "{\"n\":10,\"ms\":61000}", "second")) {
            topic.send(0, message);
        }
        return topic;
    }

    private void declare(Topic topic, Path savepoint, String more) {
        if (savepoint != null) {
            sql.settings.setString("execution.state-recovery.path", savepoint.toUri().toString());
        }
        sql.execute(
                """
                CREATE TABLE clicks (n INT, ms BIGINT, ts AS TO_TIMESTAMP_LTZ(ms, 3), WATERMARK FOR ts AS ts)
                WITH ('connector' = 'dirty', 'dirty.connector' = 'kafka', 'format' = 'json', %s %s)
                """,
                topic.options(), more);
        sql.db.execute("CREATE TABLE sums (m INT PRIMARY KEY, n INT)");
        sql.mysqlTable("sums", "m BIGINT, n INT, PRIMARY KEY (m) NOT ENFORCED", "");
    }

    private static Path fixture(String kind) throws URISyntaxException {
        return Path.of(
                ReleasedSavepointTest.class.getResource("/released/v1/" + name(kind)).toURI());
    }

    private static String name(String kind) {
        return "windows-" + kind + "-flink-" + FlinkVersion.current();
    }
}
