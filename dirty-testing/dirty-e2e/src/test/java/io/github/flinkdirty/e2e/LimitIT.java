package io.github.flinkdirty.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.flinkdirty.testing.Options;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LimitIT {

    private static final int RUNS = Boolean.getBoolean("test.long") ? 20 : 2;

    @ParameterizedTest
    @CsvSource({"parse, 1", "parse, 4", "parse, 8", "twoOperators, 4"})
    void limitOfAThousandAdmitsExactly999(String name, int parallelism) throws Exception {
        for (int run = 0; run < RUNS; run++) {
            try (Job job =
                    limited(name, "1000").flink("parallelism.default", parallelism).start()) {
                assertThat(job.fatalFailure())
                        .contains("records, 1000, has reached dirty-data.max-rows = 1000");
                assertThat(job.probe.entries)
                        .hasSize(1000)
                        .filteredOn(entry -> entry.startsWith("fatal"))
                        .hasSize(1);
                assertThat(job.probe.opens).as("no restart").allMatch(open -> open.endsWith("#0"));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"parse, 1", "parse, 4", "parse, 8", "twoOperators, 4"})
    void jobWith999BadRecordsFinishes(String name, int parallelism) throws Exception {
        for (int run = 0; run < RUNS; run++) {
            try (Job job =
                    limited(name, "1000")
                            .with("records", 9999)
                            .flink("parallelism.default", parallelism)
                            .start()) {
                assertThat(job.finish()).isEqualTo(999);
            }
        }
    }

    @Test
    void fourSubtasksWithThreeBadRecordsEach() throws Exception {
        assertThat(limited("parse", "12").with("records", 120).start().fatalFailure())
                .contains("max-rows = 12");
        assertThat(limited("parse", "13").with("records", 120).start().finish()).isEqualTo(12);
    }

    @Test
    void metricsGiveTheJobWideTotal() throws Exception {
        Job job = limited("twoOperators", "5000").start();
        job.finish();
        await().until(
                        () ->
                                LastValues.of(job.id(), "blockedTimeMs").count() == 8
                                        && LastValues.of(job.id(), "count").sum() == Job.BAD);
        await().untilAsserted(
                        () -> {
                            assertThat(LastValues.of(job.id(), "jobCount").max()).hasValue(Job.BAD);
                            assertThat(LastValues.of(job.id(), "countPerSecond").sum())
                                    .isEqualTo(Job.BAD);
                            assertThat(LastValues.of(job.id(), "collectFailedCount"))
                                    .hasSize(8)
                                    .containsOnly(0L);
                            assertThat(LastValues.of(job.id(), "queueFill")).hasSize(8);
                            assertThat(LastValues.of(job.id(), "storedCount").sum())
                                    .isEqualTo(Job.BAD);
                            assertThat(LastValues.of(job.id(), "failedCount"))
                                    .hasSize(8)
                                    .containsOnly(0L);
                        });
    }

    @Test
    void budgetsAreSeparateOnlyIfNamed() throws Exception {
        assertThat(
                        limited("twoOperators", "1001")
                                .with("second.max-rows", 1002)
                                .start()
                                .fatalFailure())
                .contains("max-rows 1001", "max-rows 1002");
        assertThat(
                        limited("twoOperators", "1001")
                                .with("second.max-rows", 1002)
                                .with("second.limit.budget", "own")
                                .start()
                                .finish())
                .isEqualTo(Job.BAD);
    }

    @Test
    void subtaskScopeCountsEachAlone() throws Exception {
        assertThat(
                        limited("parse", "501")
                                .with("dirty-data.limit.scope", "subtask")
                                .start()
                                .finish())
                .isEqualTo(Job.BAD);
    }

    @ParameterizedTest
    @ValueSource(strings = {"parse", "connector"})
    void shareIsJudgedAtEndOfInputOverAllSubtasks(String name) throws Exception {
        // No subtask has the sample alone, and no report is due before the end.
        Function<String, Job> withRatio =
                ratio ->
                        new Job(
                                name,
                                Options.of(
                                        "max-ratio",
                                        ratio,
                                        "min-sample",
                                        "" + Job.RECORDS,
                                        "limit.check-interval",
                                        "1 h",
                                        "limit.restart-grace",
                                        "2 h"));
        assertThat(withRatio.apply("10%").start().finish()).isEqualTo(Job.BAD);
        assertThat(withRatio.apply("9.9%").start().fatalFailure())
                .contains("2000 of 20000 records");
    }

    @Test
    void shareAndWindowStopAJobThatWouldRunOn() throws Exception {
        assertThat(endless("max-ratio", "5%").fatalFailure()).contains("dirty-data.max-ratio = 5%");
        assertThat(endless("window.size", "1 h", "window.max-ratio", "5%").fatalFailure())
                .contains("dirty-data.window.max-ratio = 5%");
        assertThat(endless("window.size", "1 h", "window.max-rows", "50").fatalFailure())
                .contains("dirty-data.window.max-rows = 50");
    }

    private static Job endless(String... options) throws Exception {
        return new Job("parse", Options.of(options))
                .with("records", Long.MAX_VALUE / 2)
                .with("dirty-data.limit.check-interval", 100)
                .start();
    }

    private static Job limited(String name, String maxRows) {
        return new Job(name, Options.of("max-rows", maxRows));
    }
}
