package io.github.flinkdirty.blame;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.flinkdirty.entry.RawRecord;
import io.github.flinkdirty.failure.BadRecordException;
import io.github.flinkdirty.failure.ErrorClassifier;
import io.github.flinkdirty.guard.DirtyData;
import java.io.IOException;
import java.util.function.Function;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.function.ThrowingRunnable;

/** What the guards make of a call that fails. */
@SuppressWarnings("StaticAssignmentOfThrowable")
enum Verdict {

    /** The record is dirty, in a function and in a deserializer. */
    DIRTY,

    /** The record is dirty in a deserializer; a function fails the task. */
    DIRTY_IN_A_PARSER,

    /** Both fail the task, unless a classifier or a {@code BadRecordException} says otherwise. */
    SUSPECT,

    /** Both fail the task, whatever those say. */
    OUTAGE;

    private static final DirtyData GUARDS = DirtyData.from(Harnesses.config("max-rows", "-1"));

    /** Not shipped with the function, because clients are not serializable. */
    private static ThrowingRunnable<Exception> call;

    private static Exception thrown;

    /** Makes the call once, in a guarded function, and throws its exception again in a schema. */
    void isGivenTo(ThrowingRunnable<Exception> failing) throws Exception {
        call = failing;
        thrown = null;
        boolean inFunction = isDirty(raw -> GUARDS.map(raw, "call", Verdict::makeCall));
        boolean inParser = isDirty(raw -> GUARDS.deserialize(raw, "call", new Rethrowing()));
        ErrorClassifier anything = error -> true;
        boolean ifInsisted = anything.blames(new BadRecordException("bad", null, thrown));

        Verdict found =
                inFunction ? DIRTY : inParser ? DIRTY_IN_A_PARSER : ifInsisted ? SUSPECT : OUTAGE;
        assertThat(found).as(ExceptionUtils.stringifyException(thrown)).isEqualTo(this);
        assertThat(inParser || !inFunction).isTrue();
        assertThat(ErrorClassifier.standard().blames(thrown)).isEqualTo(inFunction);
    }

    private static boolean isDirty(Function<DataStream<RawRecord>, DataStream<String>> step)
            throws Exception {
        RawRecord record = new RawRecord(new byte[] {1}, "here");
        try (OneInputStreamOperatorTestHarness<RawRecord, String> harness =
                Harnesses.of(record, step)) {
            harness.open();
            Throwable failure = catchThrowable(() -> harness.processElement(record, 0));
            assertThat(thrown).as("The call must throw, but ended with %s", failure).isNotNull();
            assertThat(harness.getOutput()).isEmpty();
            if (failure != null) {
                assertThat(failure == thrown || failure.getCause() == thrown).isTrue();
            }
            return failure == null;
        }
    }

    private static String makeCall(RawRecord unused) throws Exception {
        try {
            call.run();
            return "no failure";
        } catch (Exception e) {
            thrown = e;
            throw e;
        }
    }

    private static final class Rethrowing extends AbstractDeserializationSchema<String> {

        @Override
        public String deserialize(byte[] unused) throws IOException {
            if (thrown instanceof RuntimeException unchecked) {
                throw unchecked;
            }
            throw thrown instanceof IOException io ? io : new IOException(thrown);
        }
    }
}
