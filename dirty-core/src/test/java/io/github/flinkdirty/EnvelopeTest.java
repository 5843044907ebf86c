package io.github.flinkdirty;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.entry.Envelope;
import io.github.flinkdirty.entry.Traceable;
import io.github.flinkdirty.testing.Tasks;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class EnvelopeTest {

    private record Message(
            String originalPayload, String originalPosition, Envelope originalEnvelope)
            implements Traceable {}

    private static final Envelope ENVELOPE =
            new Envelope(
                    "user-4711".getBytes(UTF_8),
                    List.of(
                            new Envelope.Header("trace", new byte[] {-1, 2}),
                            new Envelope.Header("trace", null)),
                    Instant.ofEpochMilli(1500));

    @Test
    void entryHasKeyHeadersAndTimestamp() {
        DirtyDataEntry entry = collect("operator-name", "orders");

        assertThat(entry.getOperatorName()).isEqualTo("orders");
        assertThat(entry.getEnvelope().isWhole()).isTrue();
        assertThat(entry.toString())
                .contains(
                        "envelope: key user-4711, headers [trace=0xFF02, trace=null], timestamp"
                                + " 1970-01-01T00:00:01.500Z\n");
    }

    @Test
    void whatDoesNotFitIsCutAndMarked() {
        assertThat(collect("max-payload-size", "90").getEnvelope())
                .hasToString(
                        "key user-4711, headers [trace=0xFF02], timestamp 1970-01-01T00:00:01.500Z,"
                                + " [not whole]");
        assertThat(collect("max-payload-size", "4").getEnvelope())
                .hasToString("key user, timestamp 1970-01-01T00:00:01.500Z, [not whole]");
    }

    @Test
    void maskingLeavesOutKeyAndHeadersAlsoWhereTheErrorQuotesTheKey() {
        DirtyDataEntry entry = collect("mask.fields", "ssn");

        assertThat(entry.getEnvelope())
                .hasToString("timestamp 1970-01-01T00:00:01.500Z, [not whole]");
        assertThat(entry.getMessage()).contains("cannot be read").doesNotContain("4711");
        assertThat(entry.getPosition()).isEqualTo("t-0@4711");
    }

    private static DirtyDataEntry collect(String... options) {
        TestStore store = new TestStore();
        try (DirtyManager manager = new DirtyManager(store.config(options), Tasks.context("op"))) {
            manager.collect(
                    new Message("{}", "t-0@4711", ENVELOPE),
                    new IllegalArgumentException("The key 'user-4711' cannot be read."),
                    null);
        }
        return store.entries.get(0);
    }
}
