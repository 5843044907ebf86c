package io.github.flinkdirty.mysql;

import static io.github.flinkdirty.mysql.Managers.collect;
import static io.github.flinkdirty.mysql.Managers.open;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdirty.DirtyManager;
import io.github.flinkdirty.entry.Envelope;
import io.github.flinkdirty.entry.Traceable;
import io.github.flinkdirty.testing.LogCapture;
import io.github.flinkdirty.testing.ReleasedData;
import io.github.flinkdirty.testing.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** From the tables of format version 1 to those of version 2. */
class MigrationTest {

    private static final Traceable MESSAGE =
            new Traceable() {
                @Override
                public Object originalPayload() {
                    return "message";
                }

                @Override
                public String originalPosition() {
                    return null;
                }

                @Override
                public Envelope originalEnvelope() {
                    return new Envelope("k".getBytes(UTF_8), List.of(), Instant.EPOCH);
                }
            };

    @AutoClose private final TestDatabase db = TestDatabase.create();
    @AutoClose private final LogCapture log = new LogCapture();

    @BeforeEach
    void loadVersion1() throws IOException {
        ReleasedData.V1.loadInto(db);
    }

    @Test
    void manySubtasksAtOnceAddTablesAndChangeNoneThatAReleasedJobUses() throws Exception {
        List<String> released = releasedObjects();
        long entries = db.count("dirty_data");

        ExecutorService subtasks = Executors.newFixedThreadPool(12);
        List<Future<?>> done = new ArrayList<>();
        for (int i = 0; i < 12; i++) {
            // A time-out of its own gives each a pool of its own, as on another TaskManager.
            String timeout = (30 + i) + " s";
            done.add(subtasks.submit(() -> storeMessage("store-timeout", timeout)));
        }
        for (Future<?> subtask : done) {
            subtask.get();
        }
        subtasks.shutdown();

        assertThat(releasedObjects()).isEqualTo(released);
        assertThat(db.rows("SELECT * FROM dirty_data_format")).containsExactly("1");
        assertThat(db.rows("SELECT * FROM dirty_data_version")).containsExactly("2");
        assertThat(db.rows(ReleasedData.V1.viewQuery())).containsAll(ReleasedData.V1.viewRows());
        assertThat(db.count("dirty_data")).isEqualTo(entries + 12);
        assertThat(keys()).hasSize(12).containsOnly("k");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theReleasedGrantsStoreAndTheScriptAddsTheRest(boolean forEachTable) throws IOException {
        String user = db.name();
        db.execute("CREATE USER " + user + " IDENTIFIED BY 'secret'");
        for (String table :
                forEachTable
                        ? List.of(
                                "dirty_data",
                                "dirty_data_format",
                                "dirty_data_writer",
                                "dirty_data_cause",
                                "dirty_data_entry")
                        : List.of("*")) {
            db.execute(
                    "GRANT SELECT, INSERT, UPDATE ON " + db.name() + "." + table + " TO " + user);
        }

        storeMessage("jdbc.username", user, "jdbc.password", "secret");

        assertThat(db.count("dirty_data WHERE dirty_data = 'message'")).isOne();
        assertThat(log.containing("flink-dirty-mysql-v2.sql")).hasSize(1);

        try (InputStream script = getClass().getResourceAsStream("/flink-dirty-mysql-v2.sql")) {
            db.executeScript(script.readAllBytes());
        }
        storeMessage("jdbc.username", user, "jdbc.password", "secret");

        assertThat(db.count("dirty_data WHERE dirty_data = 'message'")).isEqualTo(2);
        assertThat(keys()).as("the new tables need grants too").hasSize(forEachTable ? 0 : 1);
    }

    @Test
    void aNewerVersionIsRefused() {
        storeMessage();
        db.execute("INSERT INTO dirty_data_version VALUES (3)");

        assertThatThrownBy(() -> open(db)).hasMessageContainingAll("format version 3", "Upgrade");
    }

    @Test
    void aWriterThatIsPurgedUnderItsBatchStoresItAgain() {
        try (DirtyManager manager = open(db)) {
            String row = db.rows("SELECT MAX(id) FROM dirty_data_writer").get(0);
            db.execute(
                    "CREATE TRIGGER a_purge BEFORE INSERT ON dirty_data_entry FOR EACH ROW DELETE"
                            + " FROM dirty_data_writer WHERE id = "
                            + row);
            collect(manager, 0, 2);
        }
        assertThat(db.rows("SELECT dirty_data FROM dirty_data WHERE dirty_data LIKE 'record %'"))
                .containsExactly("record 0", "record 1");
    }

    private void storeMessage(String... options) {
        try (DirtyManager manager = open(db, options)) {
            manager.collect(MESSAGE, Managers.BAD, null);
            manager.flush();
        }
    }

    private List<String> keys() {
        return db.rows(
                "SELECT JSON_VALUE(CONVERT(envelope USING utf8mb4), '$.key') FROM dirty_data JOIN"
                        + " dirty_data_message USING (writer_id, seq)");
    }

    private List<String> releasedObjects() {
        return Stream.of("", "_history", "_format", "_writer", "_cause", "_entry")
                .flatMap(suffix -> db.rows("SHOW CREATE TABLE dirty_data" + suffix).stream())
                .map(definition -> definition.replaceAll("AUTO_INCREMENT=\\d+", ""))
                .toList();
    }
}
