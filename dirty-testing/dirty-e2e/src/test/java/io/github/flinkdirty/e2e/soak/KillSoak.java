package io.github.flinkdirty.e2e.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.flinkdirty.testing.TestDatabase;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A million orders while TaskManagers and the database are killed: read = written + dirty. */
@EnabledIfSystemProperty(named = "flink.distribution", matches = ".+")
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class KillSoak {

    private enum Victim {
        TASK_MANAGER,
        MYSQLD,
        BOTH
    }

    private static final int ORDERS = 1_000_000;
    private static final int KILLS_OF_EACH_KIND = 4;
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    static Stream<Arguments> runs() {
        return Placement.chosen()
                .flatMap(
                        placement ->
                                Stream.of(System.getProperty("soak.seeds", "1,2,3").split(","))
                                        .map(
                                                seed ->
                                                        Arguments.of(
                                                                placement, Long.parseLong(seed))));
    }

    @ParameterizedTest
    @MethodSource("runs")
    void eachOrderIsWrittenOrDirtyOnce(Placement placement, long seed, @TempDir Path checkpoints)
            throws Exception {
        Random random = new Random(seed);
        try (Orders orders = new Orders(ORDERS, random);
                Site site = new Site("kills-" + seed, placement)) {
            String job = site.submit(orders, checkpoints);

            List<Victim> victims = new ArrayList<>();
            Stream.of(Victim.values())
                    .forEach(
                            victim ->
                                    victims.addAll(
                                            Collections.nCopies(KILLS_OF_EACH_KIND, victim)));
            Collections.shuffle(victims, random);
            int[] marks = random.ints(victims.size(), 1, ORDERS * 9 / 10).sorted().toArray();
            for (int i = 0; i < marks.length; i++) {
                int mark = marks[i];
                awaitWhileRunning(site, job, () -> progress(site.db, orders) >= mark);
                assertThat(orders.committed())
                        .as("the kill meets a job at work")
                        .isLessThan(ORDERS);
                kill(site, victims.get(i), random);
            }
            awaitWhileRunning(site, job, () -> orders.committed() == ORDERS);
            long restores =
                    site.cluster
                            .get("/jobs/" + job + "/checkpoints")
                            .at("/counts/restored")
                            .asLong();
            site.cluster.cancel(job);

            Audit audit = Audit.of(orders, site.db);
            long hidden = site.db.count("dirty_data_history WHERE NOT live");
            site.report(
                    String.format(
                            "seed %s, %s kills, %s more exits, %s restores, %s replayed entries"
                                    + " hidden, %s",
                            seed,
                            victims.size(),
                            site.cluster.replaced(),
                            restores,
                            hidden,
                            audit));
            assertThat(audit).isEqualTo(new Audit(ORDERS - orders.bad(), orders.bad(), 0, 0, 0));
            assertThat(hidden).as("entries that were stored, and then replayed").isPositive();
            assertThat(
                            site.cluster
                                    .get("/jobs/" + job + "/accumulators")
                                    .get("user-task-accumulators"))
                    .filteredOn(accumulator -> accumulator.get("name").asText().equals("nErrors"))
                    .extracting(accumulator -> accumulator.get("value").asLong())
                    .containsExactly(orders.bad());
            site.assertPasswordIsInNoLog();
            site.assertNoTaskManagerEndedOnOurException();
        }
    }

    private static void kill(Site site, Victim victim, Random random) {
        if (victim != Victim.TASK_MANAGER) {
            site.mysqld.kill();
        }
        if (victim != Victim.MYSQLD) {
            site.cluster.killTaskManager(random.nextInt(2));
        }
        if (victim != Victim.TASK_MANAGER) {
            site.mysqld.start();
        }
    }

    /** How far the table has got in each partition, added up. */
    private static long progress(TestDatabase db, Orders orders) {
        return Long.parseLong(
                db.rows(
                                IntStream.range(0, Orders.PARTITIONS)
                                        .map(partition -> partition * orders.perPartition())
                                        .mapToObj(
                                                first ->
                                                        String.format(
                                                                "(SELECT COALESCE(MAX(id) - %1$s,"
                                                                        + " 0) FROM orders WHERE id"
                                                                        + " BETWEEN %1$s AND %2$s)",
                                                                first,
                                                                first + orders.perPartition() - 1))
                                        .collect(Collectors.joining(" + ", "SELECT ", "")))
                        .get(0));
    }

    private static void awaitWhileRunning(Site site, String job, Callable<Boolean> condition) {
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(200))
                .failFast(
                        "The job has failed; see target/clusters.",
                        () -> site.cluster.status(job).equals("FAILED"))
                .until(
                        () -> {
                            // Flink 2.2.0 can end a TaskManager when another one is killed.
                            site.cluster.supervise();
                            return condition.call();
                        });
    }
}
