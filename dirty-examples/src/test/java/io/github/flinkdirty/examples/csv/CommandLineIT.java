package io.github.flinkdirty.examples.csv;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdirty.store.EntryFilter;
import io.github.flinkdirty.store.EntryStore;
import io.github.flinkdirty.testing.Programs;
import io.github.flinkdirty.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the built jar as a script would. */
@Timeout(120)
class CommandLineIT {

    private record Result(int exitCode, List<String> out, String err) {
        String lastLine() {
            return out.get(out.size() - 1);
        }
    }

    @TempDir Path folder;

    @Test
    void demoNeedsNoServerAndAPlugInGetsTheExactBytes() throws Exception {
        Result logged = run();
        assertThat(logged.lastLine()).isEqualTo("read=8 written=5 dirty=3");
        assertThat(logged.err).contains("position: sample.csv:4", "field:    population");

        assertThat(
                        run(
                                        "--dirty-data.output-type=payloads,filesystem",
                                        "--dirty-data.filesystem.path",
                                        folder.resolve("store").toString(),
                                        "--dirty-data.payloads.folder",
                                        folder.resolve("dirty").toString())
                                .exitCode)
                .isZero();
        try (Stream<Path> files = Files.list(folder.resolve("dirty"))) {
            assertThat(files)
                    .hasSize(3)
                    .anySatisfy(file -> assertThat(file).hasContent("6,Lakemoor,77000"));
        }
        try (EntryStore store = EntryStore.open(folder.resolve("store").toString(), Map.of())) {
            assertThat(store.newest(EntryFilter.ALL, 9))
                    .map(stored -> stored.getEntry().getPosition())
                    .containsExactly("sample.csv:7", "sample.csv:6", "sample.csv:4");
        }
    }

    @Test
    void rowsThatParsingOrTheTableRejectsAreInTheViewWithLineAndField() throws Exception {
        try (TestDatabase db = TestDatabase.create()) {
            Result result = load(db, "--parallelism", "4");
            assertThat(result.lastLine()).isEqualTo("read=1200 written=1192 dirty=8");
            assertThat(db.count("t")).isEqualTo(1192);
            assertThat(
                            db.rows(
                                    "SELECT CAST(SUBSTRING_INDEX(position, ':', -1) AS SIGNED)"
                                            + " line, stage, field_name, dirty_data FROM dirty_data"
                                            + " ORDER BY line"))
                    .hasSize(8)
                    .startsWith("151|parse|size|150,#N/A", "301|parse|size|300,#N/A")
                    .contains("701|sink|size|700,999");
        }
    }

    @Test
    void sqlFileRunsFromTheJar() throws Exception {
        Path rows = Files.writeString(folder.resolve("rows.csv"), "1\nx\n3\n");
        Path script =
                Files.writeString(
                        folder.resolve("load.sql"),
                        """
                        CREATE TABLE n (n INT) WITH ('connector' = 'dirty', 'dirty.connector' = 'filesystem', 'path' = '%s', 'format' = 'csv');
                        CREATE TABLE nowhere (n INT) WITH ('connector' = 'blackhole');
                        INSERT INTO nowhere SELECT n FROM n;
                        """
                                .formatted(rows.toUri()));
        assertThat(run("--sql", script.toString()).lastLine())
                .isEqualTo("read=3 written=? dirty=1");
    }

    @Test
    void limitFailsTheJobOnceDespiteARestartStrategy() throws Exception {
        try (TestDatabase db = TestDatabase.create()) {
            Result result =
                    load(
                            db,
                            "--checkpoint-interval",
                            "200ms",
                            "--chunjun.dirty-data.max-rows",
                            "3");
            assertThat(result.exitCode).isOne();
            assertThat(result.err)
                    .contains(
                            "records, 3, has reached dirty-data.max-rows = 3", "record:   450,#N/A")
                    .doesNotContain("\tat ");
            assertThat(db.rows("SELECT dirty_data, fatal FROM dirty_data_history"))
                    .containsExactly("150,#N/A|0", "300,#N/A|0", "450,#N/A|1");
            assertThat(db.count("dirty_data_writer WHERE attempt > 0")).isZero();
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--dirty-data.max-row 5 | Did you mean dirty-data.max-rows?",
                "--input nowhere.csv --columns a:int | nowhere.csv is not a file",
                "--paralelism 2 | Unknown argument --paralelism",
                "--target-table t | go together"
            })
    void wrongCallExitsWithTwo(String arguments, String reason) throws Exception {
        Result result = run(arguments.split(" ", -1));
        assertThat(result.exitCode).isEqualTo(2);
        assertThat(result.err).contains(reason).hasLineCount(1);
    }

    private Result load(TestDatabase db, String... more) throws Exception {
        db.execute("CREATE TABLE t (id INT PRIMARY KEY, size TINYINT)");
        Stream<String> rows =
                IntStream.range(1, 1201)
                        .mapToObj(
                                n ->
                                        n
                                                + ","
                                                + (n == 700
                                                        ? "999"
                                                        : n % 150 == 0 && n < 1200 ? "#N/A" : "1"));
        Path file =
                Files.write(
                        folder.resolve("_my rows.csv"),
                        Stream.concat(Stream.of("id,size"), rows).toList());
        List<String> arguments =
                new ArrayList<>(
                        List.of(
                                "--input",
                                file.toString(),
                                "--columns",
                                "id:int,size:int",
                                "--target-url",
                                db.urlWithAccount(),
                                "--target-table",
                                "t"));
        db.options().forEach((key, value) -> Collections.addAll(arguments, "--" + key, value));
        Collections.addAll(arguments, more);
        return run(arguments.toArray(String[]::new));
    }

    private Result run(String... arguments) throws Exception {
        List<String> command =
                new ArrayList<>(
                        List.of(
                                Programs.java(),
                                "-XX:TieredStopAtLevel=1",
                                "-jar",
                                "target/dirty-examples.jar"));
        Collections.addAll(command, arguments);
        Path out = folder.resolve("out");
        Path err = folder.resolve("err");
        int exitCode =
                new ProcessBuilder(command)
                        .redirectOutput(out.toFile())
                        .redirectError(err.toFile())
                        .start()
                        .waitFor();
        return new Result(exitCode, Files.readAllLines(out), Files.readString(err));
    }
}
