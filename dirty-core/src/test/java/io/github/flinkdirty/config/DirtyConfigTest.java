package io.github.flinkdirty.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdirty.testing.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.IllegalConfigurationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DirtyConfigTest {

    @Test
    void defaultsAreChunJuns() {
        DirtyConfig config = DirtyConfig.builder().build();
        assertThat(config.get(DirtyOptions.OUTPUT_TYPE)).isEqualTo("log");
        assertThat(config.get(DirtyOptions.MAX_ROWS)).isZero();
        assertThat(config.get(DirtyOptions.MAX_COLLECT_FAILED_ROWS)).isZero();
        assertThat(config.get(DirtyOptions.LOG_PRINT_INTERVAL)).isOne();
    }

    @Test
    void everySourceGivesTheSameValues() {
        Map<String, String> typed =
                Map.of(
                        "chunjun.dirty-data.output-type",
                        " JDBC ",
                        " dirty-data.max-rows",
                        "5 ",
                        "dirty-data.jdbc.table",
                        "",
                        "chunjun.dirty-data.jdbc.batch-flush-interval",
                        "2000",
                        "chunjun.dirty-data.dir",
                        "/plugins",
                        "parallelism.default",
                        "4");
        Properties properties = new Properties();
        properties.putAll(typed);
        properties.put(" dirty-data.max-rows", 5);
        ExecutionConfig execution = new ExecutionConfig();
        execution.setGlobalJobParameters(Configuration.fromMap(typed));
        DirtyConfig built =
                DirtyConfig.builder()
                        .set(DirtyOptions.OUTPUT_TYPE, "mysql")
                        .set(DirtyOptions.MAX_ROWS, 5L)
                        .set(DirtyOptions.JDBC_BATCH_FLUSH_INTERVAL, Duration.ofSeconds(2))
                        .build();

        assertThat(
                        List.of(
                                DirtyConfig.from(typed),
                                DirtyConfig.from(properties),
                                DirtyConfig.from(Configuration.fromMap(typed)),
                                DirtyConfig.from(execution.getGlobalJobParameters().toMap()),
                                built))
                .allSatisfy(
                        config -> {
                            assertThat(config.get(DirtyOptions.OUTPUT_TYPE)).isEqualTo("mysql");
                            assertThat(config.get(DirtyOptions.MAX_ROWS)).isEqualTo(5);
                            assertThat(config.get(DirtyOptions.JDBC_TABLE)).isEqualTo("dirty_data");
                            assertThat(config.get(DirtyOptions.JDBC_BATCH_FLUSH_INTERVAL))
                                    .isEqualTo(Duration.ofSeconds(2));
                        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mysql,kafka",
                " JDBC , Kafka, ",
                "mysql;kafka",
                "[mysql, 'kafka']",
                "jdbc,mysql,kafka"
            })
    void severalTypesAreReadAsPeopleAndFlinkWriteThem(String list) {
        assertThat(DirtyConfig.from(Options.of("output-type", list)).getOutputTypes())
                .containsExactly("mysql", "kafka");
    }

    @ParameterizedTest
    @ValueSource(strings = {"batch-size", "jdbc.batch-size"})
    void eitherNameOfTheBatchSizeSetsBoth(String key) {
        DirtyConfig config = DirtyConfig.from(Options.of(key, "7"));

        assertThat(config.get(DirtyOptions.BATCH_SIZE)).isEqualTo(7);
        assertThat(config.get(DirtyOptions.JDBC_BATCH_SIZE)).isEqualTo(7);
        assertThatThrownBy(
                        () ->
                                DirtyConfig.from(
                                        Options.of("batch-size", "7", "jdbc.batch-size", "8")))
                .hasMessageContaining("the same option");
    }

    @Test
    void ratioOrWindowAloneLiftsTheCountLimit() {
        assertThat(DirtyConfig.from(Options.of("max-ratio", "1%")).get(DirtyOptions.MAX_ROWS))
                .isEqualTo(-1);
        assertThat(
                        DirtyConfig.from(Options.of("window.size", "1 h", "window.max-rows", "5"))
                                .get(DirtyOptions.MAX_ROWS))
                .isEqualTo(-1);
        assertThat(
                        DirtyConfig.from(Options.of("max-ratio", "1%", "max-rows", "9"))
                                .get(DirtyOptions.MAX_ROWS))
                .isEqualTo(9);
    }

    @ParameterizedTest
    @CsvSource({
        "dirty-data.max-row, dirty-data.max-rows",
        "chunjun.dirty-data.jdbc.user, dirty-data.jdbc.username",
        "dirty_data.max-rows, dirty-data.max-rows",
        "dirty-data.maxRows, dirty-data.max-rows",
        "dirty-data.log.printInterval, dirty-data.log.print-interval"
    })
    void misspeltKeyIsRefusedWithTheNearestName(String key, String nearest) {
        assertThatThrownBy(() -> DirtyConfig.from(Map.of(key, "1")))
                .isInstanceOf(IllegalConfigurationException.class)
                .hasMessageEndingWith("Did you mean " + nearest + "?");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "max-rows | 1,000 | whole number",
                "jdbc.url | jdbc:mysql://db/x | would only be logged",
                "max-ratio | 5 | share below 1",
                "max-ratio | 0,5% | share below 1",
                "retry-time | soon | a time such as",
                "queue-size | 16 | at least 64 kb",
                "jdbc.batch-size | 0 | at least 1",
                "limit.scope | task | job or subtask",
                "limit.reset-on-resume | yes | true or false",
                "window.size | 1 h | together with",
                "window.max-rows | 5 | together with",
                "limit.check-interval | 1 min | at least twice",
                "retry-time | 999999 d | at most"
            })
    void badValueIsRefusedByName(String key, String value, String expected) {
        assertThatThrownBy(() -> DirtyConfig.from(Options.of(key, value)))
                .isInstanceOf(IllegalConfigurationException.class)
                .hasMessageContainingAll("dirty-data." + key, expected);
    }

    @Test
    void passwordsAreNeverShown() {
        DirtyConfig config =
                DirtyConfig.from(
                        Options.of(
                                "output-type",
                                "mysql",
                                "jdbc.password",
                                "hunter2",
                                "jdbc.url",
                                "jdbc:mysql://me:hunter2@db/x?password=hunter2&a=b"));
        assertThat(config.toString()).doesNotContain("hunter2").contains("@db/x", "a=b");

        assertThatThrownBy(
                        () ->
                                DirtyConfig.from(
                                        Map.of(
                                                "dirty-data.jdbc.password",
                                                "hunter2",
                                                "chunjun.dirty-data.jdbc.password",
                                                "hunter3")))
                .hasMessageContaining("set twice")
                .hasMessageNotContaining("hunter");
    }

    @Test
    void optionsPageListsExactlyTheDeclaredOptions() throws IOException {
        List<String> documented =
                Pattern.compile("(?m)^\\| `([a-z.-]+)` \\|")
                        .matcher(
                                Files.readString(Path.of("../docs/options.md"))
                                        .split("## Metrics", 2)[0])
                        .results()
                        .map(row -> "dirty-data." + row.group(1))
                        .toList();
        assertThat(documented)
                .containsExactlyInAnyOrderElementsOf(
                        DirtyOptions.ALL.stream().map(ConfigOption::key).toList());
    }
}
