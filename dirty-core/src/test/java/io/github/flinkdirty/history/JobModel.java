package io.github.flinkdirty.history;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Flink, as far as history goes. Its state holds the very entries that it has seen, so it knows
 * which must be live without any rule.
 */
final class JobModel {

    record Entry(Writer writer, int number, long epoch, long millis) {}

    /** What a subtask puts into a checkpoint. */
    record State(Writer writer, long jobKeySince, Set<Entry> entries) {}

    /** Flink keeps no state of a finished subtask, but its records do not come again. */
    record Snapshot(String runKey, long id, int parallelism, List<State> states, Set<Entry> done) {}

    final Set<Writer> writers = new HashSet<>();
    final List<Entry> entries = new ArrayList<>();
    final List<Snapshot> snapshots = new ArrayList<>();
    final List<Run> runs = new ArrayList<>();
    private final Random random;
    private long now = 1000;

    JobModel(Random random) {
        this.random = random;
    }

    /** The entries of each run that has shown life since the last other one began. */
    Set<Entry> expected() {
        return expectedWithout("");
    }

    Set<Entry> expectedWithout(String runKey) {
        long lastStart = runs.get(runs.size() - 1).start;
        return runs.stream()
                .filter(run -> run.active >= lastStart && !run.key.equals(runKey))
                .flatMap(Run::entries)
                .collect(Collectors.toSet());
    }

    final class Run {

        final String key = "run" + runs.size();
        final List<Subtask> subtasks = new ArrayList<>();
        final long start = now + 1;
        long active;

        private Snapshot latest;
        private long latestId;
        private long nextId;
        private int graph;
        private Set<Entry> done;

        /** A savepoint that the State Processor API has rewritten has the id 0. */
        Run(Snapshot from, int parallelism, boolean rewritten) {
            latest = from;
            latestId = rewritten ? 0 : from.id;
            nextId = latestId + 1;
            runs.add(this);
            restart(parallelism, true);
        }

        Stream<Entry> entries() {
            return Stream.concat(
                    done.stream(), subtasks.stream().flatMap(subtask -> subtask.seen.stream()));
        }

        void collect(int index) {
            Subtask subtask = subtasks.get(index);
            if (!subtask.finished) {
                active = ++now;
                Entry entry = new Entry(subtask.writer, entries.size(), subtask.epoch, active);
                subtask.seen.add(entry);
                entries.add(entry);
            }
        }

        /** A failover goes back to the last checkpoint, and passes savepoints by. */
        void snapshot(boolean isCheckpoint) {
            long id = nextId++;
            List<State> states = new ArrayList<>();
            Set<Entry> allDone = new HashSet<>(done);
            for (Subtask subtask : subtasks) {
                subtask.epoch = id;
                if (subtask.finished) {
                    allDone.addAll(subtask.seen);
                } else {
                    states.add(
                            new State(subtask.writer, subtask.keySince, Set.copyOf(subtask.seen)));
                }
            }
            Snapshot snapshot = new Snapshot(key, id, subtasks.size(), states, allDone);
            snapshots.add(snapshot);
            if (isCheckpoint) {
                latest = snapshot;
                latestId = id;
            }
        }

        /**
         * A subtask ends after a last checkpoint. One is left, or the operator would not reopen.
         */
        void finish(int index) {
            if (subtasks.stream().filter(subtask -> !subtask.finished).count() > 1) {
                snapshot(true);
                subtasks.get(index).finished = true;
            }
        }

        void restart(int parallelism, boolean newGraph) {
            List<Subtask> before = List.copyOf(subtasks);
            graph += newGraph ? 1 : 0;
            done = latest.done;
            subtasks.clear();
            for (int index = 0; index < parallelism; index++) {
                int attempt = newGraph ? 0 : before.get(index).writer.getAttempt() + 1;
                subtasks.add(open(index, parallelism, attempt));
            }
        }

        void restartRegion(int index) {
            Subtask failed = subtasks.get(index);
            if (latest.states.size() == latest.parallelism
                    && latest.parallelism == subtasks.size()
                    && !failed.finished) {
                subtasks.set(index, open(index, subtasks.size(), failed.writer.getAttempt() + 1));
            }
        }

        private Subtask open(int index, int parallelism, int attempt) {
            // After a rescale a subtask may get the state of any other.
            int shift = latest.parallelism == parallelism ? 0 : (int) latest.id;
            List<State> states =
                    IntStream.range(0, latest.states.size())
                            .filter(i -> (i + shift) % parallelism == index)
                            .mapToObj(latest.states::get)
                            .toList();
            Optional<State> oldest =
                    states.stream().min(Comparator.comparingLong(State::jobKeySince));
            active = ++now;
            Writer.Builder writer =
                    Writer.builder(Instant.ofEpochMilli(active))
                            .keys(oldest.map(state -> state.writer.getJobKey()).orElse(key), key)
                            .subtask(index, parallelism)
                            .attempt("graph" + graph, attempt)
                            .restored(latestId);
            if (!states.isEmpty()) {
                writer.origin(
                        latest.runKey,
                        latest.id,
                        states.stream().map(state -> state.writer.getId()).toList());
            }
            Subtask subtask = new Subtask();
            subtask.writer = writer.build();
            subtask.keySince = oldest.map(State::jobKeySince).orElse(latestId);
            subtask.epoch = latestId;
            states.forEach(state -> subtask.seen.addAll(state.entries));
            writers.add(subtask.writer);
            return subtask;
        }
    }

    static final class Subtask {
        final Set<Entry> seen = new HashSet<>();
        Writer writer;
        long keySince;
        long epoch;
        boolean finished;
    }

    Run start(int parallelism) {
        return new Run(new Snapshot("", 0, 0, List.of(), Set.of()), parallelism, false);
    }

    /** Does one thing at random to one of the running jobs, and says what. */
    String step(List<Run> running, boolean mayFinish) {
        Run run = running.get(random.nextInt(running.size()));
        int subtask = random.nextInt(run.subtasks.size());
        int parallelism = random.nextBoolean() ? run.subtasks.size() : 1 + random.nextInt(5);
        int choice = random.nextInt(20);
        switch (choice) {
            case 0, 1 -> run.snapshot(true);
            case 2, 3 -> run.snapshot(false);
            case 4 -> run.restart(run.subtasks.size(), false);
            case 5 -> run.restartRegion(subtask);
            case 6 -> run.restart(parallelism, true);
            case 7, 8, 9 -> {
                if (!snapshots.isEmpty()) {
                    // The last snapshot is a resume, any other a rollback; with 9 it is a fork.
                    int from =
                            choice == 7 ? snapshots.size() - 1 : random.nextInt(snapshots.size());
                    running.add(new Run(snapshots.get(from), parallelism, random.nextInt(5) == 0));
                    running.removeIf(other -> other == run && choice != 9);
                }
            }
            case 10 -> running.removeIf(other -> other == run && running.size() > 1);
            case 11 -> {
                if (mayFinish) {
                    run.finish(subtask);
                }
            }
            default -> run.collect(subtask);
        }
        return run.key + ":" + choice + "/" + subtask + "/" + parallelism;
    }
}
