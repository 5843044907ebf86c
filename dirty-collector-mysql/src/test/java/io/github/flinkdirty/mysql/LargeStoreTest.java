package io.github.flinkdirty.mysql;

import static io.github.flinkdirty.store.EntryFilter.ALL;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdirty.DirtyManager;
import io.github.flinkdirty.store.EntryFilter;
import io.github.flinkdirty.store.EntryStore;
import io.github.flinkdirty.store.EntryStore.Detail;
import io.github.flinkdirty.store.StoredEntry;
import io.github.flinkdirty.testing.TestDatabase;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What reading costs the server, by its own counters. The long run has the full size. */
class LargeStoreTest {

    private static final boolean LARGE = Boolean.getBoolean("test.long");
    private static final int ENTRIES = LARGE ? 1_000_000 : 40_000;
    private static final int WRITERS = LARGE ? 32_000 : 3_000;
    private static final Instant NOW = Instant.parse("2020-03-01T12:00:00Z");

    private static final String ROWS = "Handler_read_(first|key|last|next|prev)";
    private static final String STATEMENTS = "Com_(select|update|update_multi|delete|delete_multi)";

    /** As in the manual. */
    private static final String NEWEST_TEN =
            "SELECT d.* FROM (SELECT writer_id, seq FROM dirty_data_entry ORDER BY writer_id DESC,"
                    + " seq DESC LIMIT 10) newest JOIN dirty_data d USING (writer_id, seq) ORDER BY"
                    + " create_time DESC";

    @AutoClose private final TestDatabase db = createDatabase();
    @AutoClose private EntryStore store;

    TestDatabase createDatabase() {
        return TestDatabase.create();
    }

    @BeforeEach
    void createTables() throws IOException {
        Managers.open(db).close();
        db.execute(
                "DELETE FROM dirty_data_writer",
                "DELETE FROM dirty_data_lineage",
                "CREATE TABLE digit (d INT PRIMARY KEY)",
                "INSERT INTO digit VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)");
        store = EntryStore.open(db.urlWithAccount(), Map.of());
    }

    @Test
    void aFilterOnTimeReadsAboutWhatItSelects() throws Exception {
        // Two writers, each with an entry every ten seconds until now.
        int each = ENTRIES / 2;
        addWriters(2);
        addEntries(each, NOW.toEpochMilli() + " - (" + each + " - n) * 10000");
        EntryFilter lastHour = ALL.since(NOW.minus(Duration.ofHours(1)).plusMillis(1));
        EntryFilter tooOld = ALL.until(NOW.minusSeconds(10L * each + 3600));

        assertCosts(ROWS, 2000, () -> store.summarize(lastHour, 24).getTotal().getCount(), 720L);
        assertCosts(ROWS, 5000, () -> ids(lastHour).size(), 720);
        assertCosts(ROWS, 100, () -> store.purge(tooOld, false, count -> {}).getCount(), 0L);
        assertCosts(ROWS, 300, () -> store.newest(ALL, 20).size(), 20);
        assertCosts(ROWS, 100, () -> store.find("2-77", Detail.EVERYTHING).isPresent(), true);
        assertCosts(
                ROWS,
                100,
                () ->
                        db.rows(NEWEST_TEN).stream()
                                .map(row -> row.replaceFirst(".*\\|", ""))
                                .toList(),
                IntStream.range(0, 10).mapToObj(i -> String.valueOf(each - i)).toList());
        assertThat(store.summarize(ALL, 24).getTotal().getCount()).isEqualTo(2L * each);
    }

    @Test
    void entriesOfAClockThatWasSetBackAreStillFound() throws IOException {
        addWriters(1);
        addEntries(1000, "1000 * IF(n > 500, n - 50, n)");
        EntryFilter twice = ALL.since(Instant.ofEpochSecond(460)).until(Instant.ofEpochSecond(461));

        assertThat(ids(twice)).containsExactly("1-460", "1-510");
    }

    @Test
    void manyWritersCostFewStatementsAndGoOnceEmpty() throws Exception {
        addWriters(WRITERS);
        addEntries(1, "w.id");
        EntryFilter old = ALL.until(Instant.ofEpochMilli(WRITERS));

        assertCosts(
                STATEMENTS,
                20,
                () -> store.summarize(ALL, 24).getTotal().getCount(),
                (long) WRITERS);
        assertCosts(
                STATEMENTS,
                10 + WRITERS / 500,
                () -> store.newest(ALL.withField("none"), 20),
                List.of());
        assertCosts(
                STATEMENTS,
                10 + WRITERS / 500,
                () -> ids(ALL),
                IntStream.rangeClosed(1, WRITERS).mapToObj(id -> id + "-1").toList());

        db.execute("UPDATE dirty_data_writer SET restart_epoch = 9, cutoff_epoch = 9 WHERE id > 2");
        assertCosts(
                STATEMENTS,
                20 + WRITERS / 100,
                () -> store.purge(old, false, count -> {}).getCount(),
                WRITERS - 1L);
        String writers = "SELECT id, opened_ms FROM dirty_data_writer ORDER BY id";
        // A job of version 1 may be writing to the first two, and must notice before they go.
        assertThat(db.rows(writers)).containsExactly("1|-5", "2|-5", WRITERS + "|5");
        store.purge(old, true, count -> {});
        assertThat(db.rows(writers)).hasSize(3);
        store.purge(old, false, count -> {});
        assertThat(db.rows(writers)).containsExactly(WRITERS + "|5");
    }

    @Test
    void aPurgeTakesLineageAndMessagesAlong() throws Exception {
        Map<String, String> options = db.options();
        Managers.open("gone", options).close();
        try (DirtyManager manager = Managers.open("kept", options)) {
            Managers.collect(manager, 0, 2);
        }
        db.execute(
                "INSERT INTO dirty_data_message SELECT id, n, '{\"version\":1}' FROM"
                        + " dirty_data_writer, "
                        + numbers(2),
                "UPDATE dirty_data_entry SET status = 'discarded' WHERE seq = 1");
        EntryFilter closed =
                ALL.withStatus(StoredEntry.Status.DISCARDED).until(Instant.now().plusSeconds(1));

        assertThat(store.purge(closed, false, count -> {}).getCount()).isOne();
        String left =
                "SELECT operator_name%s FROM %s LEFT JOIN dirty_data_writer ON id = writer_id";
        assertThat(db.rows("SELECT operator_name FROM dirty_data_writer")).containsExactly("kept");
        assertThat(db.rows(left.formatted("", "dirty_data_lineage"))).containsExactly("kept");
        assertThat(db.rows(left.formatted(", seq", "dirty_data_message")))
                .containsExactly("kept|2");
    }

    @Test
    void scansTakeTurnsIfTheAccountHasOneConnection() throws IOException {
        addWriters(1);
        addEntries(1000, "n");
        db.execute("UPDATE dirty_data_entry SET seq = seq * 1000 ORDER BY seq DESC");
        String url = db.urlWithOrdinaryAccount();
        db.execute("ALTER USER " + db.name() + " WITH MAX_USER_CONNECTIONS 1");

        try (EntryStore narrow = EntryStore.open(url, Map.of())) {
            assertThat(narrow.summarize(ALL, 24).getTotal().getCount()).isEqualTo(1000);
        }
    }

    private <T> void assertCosts(String counters, long most, Callable<T> work, T expected)
            throws Exception {
        long before = sum(counters);
        assertThat(work.call()).isEqualTo(expected);
        long cost = sum(counters) - before;
        assertThat(cost).as(counters).isBetween(1L, most);
    }

    private long sum(String counters) {
        return db.rows("SHOW GLOBAL STATUS").stream()
                .map(row -> row.split("\\|", 2))
                .filter(row -> row[0].matches(counters))
                .mapToLong(row -> Long.parseLong(row[1]))
                .sum();
    }

    private List<String> ids(EntryFilter filter) throws IOException {
        List<String> ids = new ArrayList<>();
        try (EntryStore.Cursor cursor = store.scan(filter, Detail.PAYLOAD, null)) {
            for (var page = cursor.nextPage(); page.isPresent(); page = cursor.nextPage()) {
                page.get().forEach(entry -> ids.add(entry.getId()));
            }
        }
        return ids;
    }

    /** Writers of version 1, which have no lineage. */
    private void addWriters(int count) {
        db.execute(
                "INSERT INTO dirty_data_writer (id, job_key, run_key, job_id, job_name,"
                    + " operator_id, operator_name, subtask, attempt, opened_ms) SELECT n, '', '',"
                    + " 'id', 'orders', '', 'parse', 0, 0, 5 FROM "
                        + numbers(count));
    }

    /** Gives each writer {@code w} the entries {@code n} = 1 to count. */
    private void addEntries(int count, String millis) {
        db.execute(
                "SET sql_big_selects = 1",
                "INSERT INTO dirty_data_entry (writer_id, seq, epoch, cause_id, created_ms,"
                    + " message, payload, payload_kind, payload_size, fatal) SELECT w.id, n, 0, 1, "
                        + millis
                        + ", 'why', 'row', 'text', 3, 0 FROM dirty_data_writer w, "
                        + numbers(count)
                        + " ORDER BY 1, 2",
                "ANALYZE TABLE dirty_data_entry, dirty_data_writer");
    }

    private static String numbers(int count) {
        StringBuilder sum = new StringBuilder("1");
        List<String> digits = new ArrayList<>();
        for (long power = 1; power <= count; power *= 10) {
            sum.append(" + d%1$s.d * %1$s".formatted(power));
            digits.add("digit d" + power);
        }
        return "(SELECT %s AS n FROM %s) numbers WHERE n <= %s"
                .formatted(sum, String.join(", ", digits), count);
    }
}
