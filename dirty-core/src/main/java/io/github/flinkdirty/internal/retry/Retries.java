package io.github.flinkdirty.internal.retry;

import static java.util.Objects.requireNonNull;

import io.github.flinkdirty.text.Texts;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.function.ThrowingRunnable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tries again through an outage, until it has lasted too long. Not thread-safe. */
@Internal
public final class Retries {

    /** The outage is past the retry time. */
    public static final class Exhausted extends Exception {

        private static final long serialVersionUID = 1L;

        private Exhausted(Exception last) {
            super(last);
        }

        /** How the last attempt failed. */
        public Exception last() {
            return (Exception) requireNonNull(getCause());
        }
    }

    private static final Logger LOG = LoggerFactory.getLogger(Retries.class);

    private static final long FIRST_PAUSE_MILLIS = 50;
    private static final long LONGEST_PAUSE_MILLIS = 2000;

    private final long retryNanos;
    private final String subject;
    private long outageStart;

    /** 0 while there is no outage. */
    private long pauseMillis;

    /** The subject, such as "The sink", begins the lines of the log. */
    public Retries(Duration retryTime, String subject) {
        this.retryNanos = retryTime.toNanos();
        this.subject = subject;
    }

    /**
     * Runs the attempt until it returns, or throws something that is no outage. An outage goes on
     * over calls, so after {@link Exhausted} each call makes one attempt.
     */
    public void run(ThrowingRunnable<Exception> attempt, Predicate<Exception> isOutage)
            throws Exception {
        while (true) {
            // Time spent waiting for a frozen server is part of the outage.
            long start = System.nanoTime();
            try {
                attempt.run();
                endOutage();
                return;
            } catch (InterruptedException e) {
                throw e;
            } catch (Exception e) {
                if (!isOutage.test(e)) {
                    endOutage();
                    throw e;
                }
                pause(start, e);
            }
        }
    }

    /** The other side has answered: the next failure starts a new outage. */
    public void endOutage() {
        if (pauseMillis > 0) {
            LOG.info("{} can write again.", subject);
            pauseMillis = 0;
        }
    }

    private void pause(long attemptStart, Exception error) throws Exhausted, InterruptedException {
        if (pauseMillis == 0) {
            LOG.warn(
                    "{} cannot write, and will retry: {}",
                    subject,
                    Texts.oneLine(error.toString()));
            outageStart = attemptStart;
            pauseMillis = FIRST_PAUSE_MILLIS;
        } else if (System.nanoTime() - outageStart >= retryNanos) {
            throw new Exhausted(error);
        }
        // Jitter, so that the subtasks of a job do not return to the server all at once.
        Thread.sleep(ThreadLocalRandom.current().nextLong(pauseMillis / 2, pauseMillis + 1));
        pauseMillis = Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS);
    }
}
