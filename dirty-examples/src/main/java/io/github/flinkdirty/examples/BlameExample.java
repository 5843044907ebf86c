package io.github.flinkdirty.examples;

import io.github.flinkdirty.DirtyManager;
import io.github.flinkdirty.failure.BadRecordException;
import io.github.flinkdirty.failure.ErrorClassifier;
import io.github.flinkdirty.guard.DirtyData;
import java.net.InetAddress;
import java.net.UnknownHostException;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.util.function.ThrowingConsumer;

/** Says which failures are a record's fault, in a job and in a connector. */
final class BlameExample {

    private BlameExample() {}

    /** A very long text overflows the stack of the pattern, and is dirty. */
    static DataStream<String> keepWords(DataStream<String> texts, DirtyData dirty) {
        DirtyData lenient =
                dirty.withClassifier(
                        ErrorClassifier.standard().alsoBlaming(StackOverflowError.class));
        return lenient.filter(texts, "words", text -> text.matches("(\\w|-)+"));
    }

    /** For a guarded function whose records name a host. */
    static InetAddress[] resolve(String host) {
        try {
            return InetAddress.getAllByName(host);
        } catch (UnknownHostException e) {
            throw BadRecordException.despite(e, "The host does not exist.", "host");
        }
    }

    /** A connector's write: a refused row is dirty, and an outage fails the task. */
    static void write(String row, ThrowingConsumer<String, Exception> service, DirtyManager dirty)
            throws Exception {
        try {
            service.accept(row);
        } catch (Exception e) {
            dirty.collectOrRethrow(row, e, null);
            return;
        }
        dirty.countClean();
    }
}
