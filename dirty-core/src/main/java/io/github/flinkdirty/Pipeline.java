package io.github.flinkdirty;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.config.DirtyOptions;
import io.github.flinkdirty.failure.DirtyHandlingException;
import io.github.flinkdirty.failure.NoRestartException;
import io.github.flinkdirty.internal.capture.EntryAssembler;
import io.github.flinkdirty.internal.capture.PendingEntry;
import io.github.flinkdirty.internal.flink.DaemonThreads;
import io.github.flinkdirty.internal.flink.TaskContext;
import io.github.flinkdirty.internal.limit.Counts;
import io.github.flinkdirty.internal.limit.SubtaskLimit;
import io.github.flinkdirty.internal.mask.Masking;
import io.github.flinkdirty.internal.retry.Backoff;
import io.github.flinkdirty.text.Texts;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running manager: the queue, limit and consumer thread of one subtask, wired together. */
final class Pipeline {

    private static final Logger LOG = LoggerFactory.getLogger(DirtyManager.class);

    private final DirtyConfig config;
    private final TaskContext task;
    private final DirtyDataCollector collector;
    private final DirtyMetrics metrics;
    private final Recovery recovery;
    private final EntryQueue queue;
    private final SubtaskLimit limit;
    private final EntryAssembler assembler;
    private final FailedEntries failed;
    private final Intake intake;
    private final ConsumerLoop consumer;
    private final ExecutorService pool;

    Pipeline(
            DirtyConfig config,
            TaskContext task,
            DirtyDataCollector collector,
            DirtyMetrics metrics,
            Recovery recovery) {
        this.config = config;
        this.task = task;
        this.collector = collector;
        this.metrics = metrics;
        this.recovery = recovery;
        AtomicLong attempts = new AtomicLong();
        queue = new EntryQueue(config, () -> attempts.get() + collector.storedSingly());
        limit = new SubtaskLimit(config, task, recovery.counts, recovery.restoredFrom);
        assembler =
                new EntryAssembler(
                        task.jobId(), task.jobName(), task.operatorName(), Masking.of(config));
        failed = new FailedEntries(config, metrics, queue);
        intake = new Intake(queue, limit, assembler, metrics, recovery.restoredFrom.orElse(0));
        consumer =
                new ConsumerLoop(
                        queue,
                        assembler,
                        new Delivery(
                                collector,
                                new Backoff(config.get(DirtyOptions.RETRY_TIME)),
                                failed,
                                attempts));
        pool = Executors.newSingleThreadExecutor(DaemonThreads.named("dirty-consumer", task));
    }

    void start() throws InterruptedException {
        metrics.restore(recovery.counts.total.dirty, recovery.failed);
        metrics.register(task, queue, limit);
        // The ledger comes first, because it turns away a zombie before that touches the store.
        limit.open();
        collector.initializeConsumer(
                new SubtaskContext(task, recovery.lineage, limit::reached), intake, consumer);
        pool.execute(collector::run);
        consumer.awaitOpen(collector.type());
    }

    void countClean() throws InterruptedException {
        limit.countClean();
        intake.throwIfStopped();
    }

    void flush() throws InterruptedException {
        queue.awaitDrained();
        intake.throwIfStopped();
    }

    void finish() throws InterruptedException {
        // First, so that other subtasks do not wait for this one's lease while it drains.
        limit.endInput();
        flush();
    }

    DirtyState snapshot(long checkpointId) throws InterruptedException {
        Counts counts = intake.startEpoch(checkpointId);
        flush();
        return recovery.next(checkpointId, metrics.read(metrics.failed()), counts);
    }

    void fail(RuntimeException failure) {
        queue.fail(failure);
    }

    boolean isHealthy() {
        return queue.failure() == null;
    }

    /** Drains within the deadline, logs the rest, and returns the failure that stands, if any. */
    Optional<RuntimeException> close() {
        boolean interrupted = Thread.interrupted();
        try {
            // First, so that the collector can still record a limit that the final counts reach.
            limit.close();
            queue.close();
            pool.shutdown();
            pool.awaitTermination(
                    config.get(DirtyOptions.CLOSE_TIMEOUT).toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            interrupted = true;
            queue.close();
        }
        Optional<RuntimeException> failure = Optional.ofNullable(queue.failure());
        pool.shutdownNow();
        Optional<RuntimeException> leftOver = logLeftOver();
        queue.fail(new DirtyHandlingException("The DirtyManager was closed.", null));

        LOG.info(
                "Dirty data of '{}' subtask {}: {} records, of which {} could not be stored by the"
                        + " collector '{}'.",
                Texts.oneLine(task.operatorName()),
                task.subtask(),
                metrics.read(metrics.dirty()),
                metrics.read(metrics.failed()),
                collector.type());
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return failure.or(() -> leftOver)
                .or(() -> Optional.ofNullable(limit.reached()).map(NoRestartException::new));
    }

    /** What has stopped the consumer, such as a missing method, may well strike here again. */
    private Optional<RuntimeException> logLeftOver() {
        List<PendingEntry> left = queue.abandon();
        try {
            return failed.addLeftAtClose(
                    left.stream().map(assembler::assemble).collect(Collectors.toList()));
        } catch (Throwable t) {
            metrics.countFailed(left.size());
            String message = left.size() + " dirty records could be neither stored nor logged.";
            LOG.error(message, t);
            return Optional.of(new DirtyHandlingException(message, t));
        }
    }
}
