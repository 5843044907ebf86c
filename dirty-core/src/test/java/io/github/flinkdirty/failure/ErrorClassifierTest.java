package io.github.flinkdirty.failure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonParseException;
import io.github.flinkdirty.internal.guard.Guard;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.file.AccessDeniedException;
import java.sql.SQLException;
import java.text.ParseException;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.flink.streaming.runtime.tasks.ExceptionInChainedOperatorException;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ErrorClassifierTest {

    static Stream<Throwable> neverDirty() {
        return Stream.of(
                new OutOfMemoryError(),
                new StackOverflowError(),
                new InterruptedException(),
                new ConnectException(),
                new SocketTimeoutException(),
                new UnknownHostException(),
                new TimeoutException(),
                new SQLException("link failure", "08S01"),
                new SQLException("deadlock", "40001", 1213),
                new ExceptionInChainedOperatorException(new NumberFormatException()),
                new NoRestartException("limit"),
                new DirtyHandlingException("down", null));
    }

    @ParameterizedTest
    @MethodSource
    void neverDirty(Throwable cause) {
        Exception declaredBad = new BadRecordException("bad", "field", new IOException(cause));
        assertThat(Guard.isBadRecord(declaredBad, error -> true)).isFalse();
        assertThat(ErrorClassifier.standard().isBadRecord(declaredBad)).isFalse();
    }

    static Stream<Exception> surroundingsAreNotDirtyByDefault() {
        return Stream.of(
                new FileNotFoundException(),
                new AccessDeniedException("f"),
                new NoSuchMethodException(),
                new IOException("No space left on device"),
                new SQLException("no table", "42S02", 1146));
    }

    @ParameterizedTest
    @MethodSource
    void surroundingsAreNotDirtyByDefault(Exception cause) {
        assertThat(Guard.isBadRecord(new RuntimeException(cause), ErrorClassifier.standard()))
                .isFalse();
        assertThat(
                        Guard.isBadRecord(
                                new RuntimeException(cause),
                                ErrorClassifier.causedBy(cause.getClass())))
                .isTrue();
    }

    static Stream<Exception> dataIsDirtyByDefault() {
        return Stream.of(
                new NumberFormatException(),
                new NullPointerException(),
                new EOFException(),
                new JsonParseException("x"),
                new SQLException("type", "HY000", 1366));
    }

    @ParameterizedTest
    @MethodSource
    void dataIsDirtyByDefault(Exception cause) {
        assertThat(Guard.isBadRecord(new IOException(cause), ErrorClassifier.standard())).isTrue();
        assertThat(Guard.isBadRecord(new IOException(cause), ErrorClassifier.causedBy())).isFalse();
    }

    static Stream<Throwable> userCanDeclare() {
        return Stream.of(
                new StackOverflowError(), new TimeoutException(), new UnknownHostException("a b"));
    }

    @ParameterizedTest
    @MethodSource
    void userCanDeclare(Throwable cause) throws Exception {
        ErrorClassifier declaring =
                InstantiationUtil.clone(
                        ErrorClassifier.causedBy()
                                .alsoBlaming(cause.getClass())
                                .alsoBlaming(ParseException.class));

        assertThat(ErrorClassifier.standard().blames(cause)).isFalse();
        assertThat(declaring.blames(cause)).isTrue();
        assertThat(declaring.blames(new IOException(cause))).isTrue();
        assertThat(declaring.blames(new ConnectException())).isFalse();
        assertThat(declaring.blames(new ExceptionInChainedOperatorException(cause))).isFalse();
        assertThat(ErrorClassifier.causedBy().blames(BadRecordException.despite(cause, "x", null)))
                .isTrue();
    }

    @Test
    void whatEndsTheTaskCannotBeDeclared() {
        assertThatThrownBy(() -> ErrorClassifier.standard().alsoBlaming(OutOfMemoryError.class))
                .hasMessage("java.lang.OutOfMemoryError is never a record's fault.");
        assertThat(
                        ErrorClassifier.standard()
                                .blames(
                                        BadRecordException.despite(
                                                new InterruptedException(), "x", null)))
                .isFalse();
    }

    @Test
    void suppressedOutageCountsAtAnyDepthAndOtherSuppressedFailuresDoNot() {
        Exception error = new IllegalStateException("All attempts have failed.");
        error.addSuppressed(new IOException("Could not close."));
        assertThat(ErrorClassifier.standard().blames(error)).isTrue();

        Exception attempt = new IllegalStateException();
        attempt.addSuppressed(error);
        attempt.addSuppressed(new IOException(new ConnectException()));
        error.addSuppressed(attempt);
        assertThat(ErrorClassifier.standard().blames(new BadRecordException("x", null, error)))
                .isFalse();
    }

    @Test
    void bareThrowableIsJudgedToo() {
        assertThat(ErrorClassifier.standard().blames(new Throwable("row too long"))).isTrue();
        assertThat(ErrorClassifier.causedBy().blames(new Throwable("row too long"))).isFalse();
    }

    @Test
    void cyclicChainEnds() {
        Exception first = new IllegalStateException();
        first.initCause(new IllegalArgumentException(first));
        assertThat(Guard.isBadRecord(first, ErrorClassifier.standard())).isTrue();
    }
}
