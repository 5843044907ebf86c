package io.github.flinkdirty;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.failure.BadRecordException;
import io.github.flinkdirty.testing.Programs;
import io.github.flinkdirty.testing.Tasks;
import java.io.IOException;
import java.sql.SQLException;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In a JVM of its own, whose heap is a fraction of what the exceptions refer to. */
class QueueBoundTest {

    private static final int ROUNDS = 30;
    private static final int RECORD_BYTES = 4 << 20;

    private static final List<Function<byte[], Exception>> HOLDING_THE_RECORD =
            List.of(
                    QueueBoundTest::parserError,
                    record -> new BadRecordException("bad", null, null, record),
                    record -> new IllegalStateException("outer", parserError(record)),
                    record ->
                            new DateTimeParseException(
                                    "bad", new String(new char[record.length]), 0),
                    record -> {
                        Exception error = new IllegalStateException("bad");
                        error.addSuppressed(parserError(record));
                        return error;
                    },
                    record -> {
                        SQLException error = new SQLException("bad");
                        error.setNextException(new SQLException(parserError(record)));
                        return error;
                    });

    @ParameterizedTest
    @ValueSource(strings = {"java.lang", "java.util"})
    void exceptionsKeepNoRecordAliveWhetherOrNotJavaLangIsOpen(String opened) {
        String output =
                Programs.run(
                        Programs.java(),
                        "-Xmx64m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "--add-opens=java.base/" + opened + "=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"),
                        QueueBoundTest.class.getName());

        assertThat(output).contains(ROUNDS * HOLDING_THE_RECORD.size() + " entries with a trace");
    }

    /** Collects into a frozen store, and then lets it thaw. */
    public static void main(String[] unused) {
        TestStore store = new TestStore();
        CountDownLatch thawed = new CountDownLatch(1);
        store.beforeStoring = entry -> thawed.await();
        try (DirtyManager manager =
                new DirtyManager(store.config("max-payload-size", "4 kb"), Tasks.context("op"))) {
            for (int i = 0; i < ROUNDS; i++) {
                for (Function<byte[], Exception> failure : HOLDING_THE_RECORD) {
                    byte[] record = new byte[RECORD_BYTES];
                    Arrays.fill(record, (byte) '!');
                    manager.collect(record, failure.apply(record), null);
                }
            }
            thawed.countDown();
            manager.flush();
        }
        long traced =
                store.entries.stream()
                        .map(DirtyDataEntry::getErrorMessage)
                        .filter(text -> text.contains("QueueBoundTest.main("))
                        .count();
        System.out.println(traced + " entries with a trace");
    }

    private static Exception parserError(byte[] record) {
        try {
            throw new AssertionError(new ObjectMapper().readTree(record));
        } catch (IOException e) {
            return e;
        }
    }
}
