package io.github.flinkdirty.mysql;

import static io.github.flinkdirty.mysql.Managers.BAD;
import static io.github.flinkdirty.mysql.Managers.open;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdirty.DirtyManager;
import io.github.flinkdirty.testing.ReleasedData;
import io.github.flinkdirty.testing.TestDatabase;
import io.github.flinkdirty.text.Texts;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ViewTest {

    /** The bytes at which the rules of UTF-8 change. */
    private static final byte[] EDGES =
            HexFormat.of().parseHex("000a7f808f909fa0bfc0c1c2dfe0e1ecedeeeff0f1f3f4f5ff");

    @ParameterizedTest(name = "on MariaDB: {0}")
    @ValueSource(booleans = {false, true})
    void anyPayloadIsCopiedOutAsTextOrHex(boolean mariaDb) {
        List<byte[]> payloads = new ArrayList<>();
        for (String hex : List.of("fffe00", "eda080", "f4908080", "f48fbfbf", "f0908080", "")) {
            payloads.add(HexFormat.of().parseHex(hex));
        }
        payloads.add("é中😀".repeat(100_000).getBytes(UTF_8));
        Random random = new Random(1);
        for (int i = 0; i < 5000; i++) {
            byte[] payload = new byte[1 + random.nextInt(4)];
            for (int at = 0; at < payload.length; at++) {
                // Mostly continuation bytes after the first, so that many are valid.
                boolean continues = at > 0 && random.nextInt(4) > 0;
                payload[at] = EDGES[continues ? 3 + random.nextInt(6) : random.nextInt(25)];
            }
            payloads.add(payload);
        }
        try (TestDatabase db = mariaDb ? TestDatabase.createOnMariaDb() : TestDatabase.create()) {
            try (DirtyManager manager = open(db)) {
                payloads.forEach(payload -> manager.collect(payload, BAD, null));
            }
            db.execute(
                    "CREATE TABLE archive AS SELECT * FROM dirty_data WHERE seq = 1",
                    "INSERT INTO archive SELECT * FROM dirty_data WHERE seq > 1");
            assertThat(db.rows("SELECT dirty_data FROM archive ORDER BY seq"))
                    .isEqualTo(payloads.stream().map(Texts::textOrHex).toList());
        }
    }

    @Test
    void timeKeepsItsMillisecondsInAnyReadersSession() throws SQLException {
        try (TestDatabase db = TestDatabase.create()) {
            try (DirtyManager manager = open(db)) {
                manager.collect("a", BAD, null);
            }
            db.execute("UPDATE dirty_data_entry SET created_ms = 1700000000123");
            try (Connection connection = db.connect();
                    Statement reader = connection.createStatement()) {
                reader.execute("SET div_precision_increment = 0, time_zone = '+00:00'");
                ResultSet row = reader.executeQuery("SELECT CONCAT(create_time) FROM dirty_data");
                row.next();
                assertThat(row.getString(1)).isEqualTo("2023-11-14 22:13:20.1230");
            }
        }
    }

    @Test
    void releasedViewsAreKeptUntilTheyAreDropped() throws IOException {
        try (TestDatabase db = TestDatabase.create()) {
            ReleasedData.V1.loadInto(db);
            List<String> definition = db.rows("SHOW CREATE VIEW dirty_data_history");
            List<String> columns = columnTypes(db);
            open(db).close();
            assertThat(db.rows("SHOW CREATE VIEW dirty_data_history")).isEqualTo(definition);

            db.execute("DROP VIEW dirty_data, dirty_data_history");
            open(db).close();
            assertThat(db.rows("SHOW CREATE VIEW dirty_data_history")).isNotEqualTo(definition);
            assertThat(columnTypes(db)).isEqualTo(columns);
            assertThat(db.rows(ReleasedData.V1.viewQuery())).isEqualTo(ReleasedData.V1.viewRows());
            assertThat(db.rows("SELECT version FROM dirty_data_format")).containsExactly("1");
        }
    }

    private static List<String> columnTypes(TestDatabase db) {
        return db.rows(
                "SELECT column_name, column_type FROM information_schema.columns WHERE table_schema"
                        + " = DATABASE() AND table_name = 'dirty_data' ORDER BY ordinal_position");
    }
}
