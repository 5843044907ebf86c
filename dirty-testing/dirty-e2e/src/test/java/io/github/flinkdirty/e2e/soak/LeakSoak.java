package io.github.flinkdirty.e2e.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.flinkdirty.testing.Programs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A session cluster outlives its jobs, so whatever a job leaves behind adds up. */
@EnabledIfSystemProperty(named = "flink.distribution", matches = ".+")
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class LeakSoak {

    private static final int JOBS = Integer.getInteger("soak.jobs", 30);
    private static final int SLOTS_PER_TASK_MANAGER = 2;

    private static final String PLAIN_JOB = "io.github.flinkdirty.e2e.jobs.PlainShuffleJob";

    private static final String NEW_CONNECTION_FOR_EACH_JOB =
            "taskmanager.network.tcp-connection.enable-reuse-across-jobs: false";

    private static final Pattern OUR_THREAD =
            Pattern.compile("(?m)^\"((?:dirty-|mysql-cj|MySQL)[^\"]*)\"");
    private static final Pattern JOB_CLASS_LOADERS =
            Pattern.compile("(\\d+) +\\d+ +org.apache.flink.util.ChildFirstClassLoader\\n");

    /**
     * What the JobManager, the TaskManagers and the database hold of the jobs that use the library.
     */
    private record Held(List<String> threads, long connections, long classLoaders) {}

    static Stream<Placement> placements() {
        return Placement.chosen();
    }

    @ParameterizedTest
    @MethodSource("placements")
    void cancelledJobsLeaveNothingBehind(Placement placement, @TempDir Path checkpoints)
            throws Exception {
        try (Orders orders = new Orders(100_000, new Random(1));
                Site site = new Site("leaks", placement, NEW_CONNECTION_FOR_EACH_JOB)) {
            startNetworkThreads(site, placement);

            for (int i = 0; i < JOBS; i++) {
                String job = site.submit(orders, checkpoints);
                await().atMost(Duration.ofMinutes(2))
                        .pollInterval(Duration.ofMillis(200))
                        .ignoreExceptions()
                        .until(
                                () ->
                                        site.db
                                                        .rows(
                                                                "SELECT DISTINCT stage FROM"
                                                                    + " dirty_data WHERE job_id = '"
                                                                        + job
                                                                        + "'")
                                                        .size()
                                                == 2);
                if (i == 0) {
                    Held running = held(site);
                    assertThat(running.threads())
                            .anyMatch(name -> name.startsWith("dirty-consumer"));
                    assertThat(running.connections()).isPositive();
                    assertThat(running.classLoaders()).isPositive();
                }
                site.cluster.cancel(job);
            }

            // A driver in lib belongs to its TaskManager, and so does its one cleanup thread.
            Held nothing =
                    new Held(
                            Collections.nCopies(
                                    placement == Placement.LIB_FOLDER ? 2 : 0,
                                    "mysql-cj-abandoned-connection-cleanup"),
                            0,
                            0);
            try {
                await().atMost(Duration.ofMinutes(1))
                        .untilAsserted(() -> assertThat(held(site)).isEqualTo(nothing));
            } catch (ConditionTimeoutException e) {
                for (long pid : site.cluster.pids()) {
                    jcmd(pid, "GC.heap_dump " + site.folder.resolve(pid + ".hprof"));
                }
                throw new AssertionError("The heap dumps are in " + site.folder, e);
            }
            site.report(JOBS + " jobs cancelled, " + nothing);
        }
    }

    /**
     * A TaskManager has a network client thread for each slot. Each starts with a new connection,
     * and keeps the class loader of the job that made it. So jobs without the library start them
     * all; with reused connections, the second would start whenever the first connection breaks.
     */
    private static void startNetworkThreads(Site site, Placement placement) {
        for (int i = 0; i < SLOTS_PER_TASK_MANAGER; i++) {
            String job = site.cluster.submit(placement.jobJar(), PLAIN_JOB, Map.of());
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> site.cluster.status(job), "FINISHED"::equals);
        }
    }

    private static Held held(Site site) {
        List<String> threads = new ArrayList<>();
        long classLoaders = 0;
        for (long pid : site.cluster.pids()) {
            OUR_THREAD
                    .matcher(jcmd(pid, "Thread.print"))
                    .results()
                    .forEach(thread -> threads.add(thread.group(1)));
            // The histogram follows a full collection.
            classLoaders +=
                    JOB_CLASS_LOADERS
                            .matcher(jcmd(pid, "GC.class_histogram"))
                            .results()
                            .mapToLong(line -> Long.parseLong(line.group(1)))
                            .sum();
            classLoaders -=
                    jcmd(pid, "VM.class_hierarchy " + PLAIN_JOB)
                            .lines()
                            .filter(line -> line.contains(PLAIN_JOB + "/"))
                            .count();
        }
        return new Held(
                threads,
                site.db.count("information_schema.processlist WHERE user = '" + Site.ACCOUNT + "'"),
                classLoaders);
    }

    private static String jcmd(long pid, String command) {
        return Programs.run(
                Path.of(Programs.java()).resolveSibling("jcmd").toString(), "" + pid, command);
    }
}
