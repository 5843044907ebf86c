package io.github.flinkdirty.internal.mask;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.entry.Envelope;
import io.github.flinkdirty.entry.PayloadKind;
import io.github.flinkdirty.history.Writer;
import io.github.flinkdirty.internal.capture.EntryAssembler;
import io.github.flinkdirty.internal.capture.PayloadCapture;
import io.github.flinkdirty.internal.capture.PendingEntry;
import io.github.flinkdirty.internal.capture.Records;
import io.github.flinkdirty.internal.capture.ReplayTag;
import io.github.flinkdirty.testing.Options;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.utils.JoinedRowData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MaskingTest {

    private static final String CARD = "4111222233334444";
    private static final DirtyConfig BY_FIELD = config("mask.fields", "ssn, card_number");
    private static final DirtyConfig BY_PATTERN = config("mask.pattern", "\\d{13,16}");

    record Customer(String name, String cardNumber) {}

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
                    { "id": 1.50, "SSN" : "a\\"b" }            | { "id": 1.50, "SSN" : "***" }
                    {"a":[{"ssn":123,"b":2}],"c":3}            | {"a":[{"ssn":"***","b":2}],"c":3}
                    {"ssn":{"x":[1,{"y":true}],"z":2},"k":"v"} | {"ssn":{"***":["***",{"***":"***"}],"***":"***"},"k":"v"}
                    {"ssn":["a","b"],"k":["v"]}                | {"ssn":["***","***"],"k":["v"]}
                    {"ssn":1,"ssn":2} {"k":"é","ssn":3}        | {"ssn":"***","ssn":"***"} {"k":"é","ssn":"***"}
                    {"s\\u0073n":"x"}                          | {"s\\u0073n":"***"}
                    {"user.Card Number":"x"}                   | {"user.Card Number":"***"}
                    {"body":"{\\"ssn\\": 5}","k":1}            | {"body":"***","k":1}
                    {"body":"user[ssn]=1","k":"classname"}     | {"body":"***","k":"classname"}
                    {"url":"/?next=%3Fssn%3D1","k":"5%"}       | {"url":"***","k":"5%"}
                    {"data":"eyJzc24iOjEyM30=","k":1}          | {"data":"***","k":1}
                    {"user[ssn]":1,"ssn[0]":2,"ssn_hash":3}    | {"user[ssn]":"***","***":"***","ssn_hash":3}
                    {"note":"re 078-05","ssn":"078-05","k":1}  | {"note":"***","ssn":"***","k":1}
                    {"s":[{"t":1,"field":"ssn"},{"t":2}],"ssn":5} | {"s":[{"t":"***","field":"***"},{"t":2}],"ssn":"***"}
                    ["alice","078-05-1120"]                    | ["***","***"]
                    """)
    void masksFieldsAndLeavesTheRestAsItWas(String payload, String expected) {
        DirtyDataEntry entry = entry(BY_FIELD, payload.getBytes(UTF_8), "bad");
        assertThat(entry.getDirtyContent()).isEqualTo(expected);
        assertThat(entry.getPayloadKind()).isEqualTo(PayloadKind.MASKED);
    }

    @Test
    void masksObjectsAndValuesThatHaveLostTheirNames() {
        assertThat(
                        entry(BY_FIELD, Tuple2.of(CARD, new Customer("Ann", CARD)), "bad")
                                .getDirtyContent())
                .isEqualTo("{\"f0\":\"***\",\"f1\":{\"name\":\"Ann\",\"cardNumber\":\"***\"}}");
        assertThat(entry(config("mask.fields", "f1"), Tuple2.of(7, CARD), "bad").getDirtyContent())
                .isEqualTo("{\"f0\":7,\"f1\":\"***\"}");
    }

    @Test
    void withholdsObjectsWhoseFieldsDoNotNameTheirValues() {
        @SuppressWarnings("ArrayRecordComponent") // Never compared.
        record Generic(Map<String, Integer> index, Object[] cells) {}
        Object deep = Map.of("ssn", CARD);
        for (int i = 0; i < 40; i++) {
            deep = Map.of("in", deep);
        }
        for (Object record :
                List.of(
                        Records.connectorRow(CARD),
                        Map.of("row", Records.connectorRow(CARD)),
                        Map.of(
                                "row",
                                new JoinedRowData(GenericRowData.of(CARD), GenericRowData.of())),
                        Map.of("held", new AtomicReference<>(CARD)),
                        new Generic(Map.of("ssn", 0), new Object[] {CARD}),
                        deep)) {
            DirtyDataEntry entry = entry(BY_FIELD, record, "near " + CARD);
            assertThat(entry.getPayloadKind()).isEqualTo(PayloadKind.WITHHELD);
            assertThat(entry.toString()).doesNotContain(CARD);
        }
    }

    @Test
    void aShortNameLeavesTheWordsThatHoldItAlone() {
        String payload = "{\"order_id\":\"paid\",\"a.user_id\":\"4id7\",\"idle\":\"valid\"}";
        assertThat(entry(config("mask.fields", "id"), payload, "bad").getDirtyContent())
                .isEqualTo(payload);
    }

    @Test
    void aPayloadWithoutSecretsStaysReplayable() {
        DirtyDataEntry entry = entry(BY_FIELD, "{\"id\":\"x\",\"ssn\":null}", "x is no id");
        assertThat(entry.getPayloadKind()).isEqualTo(PayloadKind.TEXT);
        assertThat(entry.getMessage()).endsWith(": x is no id");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"ssn\":\"" + CARD,
                "ann," + CARD,
                CARD,
                "{\"a\":1} " + CARD,
                "{\"columns\":[{\"name\":\"ssn\"}],\"rows\":[[" + CARD + "]]}"
            })
    void withholdsWhatCannotBeReadByNameAndTheMessagesAboutIt(String payload) {
        DirtyDataEntry entry = entry(BY_FIELD, payload, "near " + CARD);
        assertThat(entry.getPayloadKind()).isEqualTo(PayloadKind.WITHHELD);
        assertThat(entry.getPayload()).isEmpty();
        assertThat(entry.getMessage()).isEqualTo("java.lang.IllegalArgumentException: [withheld]");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
                    Tr0ub4dor&3  | Duplicate entry '7-Tr0ub4' for key 'k' | Duplicate entry '7-***' for key 'k'
                    Tr0ub4dor&3  | No enum constant TR0UB4DOR&3           | No enum constant ***
                    007          | 007 is not 10070                       | *** is not 10070
                    \\u00e9t\\u00e9s | got étés in \\u00e9t\\u00e9s       | got *** in ***
                    """)
    void masksWhatAMessageQuotesOfAValue(String value, String message, String expected) {
        assertThat(entry(BY_FIELD, "{\"ssn\":\"" + value + "\"}", message).getMessage())
                .isEqualTo("java.lang.IllegalArgumentException: " + expected);
    }

    @Test
    void keepsOnlyTheCodesOfAnErrorAboutAMaskedField() {
        SQLException error = new SQLException("Incorrect value: '\\xF0\\x9F'", "HY000", 1366);
        assertThat(entry(BY_FIELD, "{\"ssn\":\"😀\"}", error, "ssn", null).getMessage())
                .isEqualTo("java.sql.SQLException: [withheld] (SQLState HY000, error 1366)");
    }

    @Test
    void masksAPatternEverywhere() {
        Exception error =
                new Exception("row " + CARD, new Exception("near '" + CARD.substring(0, 9)));
        DirtyDataEntry entry = entry(BY_PATTERN, "ann," + CARD + ",x", error, CARD, "key " + CARD);
        assertThat(entry.getDirtyContent()).isEqualTo("ann,***,x");
        assertThat(entry.toString()).doesNotContain("4111").contains("key ***", "near '***");
    }

    @Test
    void aPatternSeesThroughJsonEscapes() {
        assertThat(
                        entry(BY_PATTERN, "{\"n\":\"no \\u0034111222233334444\"}", "bad")
                                .getDirtyContent())
                .isEqualTo("{\"n\":\"no ***\"}");
    }

    @Test
    void aPatternMaySpanKeyAndValue() {
        DirtyConfig config = config("mask.pattern", "\\d{4}|\"pin\":\"[^\"]*\"");
        assertThat(entry(config, "{\"pin\":\"abc\"}", "bad").getDirtyContent()).isEqualTo("{***}");
    }

    @Test
    void withholdsWhatAPatternCannotSearch() {
        for (Object record :
                List.of(
                        CARD.getBytes(UTF_16LE),
                        new byte[] {(byte) 0xFF, '4'},
                        Map.of("raw", CARD.getBytes(UTF_8)),
                        "card=4111%32" + CARD.substring(5),
                        "x".repeat(99_990) + CARD)) {
            assertThat(entry(BY_PATTERN, record, "bad").getPayloadKind())
                    .isEqualTo(PayloadKind.WITHHELD);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"(.*a){20}b", "(a|b)+c"})
    void givesUpOnAPatternThatRunsAway(String pattern) {
        assertThat(
                        entry(config("mask.pattern", pattern), "a".repeat(90_000), "bad")
                                .getPayloadKind())
                .isEqualTo(PayloadKind.WITHHELD);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"%", "%FF", "%25", "ab", "A=", "&#99999;", "&#xD800;", "\\\\", "s_", "["})
    void masksWhateverStandsBesideTheSecret(String piece) {
        String payload = "{\"k\":\"" + piece.repeat(10_001) + "\",\"ssn\":" + CARD + "}";
        for (DirtyConfig config : List.of(BY_FIELD, BY_PATTERN)) {
            assertThat(entry(config, payload, payload).toString()).doesNotContain(CARD);
        }
    }

    @Test
    void masksAMessageBeforeItIsCut() {
        for (int padding = 7750; padding < 7800; padding++) {
            assertThat(
                            entry(BY_PATTERN, "x", " ".repeat(padding) + CARD + " ".repeat(99))
                                    .getMessage())
                    .doesNotContain("411");
        }
    }

    @Test
    void withholdsEverythingOnRequest() {
        DirtyDataEntry entry = entry(config("mask.withhold-payload", "true"), "{}", CARD);
        assertThat(entry.getDirtyContent()).isEqualTo("[withheld]");
        assertThat(entry.toString()).doesNotContain(CARD);
    }

    @Test
    void leavesTheTicketOfAReplayAlone() {
        String position = ReplayTag.attach("1-2/0/1700000000000", "f.csv:3");
        DirtyDataEntry entry = entry(BY_PATTERN, "x", new Exception(), null, position);
        assertThat(entry.getReplayTicket()).isEqualTo("1-2/0/1700000000000");
        assertThat(entry.getPosition()).isEqualTo("f.csv:3");
    }

    @Test
    void readsFieldsFromAYamlList() {
        Configuration yaml = new Configuration();
        yaml.set(
                org.apache.flink.configuration.ConfigOptions.key("dirty-data.mask.fields")
                        .stringType()
                        .asList()
                        .noDefaultValue(),
                List.of("a", "user.b"));
        assertThat(entry(DirtyConfig.from(yaml), "{\"a\":1,\"b\":2}", "bad").getDirtyContent())
                .isEqualTo("{\"a\":\"***\",\"b\":\"***\"}");
    }

    @Test
    void refusesOptionsThatWouldMaskLessThanTheySeemTo() {
        for (String list : List.of("*_token", "ssn card", ",")) {
            assertThatThrownBy(() -> config("mask.fields", list))
                    .hasMessageContaining("dirty-data.mask.fields");
        }
        assertThatThrownBy(() -> config("mask.pattern", "(hunter2"))
                .hasMessageContaining("Unclosed group")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void isAbsentByDefault() {
        assertThat(Masking.of(config())).isNull();
    }

    private static DirtyConfig config(String... options) {
        return DirtyConfig.from(Options.of(options));
    }

    private static DirtyDataEntry entry(DirtyConfig config, Object record, String message) {
        return entry(config, record, new IllegalArgumentException(message), null, null);
    }

    private static DirtyDataEntry entry(
            DirtyConfig config, Object record, Exception error, String field, String position) {
        return new EntryAssembler(Writer.builder(Instant.EPOCH).build(), Masking.of(config))
                .assemble(
                        new PendingEntry(
                                new PayloadCapture(100_000, null).capture(record),
                                Envelope.NONE,
                                error,
                                field,
                                null,
                                position));
    }
}
