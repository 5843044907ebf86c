package io.github.flinkdirty.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdirty.failure.BadRecordException;
import io.github.flinkdirty.internal.retry.Retries;
import io.github.flinkdirty.internal.retry.Staging;
import java.io.IOException;
import java.net.SocketException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class IsolationTest {

    @Property(tries = 300, seed = "19790101")
    void writtenAndDirtyPartitionTheInputInOrder(
            @ForAll long seed,
            @ForAll @IntRange(max = 600) int size,
            @ForAll @IntRange(max = 100) int badPercent)
            throws Exception {
        Random random = new Random(seed);
        List<Integer> input = IntStream.range(0, size).boxed().toList();
        Table table =
                new Table(
                        input.stream()
                                .filter(row -> random.nextInt(10_000) < badPercent * badPercent)
                                .toList());
        // Hints are right, absent or nonsense.
        table.hint = guilty -> List.of(guilty, -1, random.nextInt(size + 5)).get(random.nextInt(3));
        table.failingCalls = random.ints(random.nextInt(3), 1, 60).boxed().toList();

        table.canStage = random.nextBoolean();

        table.isolate(input, 1 + random.nextInt(600));

        assertThat(table.rows)
                .isEqualTo(input.stream().filter(row -> !table.bad.contains(row)).toList());
        assertThat(table.dirty)
                .isEqualTo(table.bad.stream().map(row -> row + ": bad " + row).toList());
        assertThat(table.countedAsWritten).isEqualTo(table.rows.size());
    }

    @Test
    void twoBadRowsInAThousandTakeFewCalls() throws Exception {
        List<Integer> input = IntStream.range(0, 1000).boxed().toList();
        Table blind = new Table(List.of(137, 802));
        Table hinting = new Table(List.of(137, 802));
        hinting.hint = guilty -> guilty;
        blind.isolate(input);
        hinting.isolate(input);
        assertThat(blind.calls).isLessThanOrEqualTo(39);
        assertThat(hinting.calls).isLessThanOrEqualTo(9);
    }

    @Test
    void batchesAreStagedOnlyWhileBadRowsKeepComing() throws Exception {
        List<Integer> input = IntStream.range(0, 10_000).boxed().toList();
        Table table =
                new Table(input.stream().filter(row -> row < 2000 && row % 100 == 7).toList());
        table.canStage = true;

        table.isolate(input, 500);

        assertThat(table.stagedCommits).isBetween(3, 8);
        assertThat(table.dirty).hasSize(20);
    }

    @Test
    void outagePastTheRetryTimeBlamesNoRow() {
        Table table = new Table(List.of());
        table.retryTime = Duration.ofMillis(100);
        table.failingCalls = IntStream.range(0, 100).boxed().toList();
        assertThatThrownBy(() -> table.isolate(List.of(1, 2)))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("retry-time");
        assertThat(table.dirty).isEmpty();
    }

    @Test
    void badRecordExceptionRejectsTheBatchAsItDoesInEveryGuard() throws Exception {
        Table table = new Table(List.of(2, 5));
        table.refusal =
                (row, guilty) ->
                        new IllegalStateException(
                                "bad " + row, new BadRecordException("too large"));

        table.isolate(List.of(1, 2, 3, 4, 5, 6));

        assertThat(table.rows).containsExactly(1, 3, 4, 6);
        assertThat(table.dirty).containsExactly("2: bad 2", "5: bad 5");
    }

    @Test
    void badRecordExceptionThatAnOutageCausedBlamesNoRow() {
        Table table = new Table(List.of(2));
        table.retryTime = Duration.ofMillis(100);
        table.refusal =
                (row, guilty) ->
                        new BadRecordException(
                                "no answer", null, new SocketException("Connection reset"));

        assertThatThrownBy(() -> table.isolate(List.of(1, 2))).hasMessageContaining("retry-time");
        assertThat(table.dirty).isEmpty();
    }

    private static final class Table
            implements BatchWriter<Integer>, Staging<Integer>, Isolation.Outcomes<Integer> {

        final List<Integer> bad;
        final List<Integer> rows = new ArrayList<>();
        final List<String> dirty = new ArrayList<>();

        IntUnaryOperator hint = guilty -> -1;
        BiFunction<Integer, Integer, Exception> refusal =
                (row, guilty) ->
                        new RejectedBatchException(
                                new Exception("bad " + row), null, hint.applyAsInt(guilty));
        List<Integer> failingCalls = List.of();
        Duration retryTime = Duration.ofMinutes(1);
        final List<Integer> staged = new ArrayList<>();
        boolean canStage;
        int stagedCommits;
        int calls;
        int countedAsWritten;

        Table(List<Integer> bad) {
            this.bad = bad;
        }

        void isolate(List<Integer> input) throws Exception {
            isolate(input, input.size());
        }

        void isolate(List<Integer> input, int batchSize) throws Exception {
            Isolation<Integer> isolation =
                    new Isolation<>(this, new Retries(retryTime, "The sink"), this);
            for (int from = 0; from < input.size(); from += batchSize) {
                isolation.write(input.subList(from, Math.min(input.size(), from + batchSize)));
            }
        }

        @Override
        public boolean canStage() {
            return canStage;
        }

        @Override
        public void commit() throws Exception {
            failIfItIsTime();
            stagedCommits++;
            rows.addAll(staged);
            staged.clear();
        }

        @Override
        public void writeBatch(List<Integer> batch) throws Exception {
            stage(batch);
            rows.addAll(staged);
            staged.clear();
        }

        private void failIfItIsTime() throws SocketException {
            if (failingCalls.contains(++calls)) {
                staged.clear();
                throw new SocketException("Connection reset");
            }
        }

        @Override
        public void stage(List<Integer> batch) throws Exception {
            failIfItIsTime();
            for (int i = 0; i < batch.size(); i++) {
                if (Collections.binarySearch(bad, batch.get(i)) >= 0) {
                    throw refusal.apply(batch.get(i), i);
                }
            }
            staged.addAll(batch);
        }

        @Override
        public void written(int records) {
            countedAsWritten += records;
        }

        @Override
        public void rejected(Integer row, RejectedBatchException rejection) {
            dirty.add(row + ": " + rejection.error.getMessage());
        }
    }
}
