package io.github.flinkdirty.internal.mask;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.gson.JsonParser;
import com.google.protobuf.Any;
import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.entry.Envelope;
import io.github.flinkdirty.entry.PayloadKind;
import io.github.flinkdirty.history.Writer;
import io.github.flinkdirty.internal.capture.EntryAssembler;
import io.github.flinkdirty.internal.capture.PayloadCapture;
import io.github.flinkdirty.internal.capture.PendingEntry;
import io.github.flinkdirty.internal.capture.Records;
import io.github.flinkdirty.testing.Options;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.AbstractMap;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;
import org.apache.avro.util.Utf8;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.utils.JoinedRowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.Row;
import org.apache.flink.util.function.BiFunctionWithException;
import org.apache.flink.util.function.FunctionWithException;

/**
 * Builds each record twice, with two secrets. If the two entries are equal, neither says anything
 * about its secret, in whatever form the record had it.
 */
class MaskingPropertyTest {

    private interface Plant<T> extends BiFunctionWithException<String, String, T, Exception> {}

    private interface Wrap<T, R> extends FunctionWithException<T, R, Exception> {}

    private record Person(String name, Object ssn) {}

    private record Holder(int id, Object content) {}

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Generic(List<String> names, Object[] cells) {}

    private static final ObjectMapper JSON = new ObjectMapper();

    private static final RowType ROW_TYPE =
            (RowType) DataTypes.ROW(DataTypes.FIELD("ssn", DataTypes.STRING())).getLogicalType();

    /** From a name and the secret to a text that has both. */
    private static final List<Plant<String>> TEXTS =
            List.of(
                    (name, secret) -> json(Map.of(name, secret)),
                    (name, secret) -> json(Map.of(name, Long.valueOf(secret))),
                    (name, secret) -> json(Map.of("user." + name, List.of(secret))),
                    (name, secret) -> json(Map.of(name + "[0]", secret)),
                    (name, secret) -> json(Map.of(name, Map.of(secret, true))),
                    (name, secret) -> json(Map.of(name + "=" + secret, "")),
                    (name, secret) -> json(List.of(List.of(name), List.of(secret))),
                    (name, secret) -> "{\"copy\":\"#%s\",\"%s\":%1$s}".formatted(secret, name),
                    (name, secret) -> "{\"value\":%s,\"key\":\"%s\"}".formatted(secret, name),
                    (name, secret) -> "{\"h\":[\"%s\"],\"r\":[[%s]]}".formatted(name, secret),
                    (name, secret) -> "{\"%s\":\"%s".formatted(name, secret),
                    (name, secret) -> "<%s kind='a'>%s</%1$s>".formatted(name, secret),
                    (name, secret) -> "<field name='%s' value='%s'/>".formatted(name, secret),
                    (name, secret) -> "a=b&user[%s]=%s".formatted(name, secret),
                    (name, secret) -> "User(%s -> %s)".formatted(name, secret),
                    (name, secret) -> "who\t%s\nann\t%s".formatted(name, secret));

    private static final List<Wrap<String, String>> ENCODINGS =
            List.of(
                    text -> json(Map.of("body", text)),
                    text -> json(Map.of(text, 0)),
                    text -> json(Map.of("body", text)).replace("\\\"", "\\u0022"),
                    text -> "/login?next=" + URLEncoder.encode(text, UTF_8),
                    text -> eachChar(text, "\\u%04x"),
                    text -> eachChar(text, "&#%d;"),
                    text -> eachChar(text, "%%%02X"),
                    text -> Base64.getEncoder().encodeToString(text.getBytes(UTF_8)),
                    text -> HexFormat.of().formatHex(text.getBytes(UTF_8)));

    private static final List<Wrap<String, Object>> TEXT_HOLDERS =
            List.of(
                    text -> text,
                    text -> text,
                    text -> text.getBytes(UTF_8),
                    text -> text.getBytes(UTF_16LE),
                    text -> ByteBuffer.wrap(text.getBytes(UTF_8)),
                    String::toCharArray,
                    StringBuilder::new,
                    Utf8::new,
                    StringData::fromString,
                    text -> Records.protobuf("body", text));

    /** From a name and the secret to an object of each kind that is rendered. */
    private static final List<Plant<Object>> OBJECTS =
            List.of(
                    (name, secret) -> new Person("ann", secret),
                    (name, secret) -> new Person("ann", secret.toCharArray()),
                    (name, secret) -> new Person("ann", secret.getBytes(UTF_8)),
                    (name, secret) -> Map.of(name, Long.valueOf(secret)),
                    (name, secret) -> Map.of(Row.of(secret), 1),
                    (name, secret) -> new AbstractMap.SimpleEntry<>(name, secret),
                    (name, secret) -> new Generic(List.of(name), new Object[] {secret}),
                    (name, secret) -> Tuple2.of("ann", secret),
                    (name, secret) -> Row.of("ann", secret),
                    MaskingPropertyTest::namedRow,
                    (name, secret) -> tableRow(secret),
                    (name, secret) -> new RowDataSerializer(ROW_TYPE).toBinaryRow(tableRow(secret)),
                    (name, secret) -> new JoinedRowData(tableRow(secret), GenericRowData.of()),
                    (name, secret) -> Records.connectorRow(secret),
                    (name, secret) ->
                            new GenericMapData(Map.of(StringData.fromString(name), secret)),
                    (name, secret) -> Records.avro(name, new Utf8(secret)),
                    Records::protobuf,
                    (name, secret) -> Any.pack(Records.protobuf(name, secret)),
                    (name, secret) ->
                            Struct.newBuilder()
                                    .putFields(
                                            name, Value.newBuilder().setStringValue(secret).build())
                                    .build(),
                    (name, secret) -> JSON.createObjectNode().put(name, secret),
                    (name, secret) -> JSON.createObjectNode().put(name, secret.getBytes(UTF_8)),
                    (name, secret) -> JsonParser.parseString(json(Map.of(name, secret))),
                    (name, secret) -> Records.shadedTree(json(Map.of(name, secret))));

    private static final List<Wrap<Object, Object>> CONTAINERS =
            List.of(
                    inner -> new Holder(7, inner),
                    inner -> Map.of("content", inner),
                    inner -> Map.of("content", List.of("a", inner)),
                    inner -> Optional.of(new Holder(7, inner)),
                    inner -> Tuple2.of(7, inner),
                    inner -> namedRow("content", inner),
                    inner -> GenericRowData.of(7, inner),
                    inner -> new GenericArrayData(new Object[] {inner}),
                    inner -> Records.avro("content", inner));

    @Property(
            tries = 1000,
            seed = "1",
            shrinking = ShrinkingMode.OFF,
            edgeCases = EdgeCasesMode.NONE)
    void byField(@ForAll Random random) throws Exception {
        assertEntryIsTheSameForBothSecrets(random.nextLong(), "mask.fields", "ssn");
    }

    @Property(
            tries = 1000,
            seed = "2",
            shrinking = ShrinkingMode.OFF,
            edgeCases = EdgeCasesMode.NONE)
    void byPattern(@ForAll Random random) throws Exception {
        assertEntryIsTheSameForBothSecrets(random.nextLong(), "mask.pattern", "\\d{9}");
    }

    private static void assertEntryIsTheSameForBothSecrets(long shape, String... option)
            throws Exception {
        Masking masking = Masking.of(DirtyConfig.from(Options.of(option)));
        String plain = entry(shape, "478051129", null).getDirtyContent();
        DirtyDataEntry one = entry(shape, "478051129", masking);
        DirtyDataEntry other = entry(shape, "913626458", masking);

        assertThat(entry(shape, "913626458", null).getDirtyContent())
                .as("without masking")
                .isNotEqualTo(plain);
        assertThat(one.getDirtyContent()).as("of %s", plain).isEqualTo(other.getDirtyContent());
        assertThat(one.getMessage()).as("about %s", plain).isEqualTo(other.getMessage());
        // Withholding everything would pass too.
        Statistics.collect(one.getPayloadKind());
        Statistics.coverage(
                kinds -> kinds.check(PayloadKind.MASKED).percentage(share -> share > 50));
    }

    private static DirtyDataEntry entry(long shape, String secret, Masking masking)
            throws Exception {
        Random random = new Random(shape);
        PayloadCapture capture =
                new PayloadCapture(
                        1 << 20, random.nextBoolean() ? InternalTypeInfo.of(ROW_TYPE) : null);
        Exception error =
                new IllegalStateException(
                        "Cannot use '" + secret.substring(0, 6) + "...'",
                        new NumberFormatException("For input string: \"" + secret + "\""));
        return new EntryAssembler(Writer.builder(Instant.EPOCH).build(), masking)
                .assemble(
                        new PendingEntry(
                                capture.capture(record(random, secret)),
                                Envelope.NONE,
                                error,
                                null,
                                null,
                                null));
    }

    private static Object record(Random random, String secret) throws Exception {
        String name = any(random, List.of("ssn", "SSN", "s_s_n"));
        Object record;
        if (random.nextBoolean()) {
            record = any(random, OBJECTS).apply(name, secret);
        } else {
            String text = any(random, TEXTS).apply(name, secret);
            for (int layers = random.nextInt(4); layers > 0; layers--) {
                text = any(random, ENCODINGS).apply(text);
            }
            record = any(random, TEXT_HOLDERS).apply(text);
        }
        for (int layers = random.nextInt(4); layers > 0; layers--) {
            record = any(random, CONTAINERS).apply(record);
        }
        return record;
    }

    private static <T> T any(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static String json(Object value) throws Exception {
        return JSON.writeValueAsString(value);
    }

    private static String eachChar(String text, String format) {
        return text.chars().mapToObj(format::formatted).collect(Collectors.joining());
    }

    private static Row namedRow(String name, Object value) {
        Row row = Row.withNames();
        row.setField(name, value);
        return row;
    }

    private static RowData tableRow(String value) {
        return GenericRowData.of(StringData.fromString(value));
    }
}
