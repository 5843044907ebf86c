package io.github.flinkdirty.failure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.flinkdirty.testing.Tasks;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.Test;

class NoRestartExceptionTest {

    private static final AtomicInteger ATTEMPTS = new AtomicInteger();

    @Test
    void keepsItsCause() {
        IOException cause = new IOException("full");
        assertThat(new NoRestartException(cause))
                .hasMessage("java.io.IOException: full")
                .cause()
                .isSameAs(cause);
    }

    @Test
    void causeThatCannotBeSerializedBringsNoRestart() {
        Configuration flink = Tasks.loopback();
        flink.setString("restart-strategy.type", "fixed-delay");
        flink.setString("restart-strategy.fixed-delay.delay", "0 s");
        StreamExecutionEnvironment env =
                StreamExecutionEnvironment.createLocalEnvironment(1, flink);
        env.fromData(1)
                .filter(
                        n -> {
                            ATTEMPTS.incrementAndGet();
                            throw new NoRestartException("stop", new HoldsAThread());
                        });

        Throwable failure = catchThrowable(env::execute);

        assertThat(ATTEMPTS).hasValue(1);
        assertThat(ExceptionUtils.stringifyException(failure)).contains("HoldsAThread: why");
    }

    private static final class HoldsAThread extends Exception {

        @SuppressWarnings("unused")
        private final Thread thread = Thread.currentThread();

        HoldsAThread() {
            super("why");
        }
    }
}
