package io.github.flinkdirty.internal.limit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.internal.limit.Answer.Verdict;
import io.github.flinkdirty.internal.limit.Report.Purpose;
import io.github.flinkdirty.testing.Options;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/**
 * Plays a job of two operators against the real ledger and clients, in a random order of records,
 * reports, checkpoints, failovers, rescales and JobMaster losses. After a global failover a
 * replayed record may reach any subtask. The documented cases are kept out: each restarted subtask
 * opens within the grace, and after a JobMaster loss each operator has one subtask open before
 * records flow.
 */
class LedgerPropertyTest {

    @Property(tries = 3000, seed = "20240229")
    void neverOvershootsAndNeverTripsFalsely(
            @ForAll long seed,
            @ForAll @IntRange(min = 2, max = 200) int maxRows,
            @ForAll @IntRange(min = -2, max = 2) int surplus) {
        Job job = new Job(new Random(seed), maxRows, maxRows + surplus);
        job.run();
        assertThat(job.tripped).isEqualTo(surplus >= 0);
        assertThat(job.admitted + job.toReplay)
                .isGreaterThanOrEqualTo(Math.min(job.badRecords, maxRows - 1));
    }

    private static final class Job {

        private static final List<String> OPERATORS = List.of("parse", "sink");

        final Random random;
        final Limits limits;
        final int badRecords;
        final Map<String, Integer> attempts = new HashMap<>();
        final List<Subtask> subtasks = new ArrayList<>();
        final List<Subtask> zombies = new ArrayList<>();

        Ledger ledger = new Ledger();
        long now;
        long checkpointId;
        long openDeadline;
        long lastTicks;
        int faultsLeft = 6;

        /** The truth: admitted records that no failure has undone. */
        int admitted;

        /** Records that were admitted, undone by a failure, and have not come again yet. */
        int toReplay;

        boolean tripped;

        Job(Random random, int maxRows, int badRecords) {
            this.random = random;
            this.limits =
                    new Limits(DirtyConfig.from(Options.of("max-rows", Integer.toString(maxRows))));
            this.badRecords = badRecords;
            OPERATORS.forEach(operator -> deploy(operator, List.of()));
        }

        void run() {
            for (int step = 0; !tripped && admitted < badRecords; step++) {
                assertThat(step).as("steps without an end").isLessThan(100_000);
                Subtask subtask = subtasks.get(random.nextInt(subtasks.size()));
                int dice = random.nextInt(100);
                if (subtask.client == null) {
                    if (dice < 10) {
                        subtask.open();
                    }
                } else if (dice < 80) {
                    subtask.collect();
                } else if (dice < 85) {
                    subtask.client.tick();
                } else if (dice < 90) {
                    checkpoint();
                } else if (dice < 92 && !zombies.isEmpty()) {
                    // It may still talk to the ledger, which must not believe it once replaced.
                    var unused =
                            catchThrowable(
                                    () ->
                                            zombies.get(random.nextInt(zombies.size()))
                                                    .client
                                                    .tick());
                } else if (dice < 94 && faultsLeft-- > 0) {
                    fault();
                }
                passTime();
                assertThat(admitted).isLessThan((int) limits.maxRows);
            }
        }

        void passTime() {
            now += random.nextInt(40);
            if (now >= openDeadline) {
                subtasks.stream().filter(subtask -> subtask.client == null).forEach(Subtask::open);
            }
            if (now - lastTicks >= limits.intervalMillis) {
                lastTicks = now;
                subtasks.stream()
                        .filter(subtask -> subtask.client != null)
                        .forEach(subtask -> subtask.client.tick());
            }
        }

        void checkpoint() {
            if (subtasks.stream().allMatch(subtask -> subtask.client != null)) {
                checkpointId++;
                subtasks.forEach(subtask -> subtask.state = subtask.client.snapshot(checkpointId));
            }
        }

        void fault() {
            subtasks.stream().filter(subtask -> subtask.client == null).forEach(Subtask::open);
            openDeadline = now + limits.graceMillis / 2;
            int kind = random.nextInt(4);
            if (kind > 0) {
                subtasks.forEach(subtask -> subtask.ownReplays = 0);
            }
            for (Subtask subtask : List.copyOf(subtasks)) {
                if (kind > 0 || random.nextBoolean()) {
                    int undone = subtask.fail();
                    subtask.ownReplays += kind == 0 ? undone : 0;
                }
            }
            if (kind == 3) {
                ledger = new Ledger();
                attempts.clear();
                zombies.clear();
            }
            if (kind >= 2) {
                zombies.clear();
                for (String operator : OPERATORS) {
                    List<Subtask> old =
                            subtasks.stream()
                                    .filter(subtask -> subtask.operator.equals(operator))
                                    .toList();
                    subtasks.removeAll(old);
                    deploy(operator, old);
                    if (kind == 3) {
                        subtasks.get(subtasks.size() - 1).open();
                    }
                }
            }
        }

        void deploy(String operator, List<Subtask> old) {
            int parallelism = 1 + random.nextInt(4);
            for (int index = 0; index < parallelism; index++) {
                Subtask subtask = new Subtask(operator, index, parallelism);
                for (int i = index; i < old.size(); i += parallelism) {
                    subtask.state = subtask.state.plus(old.get(i).state);
                }
                subtasks.add(subtask);
            }
        }

        private final class Subtask {

            final String operator;
            final int index;
            final int parallelism;
            Counts state = Counts.ZERO;
            LedgerClient client;

            /** After the failover of its region alone, its records come back to it. */
            int ownReplays;

            Subtask(String operator, int index, int parallelism) {
                this.operator = operator;
                this.index = index;
                this.parallelism = parallelism;
            }

            void open() {
                int attempt = attempts.merge(operator + index, 1, Integer::sum) - 1;

                Ledger jobMaster = ledger;
                Member member =
                        new Member(
                                operator, operator, index, parallelism, attempt, checkpointId > 0);
                client =
                        new LedgerClient(
                                member,
                                limits,
                                report -> jobMaster.handle(report, now),
                                state,
                                checkpointId,
                                () -> 0,
                                () -> now);
                client.send(Purpose.OPEN);
            }

            void collect() {
                boolean replayed =
                        ownReplays > 0
                                || toReplay
                                        > subtasks.stream().mapToInt(each -> each.ownReplays).sum();
                if (!replayed && admitted + toReplay == badRecords) {
                    return;
                }
                if (client.admitLocally()) {
                    admitted++;
                    toReplay -= replayed ? 1 : 0;
                    ownReplays = Math.max(0, ownReplays - 1);
                } else {
                    tripped = client.send(Purpose.ACQUIRE).verdict == Verdict.LIMIT_REACHED;
                }
            }

            /** With a report from close(), or silently as when a TaskManager is lost. */
            int fail() {
                int undone = (int) (client.dirty() - state.total.dirty);
                admitted -= undone;
                toReplay += undone;
                if (random.nextBoolean()) {
                    client.send(Purpose.CLOSE);
                } else {
                    Subtask zombie = new Subtask(operator, index, parallelism);
                    zombie.client = client;
                    zombies.add(zombie);
                }
                client = null;
                return undone;
            }
        }
    }
}
