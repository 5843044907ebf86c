package io.github.flinkdirty.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdirty.testing.Oracle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The law for changelogs that end in MySQL, whichever rows the plan makes of an update. */
@Timeout(600)
class ChangelogLawTest {

    /** Too large for a TINYINT. */
    private static final int REJECTED = 999;

    private static final String KEYED = ", PRIMARY KEY (id) NOT ENFORCED";

    @RegisterExtension final SqlSession sql = new SqlSession();

    @TempDir Path folder;

    static Stream<Arguments> plans() {
        return Stream.of(
                Arguments.of(KEYED, "SELECT * FROM %s", 100),
                Arguments.of(KEYED, "SELECT * FROM %s WHERE qty > 0", 1),
                Arguments.of(KEYED, "SELECT * FROM %s WHERE qty > 0", 7),
                Arguments.of("", "SELECT * FROM %s", 1),
                Arguments.of("", "SELECT * FROM %s WHERE qty > 0", 100));
    }

    @ParameterizedTest
    @MethodSource("plans")
    void holdsForRandomHistories(String key, String query, int batchSize) throws Exception {
        History mixed = new History();
        History clean = new History();
        List<String> rejected = new ArrayList<>();
        int firstId = 0;
        for (Random random : Oracle.mixes("changes" + key + query + batchSize)) {
            for (int left = 5 + random.nextInt(20); left > 0; left--) {
                int id = firstId + random.nextInt(3);
                int choice = random.nextInt(5);
                Integer qty =
                        choice == 0
                                ? null
                                : choice == 1 ? (Integer) 0 : (Integer) (1 + random.nextInt(100));
                // A row that has just left the filter is the exception that the manual names.
                boolean outside = query.contains("WHERE") && !(clean.rows.getOrDefault(id, 0) > 0);
                if (choice == 4 && !outside) {
                    mixed.set(id, REJECTED + rejected.size());
                    rejected.add(id + "|" + (REJECTED + rejected.size()));
                } else {
                    mixed.set(id, qty);
                    clean.set(id, qty);
                }
            }
            firstId += 3;
        }
        declare("stock", key, "'connector' = 'filesystem'", clean);
        declare("guarded", key, "'connector' = 'dirty', 'dirty.connector' = 'filesystem'", mixed);
        target(batchSize);

        sql.run("INSERT INTO target " + query.formatted("guarded"));

        assertThat(sql.db.rows("SELECT * FROM target"))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(tableOf(sql.query(query.formatted("stock"))));
        assertThat(
                        sql.db.rows(
                                "SELECT JSON_EXTRACT(dirty_data, '$.id'), JSON_EXTRACT(dirty_data,"
                                        + " '$.qty') FROM dirty_data"))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(rejected);
    }

    /** Its only row gone for a moment, a group is deleted and inserted. */
    @Test
    void rejectedUpdateOfAnAggregateLeavesItsRow() throws Exception {
        History history = new History();
        history.set(1, 1);
        history.set(2, 2);
        history.set(1, REJECTED);
        history.set(2, null);
        declare("changes", "", "'connector' = 'filesystem'", history);
        target(1);

        sql.run("INSERT INTO target SELECT id, SUM(qty) FROM changes GROUP BY id");

        assertThat(sql.db.rows("SELECT * FROM target")).containsExactly("1|1");
        assertThat(sql.db.count("dirty_data")).isEqualTo(1);
    }

    /** The plan sends each of these deletes as it would the first half of an update. */
    @Test
    void goodRowsMayPassUniqueValuesAround() throws Exception {
        History history = new History();
        history.set(1, 1);
        history.set(2, 2);
        history.set(3, 3);
        history.set(1, null);
        history.set(2, null);
        history.set(1, 2);
        history.set(2, 1);
        history.set(3, null);
        history.set(4, 3);
        history.set(3, 4);
        sql.settings.setString("parallelism.default", "1");
        declare("changes", "", "'connector' = 'filesystem'", history);
        sql.db.execute("CREATE TABLE target (id INT PRIMARY KEY, qty INT UNIQUE)");
        sql.mysqlTable("target", "id INT, qty INT" + KEYED, "");

        sql.run("INSERT INTO target SELECT id, SUM(qty) FROM changes GROUP BY id");

        assertThat(sql.db.rows("SELECT * FROM target"))
                .containsExactlyInAnyOrder("1|2", "2|1", "3|4", "4|3");
        assertThat(sql.db.count("dirty_data")).isZero();
    }

    @Test
    void valueThatIsPassedOnMayChangeItsAccents() throws Exception {
        History history = new History();
        history.set(1, 1);
        history.set(1, null);
        history.set(2, 1);
        history.set(1, 2);
        sql.settings.setString("parallelism.default", "1");
        declare("changes", "", "'connector' = 'filesystem'", history);
        sql.db.execute(
                "CREATE TABLE target (id INT PRIMARY KEY, name VARCHAR(9) COLLATE"
                        + " utf8mb4_general_ci UNIQUE)");
        sql.mysqlTable("target", "id INT, name STRING" + KEYED, "");

        sql.run(
                "INSERT INTO target SELECT id, IF(id = 1, 'é', 'E') || CAST(SUM(qty) AS STRING)"
                        + " FROM changes GROUP BY id");

        assertThat(sql.db.rows("SELECT * FROM target")).containsExactlyInAnyOrder("1|é2", "2|E1");
        assertThat(sql.db.count("dirty_data")).isZero();
    }

    @Test
    void rowThatLeavesAFilterIsDeletedWhileTheJobRuns() throws Exception {
        sql.restartAlways();
        try (Topic topic = new Topic(1)) {
            sql.execute(
                    "CREATE TABLE changes (id INT, qty INT %s) WITH ('connector' = 'kafka',"
                            + " 'format' = 'debezium-json', %s)",
                    KEYED, topic.options());
            target(1);
            sql.submit("INSERT INTO target SELECT * FROM changes WHERE qty > 0");

            topic.send(0, History.change("c", 1, null, 1));
            topic.send(0, History.change("c", 2, null, 2));
            sql.awaitRows("SELECT * FROM target", "1|1", "2|2");
            topic.send(0, History.change("u", 1, 1, REJECTED));
            topic.send(0, History.change("u", 2, 2, 0));

            sql.awaitRows("SELECT * FROM target", "1|1");
            sql.awaitRows("SELECT field_name FROM dirty_data", "qty");
        }
    }

    @Test
    void deleteIsJudgedByItsKey() throws Exception {
        Files.writeString(
                folder.resolve("changes.json"),
                """
                {"op":"c","after":{"id":1,"qty":1,"name":"a"}}
                {"op":"c","after":{"id":2,"qty":2,"name":"b"}}
                {"op":"c","after":{"id":3,"qty":3,"name":"c"}}
                {"op":"c","after":{"id":4,"qty":4,"name":"d"}}
                {"op":"d","before":{"id":1}}
                {"op":"d","before":{"id":2,"qty":2.5,"name":"too long"}}
                {"op":"d","before":{"qty":3,"name":"c"}}
                {"op":"d","before":{"id":3.5,"qty":3,"name":"c"}}
                {"op":"u","before":{"id":4},"after":{"id":4,"qty":40,"name":"d"}}
                {"op":"u","before":{"id":4},"after":{"id":4,"name":"d"}}
                """);
        sql.execute(
                """
                CREATE TABLE changes (id INT, qty INT NOT NULL, name VARCHAR(1) NOT NULL %s) WITH ('connector' = 'dirty',
                  'dirty.connector' = 'filesystem', 'path' = '%s', 'format' = 'debezium-json', 'dirty.strict' = 'true')
                """,
                KEYED, folder);
        target(100);

        sql.run("INSERT INTO target SELECT id, qty + CHAR_LENGTH(name) FROM changes");

        assertThat(sql.db.rows("SELECT * FROM target")).containsExactlyInAnyOrder("3|4", "4|41");
        assertThat(
                        sql.db.rows(
                                "SELECT SUBSTRING_INDEX(position, ':', -1), field_name FROM"
                                        + " dirty_data"))
                .containsExactlyInAnyOrder("7|id", "8|id", "10|qty");
    }

    private void declare(String table, String key, String connector, History history)
            throws IOException {
        Path file = Files.write(folder.resolve(table + ".json"), history.messages);
        sql.execute(
                "CREATE TABLE %s (id INT, qty INT %s) WITH (%s, 'path' = '%s', 'format' ="
                        + " 'debezium-json', 'source.report-statistics' = 'NONE')",
                table, key, connector, file);
    }

    private void target(int batchSize) {
        sql.db.execute("CREATE TABLE target (id INT PRIMARY KEY, qty TINYINT)");
        sql.mysqlTable(
                "target",
                "id INT, qty INT" + KEYED,
                ", 'sink.buffer-flush.max-rows' = '" + batchSize + "', 'sink.parallelism' = '3'");
    }

    /** What is left when the changes have been applied. */
    private static List<String> tableOf(List<String> changes) {
        Map<String, String> rows = new HashMap<>();
        for (String change : changes) {
            String row = change.substring(3, change.length() - 1).replace(", ", "|");
            rows.compute(
                    row.substring(0, row.indexOf('|')),
                    (id, old) -> change.startsWith("+") ? row : null);
        }
        return List.copyOf(rows.values());
    }

    /** A database's table, and what Debezium says of it. */
    private static final class History {
        final Map<Integer, Integer> rows = new HashMap<>();
        final List<String> messages = new ArrayList<>();

        /** Null deletes the row. */
        void set(int id, Integer qty) {
            Integer old = qty == null ? rows.remove(id) : rows.put(id, qty);
            if (old != null || qty != null) {
                messages.add(change(old == null ? "c" : qty == null ? "d" : "u", id, old, qty));
            }
        }

        static String change(String op, int id, Integer before, Integer after) {
            return "{\"op\":\"%s\",\"before\":%s,\"after\":%s}"
                    .formatted(op, image(id, before), image(id, after));
        }

        private static String image(int id, Integer qty) {
            return qty == null ? "null" : "{\"id\":%s,\"qty\":%s}".formatted(id, qty);
        }
    }
}
