package io.github.flinkdirty.entry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EntryJsonTest {

    /** Stores hold this text, so it must never change here. */
    private static final String VERSION_1 =
            """
            {"id":"0mjo3k1a2x7f9q4a-17","time":"2026-03-01T02:30:00.000Z","jobId":"j","jobName":"orders",\
            "operator":"parse","subtask":3,"stage":"parse","position":"orders-2@17","field":"price",\
            "cause":"java.lang.Oops","fingerprint":"00000000000000ff","message":"a \\"b\\"\\nc","fatal":true,\
            "payloadKind":"bytes","payloadSize":9,"cut":true,"payloadEncoding":"base64","payload":"/wA=",\
            "trace":"\\n\\tat X","keyEncoding":"utf-8","key":"Zoë","headers":[{"name":"h",\
            "valueEncoding":"base64","value":"/g=="},{"name":"h","valueEncoding":"utf-8","value":null}],\
            "timestamp":"1970-01-01T00:00:01.500Z","envelopeCut":true,"checkpoint":6,"replayTicket":"t","version":1}\
            """;

    private static final DirtyDataEntry ENTRY =
            DirtyDataEntry.builder()
                    .writer("0mjo3k1a2x7f9q4a", 3)
                    .sequence(17)
                    .createTime(Instant.parse("2026-03-01T02:30:00Z"))
                    .origin("j", "orders", "parse")
                    .stage("parse")
                    .position("orders-2@17")
                    .fieldName("price")
                    .error("a \"b\"\nc", new Cause("java.lang.Oops", "\n\tat X", 255))
                    .fatal(true)
                    .payload(PayloadKind.BYTES, new byte[] {-1, 0}, 9)
                    .envelope(
                            new Envelope(
                                    "Zoë".getBytes(UTF_8),
                                    List.of(
                                            new Envelope.Header("h", new byte[] {-2}),
                                            new Envelope.Header("h", null)),
                                    Instant.ofEpochMilli(1500),
                                    false))
                    .lastCheckpointId(6)
                    .replayTicket("t")
                    .build();

    @Test
    void writesAndReadsVersion1() throws IOException {
        assertThat(new String(EntryJson.toJson(ENTRY, true), UTF_8)).isEqualTo(VERSION_1);
        assertThat(EntryJson.fromJson(VERSION_1.getBytes(UTF_8)))
                .usingRecursiveComparison()
                .isEqualTo(ENTRY);
        assertThat(EntryJson.envelopeFromJson(EntryJson.toJson(ENTRY.getEnvelope())))
                .usingRecursiveComparison()
                .isEqualTo(ENTRY.getEnvelope());
        assertThat(ENTRY.toBuilder().build()).usingRecursiveComparison().isEqualTo(ENTRY);
    }

    @Test
    void theFingerprintOutlivesATraceThatIsLeftOut() throws IOException {
        Cause cause = EntryJson.fromJson(EntryJson.toJson(ENTRY, false)).getCause();

        assertThat(cause.getStackTrace()).isEmpty();
        assertThat(cause.getFingerprint()).isEqualTo(255);
    }

    @Test
    void anyPayloadComesBackWholeOnOneLine() throws IOException {
        Random random = new Random(1);
        List<byte[]> payloads =
                new ArrayList<>(
                        List.of(
                                "\r\n\0😀".getBytes(UTF_8),
                                "x".repeat(21_000_000).getBytes(UTF_8)));
        for (int length = 0; length < 200; length++) {
            byte[] bytes = new byte[length % 7];
            random.nextBytes(bytes);
            payloads.add(bytes);
        }
        for (byte[] payload : payloads) {
            byte[] json =
                    EntryJson.toJson(
                            ENTRY.toBuilder()
                                    .payload(PayloadKind.BYTES, payload, payload.length)
                                    .build(),
                            true);

            assertThat(new String(json, UTF_8).lines().count()).isOne();
            assertThat(Arrays.equals(EntryJson.fromJson(json).getPayload(), payload)).isTrue();
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "\"version\":1 | \"version\":2 | format version 2",
                "\"version\":1 | \"other\":1 | lacks the field 'version'",
                "\"time\" | \"other\" | lacks a field",
                "\"Zoë\" | Zoë | not valid JSON"
            })
    void otherTextIsRefusedWithoutQuotingTheRecord(String good, String bad, String reason) {
        assertThatThrownBy(() -> EntryJson.fromJson(VERSION_1.replace(good, bad).getBytes(UTF_8)))
                .isInstanceOf(IOException.class)
                .hasMessageContaining(reason)
                .hasMessageNotContaining("Zo");
    }
}
