package io.github.flinkdirty.deadletter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdirty.deadletter.internal.DeadLetterFormat;
import io.github.flinkdirty.entry.Cause;
import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.entry.Envelope;
import io.github.flinkdirty.entry.PayloadKind;
import java.util.Collections;
import java.util.Random;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.record.DefaultRecordBatch;
import org.apache.kafka.common.record.SimpleRecord;
import org.junit.jupiter.api.Test;

class EntryCutterTest {

    private final Random random = new Random(15);

    @Test
    void whateverIsLargeTheEntryFitsAndEachCutIsMarked() {
        for (int i = 0; i < 1000; i++) {
            int limit = 2000 + random.nextInt(10_000);
            String payload = text();
            DirtyDataEntry whole =
                    entry(
                            payload,
                            text(),
                            text(),
                            new Envelope(
                                    text().getBytes(UTF_8),
                                    Collections.nCopies(
                                            random.nextInt(40),
                                            new Envelope.Header(
                                                    "€".repeat(random.nextInt(200)), null)),
                                    null));

            DirtyDataEntry cut = EntryCutter.cut(whole, limit);

            ProducerRecord<byte[], byte[]> record = DeadLetterFormat.of(cut, "t", null);
            SimpleRecord asKafkaCounts =
                    new SimpleRecord(0, record.key(), record.value(), record.headers().toArray());
            assertThat(DeadLetterFormat.sizeOf(record))
                    .isBetween(
                            DefaultRecordBatch.sizeInBytes(Collections.singleton(asKafkaCounts)),
                            limit);
            assertThat(payload).startsWith(new String(cut.getPayload(), UTF_8));
            assertThat(cut.getPayloadSize()).isEqualTo(whole.getPayloadSize());
            assertWholeOrMarked(cut.getMessage(), whole.getMessage());
            assertWholeOrMarked(cut.getCause().getStackTrace(), whole.getCause().getStackTrace());
            assertThat(cut.getCause().getFingerprint())
                    .isEqualTo(whole.getCause().getFingerprint());
            assertThat(cut.getEnvelope().isWhole())
                    .isEqualTo(cut.getEnvelope().getSize() == whole.getEnvelope().getSize());
        }
    }

    @Test
    void hugeKeyOrMessageDoesNotCostASmallPayload() {
        Envelope hugeKey = new Envelope(new byte[50_000], Collections.emptyList(), null);
        DirtyDataEntry cut = EntryCutter.cut(entry("small", "m".repeat(8000), "", hugeKey), 5000);
        assertThat(cut.getDirtyContent()).isEqualTo("small");
        assertThat(cut.getEnvelope().getKey().orElseThrow().length).isGreaterThan(2000);
    }

    private static void assertWholeOrMarked(String text, String whole) {
        if (!text.equals(whole)) {
            assertThat(text).endsWith("...[cut from " + whole.length() + " chars]");
            assertThat(whole).startsWith(text.substring(0, text.indexOf("...")));
        }
    }

    private String text() {
        return "aé🎬".repeat(random.nextInt(1 << random.nextInt(13)));
    }

    private static DirtyDataEntry entry(
            String payload, String message, String trace, Envelope envelope) {
        byte[] bytes = payload.getBytes(UTF_8);
        return DirtyDataEntry.builder()
                .payload(PayloadKind.TEXT, bytes, bytes.length)
                .error(message, new Cause("java.lang.Exception", trace))
                .envelope(envelope)
                .build();
    }
}
