package io.github.flinkdirty.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadingTest {

    private static Fixture cli;

    @BeforeAll
    static void create() throws SQLException {
        cli = new Fixture();
    }

    @AfterAll
    static void drop() {
        if (cli != null) {
            cli.close();
        }
    }

    @BeforeEach
    void fill() {
        cli.db.execute("DELETE FROM dirty_data_entry", "DELETE FROM dirty_data_writer");
        cli.writer(1, "orders", "parse");
        cli.writer(2, "orders", "insert: Writer");
        cli.writer(3, "users", "parse");
        cli.writer(4, "clean", "parse");
        cli.entries(1, 3, 0, 1, "amount");
        cli.entries(1, 2, 10, 2, "amount");
        cli.entries(1, 1, 30, 1, "hidden");
        cli.entries(2, 2, 5, -3, "id");
        cli.entries(3, 1, 20, 1, "Amount");
        cli.db.execute(
                "UPDATE dirty_data_writer SET cutoff_epoch = 6 WHERE id = 1",
                "UPDATE dirty_data_entry SET status = 'replayed' WHERE writer_id = 1 AND seq = 1");
    }

    @Test
    void passwordInAUrlThatCannotBeReadIsNotShown() {
        assertThat(
                        Fixture.run(
                                        Map.of(
                                                "DIRTY_URL",
                                                "jdbc:mysql://me:hunter2#x@127.0.0.1/x"),
                                        false,
                                        "list")
                                .err())
                .contains("me:******@")
                .doesNotContain("hunter2");
    }

    @Test
    void summaryCountsLiveEntriesByFailureAndTime() throws IOException {
        Fixture.Result result = cli.run("summary", "--json");
        assertThat(result.out()).contains("\"total\": 8", "\"open\": 7", "\"replayed\": 1");
        JsonNode groups = result.json().get("groups");
        assertThat(groups)
                .extracting(group -> group.get("field").asText() + " " + group.get("count"))
                .containsExactly("amount 5", "id 2", "Amount 1");
        assertThat(groups.at("/0/firstSeen").asText()).isEqualTo("2020-03-01T12:00:00.000Z");
        assertThat(groups.at("/0/lastSeen").asText()).isEqualTo("2020-03-01T12:11:00.000Z");
        assertThat(groups.at("/0/latest/id").asText()).isEqualTo("1-5");
        assertThat(groups.at("/0/timeline").toString()).startsWith("[2,1,0,0,0,2,0");
        assertThat(cli.run("summary", "--limit", "1").out())
                .contains("█▄···█·", "... and 3 entries of other causes")
                .doesNotContain("limit.\n");
    }

    @ParameterizedTest
    @CsvSource({
        "--job,id-orders,7",
        "--job,users,1",
        "--job,clean,0",
        "--operator,insert,2",
        "--stage,sink,2",
        "--field,id,2",
        "--field,x' OR 'a'='a,0",
        "--cause,NumberFormatException,6",
        "--cause,java.sql.SQLException,2",
        "--cause,fffffffffffffffd,2",
        "--cause,Exception,0",
        "--status,Open,7",
        "--since,1h,0",
        "--since,2020-03-01,8",
        "--since,2020-03-01 12:10,3",
        "--since,2020-03-01T13:11:00+01:00,2",
        "--until,2020-03-01T12:02:00Z,2"
    })
    void allCommandsAgreeOnAFilter(String option, String value, int count) throws IOException {
        assertThat(cli.run("summary", option, value, "--json").json().get("total").asInt())
                .isEqualTo(count);
        assertThat(cli.run("list", option, value, "--json").json()).hasSize(count);
        assertThat(cli.run("export", option, value).out().lines()).hasSize(count);
        assertThat(cli.run("report", option, value).out()).contains("<b>" + count + "</b>entries");
    }

    @Test
    void summarySaysOnWhichEntryAJobDied() throws IOException {
        cli.db.execute(
                "UPDATE dirty_data_writer SET limit_reached = 'max-rows = 7' WHERE id = 1",
                "UPDATE dirty_data_entry SET fatal = 1 WHERE writer_id = 2 AND seq = 2");
        assertThat(cli.run("summary").out())
                .containsOnlyOnce("Job orders (id-orders) died on its limit.")
                .contains(
                        "max-rows = 7", "The fatal entry is 2-2, of 2020-03-01 12:06:00, at in:2.");
        assertThat(cli.run("summary", "--json").json().at("/limitsReached/0/entry/id").asText())
                .isEqualTo("2-2");
        assertThat(cli.run("report").out()).contains("died on its limit");
        assertThat(cli.run("summary", "--job", "users").out()).doesNotContain("died");
    }

    @Test
    void listMergesTheWritersNewestFirst() throws IOException {
        Fixture.Result result = cli.run("list", "--limit", "5", "--json");
        assertThat(result.json().findValuesAsText("id"))
                .containsExactly("3-1", "1-5", "1-4", "2-2", "2-1");
        assertThat(result.err()).contains("older entries");
    }

    @Test
    void showGivesTheWholeEntry() {
        assertThat(cli.run("show", "1-4").out())
                .contains("position: in:4", "message:  why", "payload:  row", "    at x.Y.z");
        assertThat(cli.run("show", "1-6").out()).contains("superseded");
    }

    @Test
    void aFailedExportLeavesTheOldFile(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("out.csv");
        assertThat(cli.run("export", "-o", file.toString()).err()).contains("Exported 8 entries.");
        assertThat(cli.run("export", "-o", file.toString(), "--job", "typo").exit()).isEqualTo(1);
        assertThat(Files.readAllLines(file)).hasSize(9).first().asString().startsWith("id,time,");
        assertThat(folder.toFile().list()).containsExactly("out.csv");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    1 | show 9-9                   | has no entry 9-9
                    1 | summary --job typo         | no job with the id or name 'typo'
                    1 | --table nope list          | does not exist
                    1 | list --table dirty_data_cause | neither flink-dirty's view nor a ChunJun table
                    2 | show 17                    | Ids look like
                    2 | list --since 5             | neither an age
                    2 | list --since 2020-02-30    | neither an age
                    2 | list --limit 0             | from 1 to 1000
                    2 | sumary                     | Did you mean
                    2 | list --password=hunter2    | DIRTY_PASSWORD
                    2 | list -phunter2             | DIRTY_PASSWORD
                    2 | list --url mysql://a:hunter2@127.0.0.1/d | Expected jdbc:mysql://
                    2 | discard                    | or --all
                    2 | purge                      | --older-than
                    2 | purge --older-than 3m      | minutes or months
                    """)
    void namesTheCauseOfAFailure(int exit, String command, String message) {
        Fixture.Result result = cli.run(command.split(" "));
        assertThat(result.exit()).isEqualTo(exit);
        assertThat(result.err()).contains(message).doesNotContain("hunter2", "\tat ");
        assertThat(result.bytes()).isEmpty();
    }

    @Test
    void aWrongPasswordIsNotShown() {
        String url = cli.db.urlWith("password=hunter2");
        Fixture.Result result =
                Fixture.run(Map.of(), false, "--url", url, "list", "--user", cli.db.user());
        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.err()).contains("Access denied").doesNotContain("hunter2");
    }
}
