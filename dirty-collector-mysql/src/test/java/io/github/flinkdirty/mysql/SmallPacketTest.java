package io.github.flinkdirty.mysql;

import static io.github.flinkdirty.mysql.Managers.BAD;
import static io.github.flinkdirty.mysql.Managers.open;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdirty.DirtyManager;
import io.github.flinkdirty.testing.Mysqld;
import io.github.flinkdirty.testing.TestDatabase;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Records that are larger than the server's {@code max_allowed_packet}. */
class SmallPacketTest {

    private static final int MEGABYTE = 1 << 20;

    @AutoClose private static Mysqld mysqld;

    @AutoClose private final TestDatabase db = mysqld.server().newDatabase();

    @BeforeAll
    static void launch() {
        mysqld = Mysqld.launch("--skip-log-bin");
    }

    @ParameterizedTest
    @CsvSource({"1048576, true", "1048576, false", "65536, true", "65536, false"})
    void largestEntriesAreStoredCutAndMarked(int packet, boolean serverPrepares) {
        db.execute("SET GLOBAL max_allowed_packet = " + packet);
        String wide = "中".repeat(1000);
        Exception deep = new IllegalStateException(wide.repeat(9));
        deep.setStackTrace(
                Collections.nCopies(1000, new StackTraceElement(wide, "m", "F.java", 1))
                        .toArray(StackTraceElement[]::new));
        List<Object> records =
                List.of(
                        "😀".repeat(MEGABYTE / 2),
                        "'".repeat(2 * MEGABYTE),
                        bytes(0x80, 2 * MEGABYTE));
        String url = db.urlWith("useServerPrepStmts=" + serverPrepares);
        try (DirtyManager manager = open(wide, db.options("jdbc.url", url))) {
            for (Object record : records) {
                manager.collect(record, deep, wide, wide, wide);
                manager.collect("small", BAD, null);
            }
            manager.flush();
        }

        String mark = "\\.{3}\\[cut from 2097152 bytes]";
        assertThat(db.rows("SELECT dirty_data FROM dirty_data ORDER BY seq"))
                .satisfiesExactly(
                        row -> assertThat(row).matches("😀{2000,}+" + mark),
                        row -> assertThat(row).isEqualTo("small"),
                        row -> assertThat(row).matches("'{8000,}+" + mark),
                        row -> assertThat(row).isEqualTo("small"),
                        row -> assertThat(row).matches("0x(80){8000,}+" + mark),
                        row -> assertThat(row).isEqualTo("small"));
        // The driver reads no row above the limit either, and this is what the command line reads.
        assertThat(
                        db.rows(
                                "SELECT error_message, payload, operator_name, stage, field_name,"
                                        + " position FROM dirty_data WHERE seq = 1"))
                .singleElement()
                .asString()
                .contains(" chars]|😀");
    }

    @Test
    void binaryPayloadThatFitsIsStoredWholeAndShown() {
        db.execute("SET GLOBAL max_allowed_packet = " + MEGABYTE);
        try (DirtyManager manager = open(db)) {
            for (int i = 0; i < 3; i++) {
                manager.collect(bytes(0xFF, 1_000_000), BAD, null);
            }
        }
        db.execute("CREATE TABLE archive AS SELECT * FROM dirty_data");
        assertThat(db.rows("SELECT payload = REPEAT(x'FF', 1000000), dirty_data FROM archive"))
                .hasSize(3)
                .containsOnly("1|0x" + "FF".repeat(32_000) + "...[cut from 1000000 bytes]");
    }

    @Test
    void limitIsLoweredUnderARunningJob() {
        db.execute("SET GLOBAL max_allowed_packet = " + 64 * MEGABYTE);
        try (DirtyManager manager = open(db)) {
            db.execute("SET GLOBAL max_allowed_packet = " + MEGABYTE / 4);
            try (DirtyManager keepsThePoolOpen = open(db)) {
                db.rows(
                                "SELECT id FROM information_schema.processlist WHERE db ="
                                        + " DATABASE() AND id <> CONNECTION_ID()")
                        .forEach(id -> db.execute("KILL " + id));
                for (DirtyManager each : List.of(manager, keepsThePoolOpen)) {
                    each.collect("x".repeat(MEGABYTE), BAD, null);
                    each.flush();
                }
            }
        }
        assertThat(db.count("dirty_data WHERE dirty_data LIKE '%x...[cut from 1048576 bytes]'"))
                .isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void chunJunTableWithRoomyColumns(boolean serverPrepares) {
        db.execute("SET GLOBAL max_allowed_packet = " + MEGABYTE);
        ChunJunTableTest.createTable(db, "utf8mb4");
        db.execute("ALTER TABLE dirty_data MODIFY dirty_data LONGTEXT");
        try (DirtyManager manager =
                open(db, "jdbc.url", db.urlWith("useServerPrepStmts=" + serverPrepares))) {
            manager.collect("small", BAD, null);
            manager.collect("'".repeat(MEGABYTE).getBytes(UTF_8), BAD, null);
            manager.flush();
        }
        assertThat(db.rows("SELECT dirty_data FROM dirty_data"))
                .satisfiesExactly(
                        row -> assertThat(row).isEqualTo("small"),
                        row ->
                                assertThat(row)
                                        .matches("'{400000,}+\\.{3}\\[cut from 1048576 chars]"));
    }

    private static byte[] bytes(int value, int length) {
        byte[] bytes = new byte[length];
        Arrays.fill(bytes, (byte) value);
        return bytes;
    }
}
