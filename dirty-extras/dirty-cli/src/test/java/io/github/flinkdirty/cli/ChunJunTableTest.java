package io.github.flinkdirty.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.flinkdirty.store.EntryFilter;
import io.github.flinkdirty.store.EntryStore;
import io.github.flinkdirty.store.EntryStore.Detail;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ChunJunTableTest {

    private Fixture cli;

    @AfterEach
    void drop() {
        if (cli != null) {
            cli.close();
        }
    }

    @BeforeEach
    void fill() throws SQLException {
        cli = new Fixture();
        String error = "java.lang.NumberFormatException: x\\n\\tat a.B.c";
        cli.db.execute(
                "CREATE TABLE old (job_id VARCHAR(32) NOT NULL, job_name VARCHAR(255) NOT NULL,"
                    + " operator_name VARCHAR(255) NOT NULL, dirty_data TEXT NOT NULL,"
                    + " error_message TEXT, field_name VARCHAR(255), create_time TIMESTAMP(6) NOT"
                    + " NULL, KEY (create_time)) CHARSET latin1",
                "SET time_zone = '+02:00'",
                "INSERT INTO old VALUES ('j', 'sync', 'src', 'café', '"
                        + error
                        + "', 'n', '2020-03-01 14:00:00.123999'),"
                        + " ('j', 'sync', 'src', 'twin', '"
                        + error
                        + "', 'n', '2020-03-01 14:00:00.123999'),"
                        + " ('k', 'sync', 'sink', 'late', NULL, NULL, '2020-03-02 14:00:00')");
    }

    @Test
    void isSummarizedAndFiltered() throws IOException {
        JsonNode summary = cli.run("summary", "--table", "old", "--json").json();
        assertThat(summary.get("total").asInt()).isEqualTo(3);
        assertThat(summary.get("firstSeen").asText()).isEqualTo("2020-03-01T12:00:00.123Z");
        assertThat(summary.at("/groups/0/cause").asText())
                .isEqualTo("java.lang.NumberFormatException");
        assertThat(summary.at("/groups/1/latest/preview").asText()).isEqualTo("late");
        assertThat(
                        cli.run("export", "--table", "old", "--cause", "NumberFormatException")
                                .out()
                                .lines())
                .hasSize(2);
        assertThat(
                        cli.run(
                                        "export",
                                        "--table",
                                        "old",
                                        "--since",
                                        "2020-03-02",
                                        "--status",
                                        "open")
                                .out()
                                .lines())
                .hasSize(1);
        assertThat(cli.run("report", "--table", cli.db.name() + ".old").out())
                .contains("<b>3</b>entries");
    }

    @Test
    void eachListedRowCanBeShown() throws IOException {
        List<String> ids =
                cli.run("list", "--table", "old", "--json").json().findValuesAsText("id");
        assertThat(ids.stream().map(id -> cli.run("show", id, "--table", "old", "--raw").out()))
                .containsExactlyInAnyOrder("late", "café", "twin");
        assertThat(cli.run("show", ids.get(1), "--table", "old").out())
                .contains("trace:\n    at a.B.c");
    }

    @Test
    void aScanCanBeLeftHalfway() throws IOException {
        try (EntryStore store = EntryStore.open(cli.db.urlWithAccount(), Map.of("table", "old"))) {
            // More often than the pool has connections.
            for (int i = 0; i < 5; i++) {
                try (EntryStore.Cursor cursor = store.scan(EntryFilter.ALL, Detail.PAYLOAD, null)) {
                    assertThat(cursor.nextPage().orElseThrow()).hasSize(1);
                }
            }
            assertThat(store.newest(EntryFilter.ALL, 9)).hasSize(3);
        }
    }

    @Test
    void isNeverChanged() {
        assertThat(cli.run("purge", "--older-than", "1d", "--table", "old").err())
                .contains("only read");
        assertThat(cli.db.count("old")).isEqualTo(3);
    }
}
